"""The Position, Benchmarks and Corpus pages at their edges. tests/browser has their ordinary use."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from sumlens.samples import samples
from sumlens.views import results
from sumlens.views.benchmarks.speed import frontier
from sumlens.views.corpus import source
from sumlens.views.corpus.work import Work
from sumlens.views.measured.axes import spread
from sumlens.views.measured.scores import verdict
from sumlens.views.position.corpora import trends
from sumlens.views.position.reordering import shuffled
from summarizers import InputError
from summarizers.evaluation.corpus import Article
from summarizers.evaluation.published import originals
from summarizers.evaluation.records import Recorder
from summarizers.evaluation.results import read_results, result_names
from summarizers.evaluation.tables import scores
from summarizers.models.baselines import Lead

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


@pytest.mark.parametrize("tab", ["Beside the papers", "Quality against speed"])
def test_the_benchmarks_tabs_draw(tab):
    assert len(visit("benchmarks", {"benchmarks-tab": tab}).get("vega_lite_chart")) == 1


def test_every_rebuilt_table_draws_beside_its_paper():
    app = visit("benchmarks", {"benchmarks-tab": "The papers' claims"})
    for name in originals():
        run(app.selectbox(key="rebuilt").set_value(name))
        assert len(app.get("vega_lite_chart")) == 1
        assert f"sumlens experiment {name} " in said(app)


def test_every_shipped_table_is_on_the_benchmarks_page():
    tables = {
        f"{name}-{key}": table
        for name in result_names()
        for key, table in read_results(name).tables.items()
        if table.rows
    }
    app = visit("benchmarks", {"benchmarks-tab": "All tables"} | dict.fromkeys(tables, True))
    assert [len(frame.value) for frame in app.dataframe] == [len(table.rows) for table in tables.values()]


def test_captions_follow_the_figures():
    def row(model, score, low, high, articles=50):
        return {"model": model, "articles": articles, "rouge1": score, "rouge1_gain_low": low, "rouge1_gain_high": high}

    found = [row("lead", 40, 0, 0), row("a", 42, 1, 3), row("b", 41, -1, 3), row("c", 30, -12, -8)]
    assert verdict(found, "rouge1") == (
        "On 50 articles, a scores highest, with 42.00. "
        "Clearly above Lead: a. Within noise of Lead: b. Clearly below Lead: c."
    )
    assert "too few articles" in verdict([one | {"articles": 5} for one in found], "rouge1")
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

    def record(recorder, model, protocol, record=Recorder.record):
        ran.append(model.name)
        return record(recorder, model, protocol)

    monkeypatch.setattr(Recorder, "record", record)
    run(app.segmented_control(key="metric").set_value("ROUGE-2"))
    run(app.multiselect(key="corpus-models").set_value(["lstm-seqlab"]))
    run(app.multiselect(key="corpus-models").set_value(["lexrank"]))
    assert ran == ["lstm-seqlab"] * 2


def test_a_rerun_that_overtakes_the_run_before_it_records_each_article_once(monkeypatch):
    work, models = (
        Work([Article(n, f"The river rose {n} feet.", ("It rose.",), None, "") for n in range(3)]),
        {"lead": Lead()},
    )

    def overtaken(recorder, model, protocol):
        monkeypatch.undo()
        work._complete(models, 1)
        return recorder.record(model, protocol)

    monkeypatch.setattr(Recorder, "record", overtaken)
    assert len(work._complete(models, 1)["lead"]) == 3


def test_a_row_with_too_long_a_summary_is_left_out():
    long = {"article": "The river rose. Boats broke loose.", "summary": "It rose. " * 2000}
    app = uploaded([long, *rows(1)])
    assert "line 1: the summary has" in app.text[0].value and "On 1 article," in said(app)
    assert "No row is usable" in said(uploaded([long]))


def test_corpora_that_cannot_be_compared_or_trusted():
    assert "only one sentence to pick" in said(uploaded([{"article": "The river rose.", "summary": "It rose."}]))
    russian = {"article": "Река поднялась ночью. Лодки унесло течением.", "summary": "Река поднялась."}
    assert "Not in English, by the look of it: 1 article" in said(uploaded([*rows(1), russian]))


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
    report = Work([Article(1, row["article"], (row["summary"],), None, "")]).report([], 1)
    assert report.table(scores).rows[0]["words"] == expected["words"] == 13
