"""The Position, Benchmarks and Corpus pages at their edges. tests/browser has their ordinary use."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pytest
from streamlit.testing.v1 import AppTest

from sumlens.samples import samples
from sumlens.views import results
from sumlens.views.benchmarks import metrics
from sumlens.views.benchmarks.speed import frontier
from sumlens.views.corpus import source
from sumlens.views.corpus.work import Work
from sumlens.views.measured import tables
from sumlens.views.measured.axes import spread
from sumlens.views.measured.scores import verdict
from sumlens.views.position.corpora import trends
from sumlens.views.position.reordering import shuffled
from summarizers import InputError
from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.copying import Copying
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.published import originals
from summarizers.evaluation.results import Column, Table, checkpoint_hash, read_results, result_names, write_results
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.systems.base import Extractive
from summarizers.evaluation.tables import scores
from summarizers.models.baselines import Lead
from summarizers.registry import SHIPPED
from summarizers.text.document import TEXT_VERSION

PROBES = {"position-tab": "Probe your article", "probed": ["lead", "transformer-seqlab"]}


def visit(name, state):
    app = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=120)
    for key, value in state.items():
        app.session_state[key] = value
    return run(app.run().switch_page(f"pages/{name}.py"))


def run(target):
    app = target.run()
    assert not app.exception
    return app


def said(app):
    kinds = (app.info, app.warning, app.error, app.caption, app.markdown)
    return " ".join(one.value for kind in kinds for one in kind).replace("\\", "")


def uploaded(rows, name="mine.jsonl", **state):
    app = visit("corpus", {"corpus-models": ["lexrank"], **state})
    return run(app.file_uploader[0].set_value((name, "\n".join(map(json.dumps, rows)).encode(), "text/plain")))


def rows(count):
    return [{"article": samples()["Earnings"].article, "summary": "Revenue rose."}] * count


def markup(app, kind):
    return [one.proto.body for one in app.get("html") if f"{kind}" in one.proto.body and "<style" not in one.proto.body]


def assert_readable_columns(app):
    """In the table that each chart's "Show data" button shows."""
    assert app.get("vega_lite_chart")
    for chart in app.get("vega_lite_chart"):
        table = chart.proto.data if chart.proto.data.data else chart.proto.datasets[0].data
        columns = list(pa.ipc.open_stream(table.data).read_pandas())
        assert len(columns) > 2 and all(re.fullmatch("[A-Z][^_]+", name) for name in columns), columns


@pytest.fixture
def instead(monkeypatch, tmp_path):
    """Give the pages these results in place of the shipped file of that name, or with None, no file."""

    def use(name, results):
        if results:
            write_results(replace(results, name=name), tmp_path)
        monkeypatch.setattr(tables, "read_results", lambda one: read_results(one, *[tmp_path] * (one == name)))

    return use


@pytest.mark.parametrize(
    ("page", "tabs"),
    [
        ("benchmarks", ["Scores", "Beside the papers", "Quality against speed", "Metrics"]),
        (
            "position",
            ["Where the best sentences lie", "Gain against bias", "Pointer against SeqLab", "Probe your article"],
        ),
        ("corpus", ["Scores", "Position", "Length"]),
    ],
)
def test_every_tab_draws_charts_with_readable_columns(page, tabs):
    for tab in tabs:
        assert_readable_columns(visit(page, PROBES | {"corpus-models": ["lexrank"], f"{page}-tab": tab}))


def test_the_readers_tab_shows_each_table_with_its_intervals(instead):
    instead("readers", None)
    assert "`sumlens experiment readers` writes it" in said(visit("benchmarks", {"benchmarks-tab": "Readers"}))

    columns = {"model": Column("Model"), "main_point": Column("Has the main point", 0)}
    found = [{"model": "lead", "main_point": 45, "main_point_low": 36.2, "main_point_high": 53.9}, {"model": "other"}]
    both = {"a": Table("What readers get", "From annotations.", columns, found), "b": Table("More", "", columns, found)}
    instead("readers", replace(read_results("seeds"), tables=both))
    app = visit("benchmarks", {"benchmarks-tab": "Readers"})
    assert app.subheader.values == ["What readers get", "More"] and "From annotations." in said(app)
    assert [frame.value.iloc[0].tolist() for frame in app.dataframe] == [["lead", 45, "[36, 54]"]] * 2


def test_the_metrics_tab_names_only_the_measures_that_clearly_beat_rouge():
    rows = [
        {"measure": name, "references": references, "rating": low + 0.1, "rating_low": low}
        for name, references, low in [("A", "none", 0.01), ("B", "none", -0.01), ("C", "all: the mean", 0.2)]
    ]
    assert metrics.finding(rows, "rating").endswith(": C (mean of all) and A.")
    assert metrics.finding(rows, "another").startswith("No measure")


def test_the_abstractive_tab_has_each_systems_scores_and_time():
    (table,) = markup(visit("benchmarks", {"benchmarks-tab": "Abstractive"}), "sl-grid")
    found = read_results("abstractive").tables
    for row, timed in zip(found["against"].rows, found["time"].rows, strict=True):
        assert all(cell in table for cell in (row["model"], f">{row['support']:.1f}<", f">{timed['ms']:,.1f}<"))


def test_figures_of_an_older_checkpoint_or_text_version_say_so(instead):
    stamps = {name: checkpoint_hash(SHIPPED / name) for name in ("wordcover", "deepchannel")}
    current = replace(read_results("main"), checkpoints=stamps, text_version=TEXT_VERSION)
    instead("main", current)
    assert "Figures here were measured" not in said(visit("benchmarks", {}))

    instead("main", replace(current, checkpoints=stamps | {"wordcover": "0"}, text_version=0))
    assert (
        "Figures here were measured with an older checkpoint of wordcover than the one shipped, "
        f"and under version 0 of the rules that split text, which are now at {TEXT_VERSION}."
    ) in said(visit("benchmarks", {}))
    without_wordcover = said(visit("benchmarks", {"benchmarks-tab": "Beside the papers"}))
    assert "under version 0" in without_wordcover and "older checkpoint" not in without_wordcover


def test_position_gives_every_corpus_its_first_fifth_and_its_caveats():
    app = visit("position", {})
    table = app.dataframe[0].value.set_index("corpus")
    for name in ("position-bias", "position-genres"):
        for row in read_results(name).tables["positions"].rows:
            if row["model"] == "oracle":
                assert table.first_fifth[row["corpus"]] == pytest.approx(100 * sum(row["shares"][:6]))
    order = list(table.index)
    assert order.index("Uncut BBC") < order.index("CNN") < order.index("Meetings") < order.index("BBC")
    assert table.caveat[["BBC", "Meetings", "Uncut BBC", "Wikipedia"]].tolist() == [
        "lead cut out", "few articles", "headlines", "",
    ]  # fmt: skip
    assert "**Lead cut out** (BBC). XSum cut the first sentence" in said(app) and "**BBC**" not in said(app)


def test_every_rebuilt_table_draws_beside_its_paper():
    app = visit("benchmarks", {"benchmarks-tab": "The papers' claims"})
    for name in originals():
        run(app.selectbox(key="rebuilt").set_value(name))
        assert len(app.get("vega_lite_chart")) == 1
        assert f"sumlens experiment {name} " in said(app)
        assert_readable_columns(app)
        claims, rebuilt = markup(app, "sl-beside")
        assert ("Published" in claims) == (name != "shuffle")
        assert ("Published" in rebuilt) == ("◇" in said(app)) == (name != "out-of-domain")
    run(app.selectbox(key="rebuilt").set_value("domains"))
    assert "Published" not in markup(run(app.selectbox(key="domains-Corpus").set_value("BBC")), "sl-beside")[1]


def test_every_shipped_table_is_on_the_benchmarks_page():
    shipped = {
        f"{name}-{key}": table
        for name in result_names()
        for key, table in read_results(name).tables.items()
        if table.rows
    }
    app = visit("benchmarks", {"benchmarks-tab": "All tables"} | dict.fromkeys(shipped, True))
    assert [len(frame.value) for frame in app.dataframe] == [len(table.rows) for table in shipped.values()]


def test_captions_follow_the_figures():
    def row(model, score, low, high, articles=50):
        return {"model": model, "articles": articles, "rouge1": score, "rouge1_gain_low": low, "rouge1_gain_high": high}

    found = [row("lead", 40, 0, 0), row("a", 42, 1, 3), row("b", 41, -1, 3), row("c", 30, -12, -8)]
    assert verdict(found, "rouge1") == (
        "On 50 articles, a scores highest, with 42.00. "
        "Clearly above Lead: a. Within noise of Lead: b. Clearly below Lead: c."
    )
    assert "too few articles" in verdict([one | {"articles": 5} for one in found], "rouge1")
    assert "a and b tie for the highest score" in verdict([*found[:2], row("b", 42, 1, 3)], "rouge1")
    assert "every model scores 0" in verdict([one | {"rouge1": 0} for one in found], "rouge1")
    timed = [one | {"ms": ms} for one, ms in zip(found, (1, 9, 20, 2), strict=True)]
    assert [one["model"] for one in frontier(timed, "rouge1")] == ["lead", "a"]

    gains = {"up": range(6), "down": range(6, 0, -1), "flat": [1, 3, 2, 2, 3, 1]}
    points = [{"model": name, "pos_bias": x, "rouge1_gain": y} for name in gains for x, y in enumerate(gains[name])]
    assert "grows for up (+1.00); it shrinks for down (-1.00); it shows no clear trend for flat" in trends(
        points, list(gains), "rouge1"
    )


def test_labels_move_apart_only_where_they_must():
    assert spread([5, 1.2, 1], 1) == pytest.approx([5, 1.6, 0.6])


def test_a_shuffle_always_changes_the_order():
    assert all(shuffled([3, 8], seed) == [8, 3] for seed in range(10))


@pytest.mark.parametrize(
    ("article", "message", "charts"),
    [
        ("The river rose.", "only one sentence to pick", 0),
        ("?!", "The text has no words.", 0),
        ("The river rose. Boats broke loose.", "Each model picks 1 sentence ", 2),
        (" ".join(f"On day {day} the river rose again." for day in range(300)), "the probes use the first 80", 2),
    ],
    ids=["one", "wordless", "two", "long"],
)
def test_probes_on_odd_articles(article, message, charts):
    app = visit("position", PROBES | {"article": article})
    assert message in said(app) and len(app.get("vega_lite_chart")) == charts


@pytest.mark.parametrize(
    ("page", "state"), [("position", PROBES), ("corpus", {"corpus-models": ["transformer-seqlab"]})]
)
def test_a_model_that_cannot_load_leaves_the_rest_working(monkeypatch, page, state):
    def model(name, load=results.model):
        if name == "transformer-seqlab":
            raise InputError("This machine is offline.")
        return load(name)

    monkeypatch.setattr(results, "model", model)
    app = visit(page, state)
    assert "transformer-seqlab: This machine is offline." in said(app).replace(":red[]", "")
    assert app.get("vega_lite_chart")


def test_a_corpus_past_the_limit_is_refused_until_the_user_cuts_it(monkeypatch):
    monkeypatch.setattr(source, "MOST_ARTICLES", 2)
    app = uploaded(rows(3))
    assert "takes up to 2 articles, and the file has 3" in said(app) and not app.get("vega_lite_chart")
    next(button for button in app.button if button.label == "Use the first 2").click()
    assert "On 2 articles" in said(run(app))


def test_a_corpus_keeps_its_results_and_runs_only_what_is_new(monkeypatch):
    app, ran = uploaded(rows(2)), []

    def summarize(system, *batch, summarize=Extractive.summarize):
        ran.append(system.name)
        return summarize(system, *batch)

    monkeypatch.setattr(Extractive, "summarize", summarize)
    run(app.segmented_control(key="corpus-metric").set_value("ROUGE-2"))
    run(app.multiselect(key="corpus-models").set_value(["lstm-seqlab"]))
    run(app.multiselect(key="corpus-models").set_value(["lexrank"]))
    run(app.multiselect(key="corpus-metrics-True").set_value(["rouge", "copying"]))
    assert ran == ["lstm-seqlab"] * 2
    assert "tie for the highest score, with 100.0." in said(
        run(app.selectbox(key="corpus-metric-list").set_value("Copied words (%)"))
    )


def test_a_rerun_that_overtakes_the_run_before_it_records_each_article_once(monkeypatch):
    work = Work([Article(n, f"The river rose {n} feet.", ("It rose.",), None, "") for n in range(3)])
    systems = {"lead": Extractive(Lead(), EvalSettings())}

    def overtaken(system, *batch):
        monkeypatch.undo()
        work._complete(systems, 1, [Copying()])
        return system.summarize(*batch)

    monkeypatch.setattr(Extractive, "summarize", overtaken)
    records = work._complete(systems, 1, [Rouge()])["lead"]
    assert [(record.scores["copying"], record.scores["rouge1"] > 0) for record in records] == [(100, True)] * 3


def test_a_corpus_without_summaries_is_scored_by_the_measures_that_need_none():
    app = uploaded([{"article": one.article} for one in samples().values()], **{"corpus-tab": "Position"})
    assert app.multiselect(key="corpus-metrics-False").value == ["coverage", "copying", "repetition"]
    assert "scored by the measures that need none" in said(app) and "Coverage favours wordcover" in said(app)
    assert [tab.label for tab in app.tabs] == ["Scores", "Length", "Where models differ"]
    app.session_state["corpus-tab"] = "Where models differ"
    assert "Coverage" in markup(run(app), "sl-cards")[0]


def test_saved_summaries_come_from_a_column_or_a_file_and_a_misfit_is_refused():
    app = uploaded([row | {"lead": text} for row, text in zip(rows(2), ["Revenue rose.", None], strict=True)])
    run(next(box for box in app.multiselect if box.label.startswith("Columns")).set_value(["lead"]))
    assert "lead (column) scores highest, with 50.00" in said(app).replace(":red[]", "")
    files = [("mine.txt", b"Revenue rose.\nRevenue rose.\n", "text/plain"), ("short.txt", b"One.", "text/plain")]
    run(app.file_uploader[1].set_value(files))
    assert "mine (file) scores highest, with 100.00" in said(app)
    assert "short.txt has 1 line" in said(app)

    app.session_state["corpus-tab"] = "Where models differ"
    run(run(app).selectbox(key="corpus-order").set_value("Lowest score"))
    assert list(app.dataframe[0].value["lead (column)"]) == [0, 100]
    assert "The summary is empty" in markup(app, "sl-cards")[0]


def test_a_row_with_too_long_a_summary_is_left_out():
    long = {"article": "The river rose. Boats broke loose.", "summary": "It rose. " * 2000}
    app = uploaded([long, *rows(1)])
    assert "line 1: the summary has" in app.text[0].value and "On 1 article," in said(app)
    assert "No row is usable" in said(uploaded([long]))


@pytest.mark.parametrize("summary", ["河水在夜间上涨。", "a81f07"], ids=["Chinese", "an id"])
def test_summaries_that_share_no_word_with_their_articles_rank_nothing(summary):
    odd = [row | {"summary": summary} for row in rows(2)]
    app = uploaded(odd)
    assert "the models can't be compared" in said(app) and not app.get("vega_lite_chart")
    assert "In 2 of 5 articles, the summary shares no word" in said(app := uploaded(odd + rows(3)))
    assert app.get("vega_lite_chart")


def test_the_column_lists_are_filled_and_one_column_cannot_be_article_and_summary():
    app = uploaded([row | {"Notes": "None yet."} for row in rows(2)])
    article, summary, *_ = (box for box in app.selectbox if box.label.endswith(" column"))
    assert summary.options == ["article", "summary", "Notes"]
    article.set_value("article")
    assert "the summary is the article itself" in said(run(summary.set_value("article")))
    assert not app.get("vega_lite_chart")


def test_corpora_that_cannot_be_compared_or_trusted():
    assert "only one sentence to pick" in said(uploaded([{"article": "The river rose.", "summary": "It rose."}]))
    russian = {"article": "Река поднялась ночью. Лодки унесло течением.", "summary": "Река поднялась."}
    assert "Not in English, by the look of it: the text or summary of 1 article" in said(uploaded([*rows(1), russian]))


@pytest.mark.parametrize("tab", ["Scores", "Position", "Length", "Where models differ"])
def test_only_the_largest_domains_are_shown_apart(monkeypatch, tab):
    monkeypatch.setattr("sumlens.views.corpus.work.MOST_DOMAINS", 2)
    app = uploaded([row | {"domain": domain} for row, domain in zip(rows(5), ["a", None, "b", None, "b"], strict=True)])
    app.session_state["corpus-tab"] = tab
    assert "The corpus has 3 domains" in said(run(app))
    shown = app.dataframe[0].value["corpus"] if tab == "Position" else app.selectbox(key="corpus-domain").options
    assert list(shown) == ["Whole corpus", "No domain", "b"]


def test_a_corpus_counts_a_summarys_words_as_evaluate_does(sumlens, jsonl):
    row = {
        "article": "The well-known U.S. firm didn't pay $4.5 million - or so they said. Nobody knew.",
        "summary": "No.",
    }
    (expected,) = json.loads(sumlens("evaluate", jsonl([row]), "-m", "lead", "-n", 1, "--json")[1])
    report = Work([Article(1, row["article"], (row["summary"],), None, "")]).report([], 1, ["rouge"])
    assert report.table(scores).rows[0]["words"] == expected["words"] == 13
