"""The Attention and Decoders pages at their edges. tests/browser has their ordinary use."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
import torch
from streamlit.testing.v1 import AppTest

import summarizers
from sumlens.hosting import CHECKPOINTS_VARIABLE
from sumlens.samples import samples
from sumlens.views import results
from sumlens.views.inspection.curves import length_finding, repetition_finding
from summarizers.checkpoint import save
from summarizers.models.extractor import Extractor, ExtractorConfig
from summarizers.registry import SHIPPED


def visit(name, **state):
    app = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=120)
    for key, value in state.items():
        app.session_state[key] = value
    return run(app.run().switch_page(f"pages/{name}.py"))


def run(target):
    app = target.run()
    assert not app.exception
    return app


def said(app):
    return " ".join(one.value for kind in (app.info, app.error, app.caption, app.markdown) for one in kind)


def heatmaps(app):
    traces = (trace for chart in app.get("plotly_chart") for trace in json.loads(chart.proto.spec)["data"])
    return [trace["z"] for trace in traces if trace["type"] == "heatmap"]


def shown_data(chart):
    """What the chart's "Show data" button shows."""
    return pa.ipc.open_stream(chart.proto.datasets[0].data.data).read_pandas()


def at_step(app, key, step):
    """The page's words, and the replay's table by sentence number."""
    run(app.segmented_control(key=key).set_value(step))
    return said(app), shown_data(app.get("vega_lite_chart")[0]).set_index("Sentence")


def article(sentences):
    return " ".join(f"On day {day} the river rose by {day % 7} more centimetres." for day in range(sentences))


def test_one_sentence_gets_an_explanation():
    attention, decoders = (visit(name, article=article(1)) for name in ("attention", "decoders"))
    assert "only one sentence, so it is its own summary" in said(attention) and not attention.get("plotly_chart")
    assert "only one sentence to pick" in said(decoders)
    assert len(decoders.get("vega_lite_chart")) == 2  # the corpus's curves


def test_a_sentence_beside_a_very_short_one_is_not_called_its_own_summary():
    text = said(
        visit("attention", article="It rained hard. The council approved a new bridge over the river on Monday.")
    )
    assert "Of this text's 2 sentences, only sentence 2 can be weighed" in text and "own summary" not in text


@pytest.mark.parametrize("genre", samples())
def test_with_a_word_limit_each_decoder_takes_what_summarize_gives(genre):
    text = samples()[genre].article
    app = visit("decoders", article=text, unit="Words", words=45)
    steps = range(len(app.segmented_control(key="pointer-step").options))
    _, table = at_step(app, "pointer-step", steps[-1])
    for name, column in (("lstm-pointer", "Pointer's chance"), ("lstm-seqlab", "SeqLab's score")):
        picks = [int(number) - 1 for number in table.index[table[column].str.contains("pick")]]
        assert picks == summarizers.load(name).summarize(text, words=45).indices


@pytest.mark.parametrize("page", ["decoders", "attention"])
def test_a_length_in_percent_is_explained_as_the_same_number_of_words(page):
    text = samples()["News"].article
    as_share = visit(page, article=text, unit="%", percent=20)
    assert not as_share.error
    assert said(as_share) == said(visit(page, article=text, unit="Words", words=len(text.split()) // 5))


def test_the_lines_that_name_several_files_are_no_sentences_on_other_pages():
    text = "==> a.md <==\n\nThe dam broke on Monday.\n\n==> b.md <==\n\nThe army came to help."
    document = results.document(results.Request(text, 1, None, True))
    assert [one.text for one in document.sentences] == ["The dam broke on Monday.", "The army came to help."]


def test_the_probes_offer_to_fetch_a_pasted_link():
    app = visit("position", article="https://news.example/story", **{"position-tab": "Probe your article"})
    assert any(button.label.startswith("Fetch") for button in app.button)


@pytest.mark.parametrize(
    ("page", "key", "model", "column"),
    [
        ("decoders", "pointer-step", "lstm-pointer", "Pointer's chance"),
        ("decoders", "pointer-step", "lstm-seqlab", "SeqLab's score"),
        ("attention", "greedy-step", "deepchannel", "Salience with it added"),
    ],
)
def test_a_replay_says_that_the_best_sentence_did_not_fit(news, page, key, model, column):
    free = summarizers.load(model).summarize(news)
    best = free.steps[0].index
    size = free.document.sentences[best].length
    text, table = at_step(visit(page, unit="Words", words=size - 1), key, 0)
    assert f"sentence {best + 1} higher, but that has {size} words and doesn't fit in the {size - 1} left" in text
    too_long = {str(index + 1) for index, one in enumerate(free.document.sentences) if one.length >= size}
    assert set(table.index[table[column].str.endswith("too long")]) == too_long & set(table.index)


def test_a_greedy_pick_that_was_not_scored_gets_no_salience():
    text, _ = at_step(visit("attention", article=f"{article(4)} It rained.", unit="Words", words=3), "greedy-step", 0)
    assert "It adds **sentence 5**, unscored" in text


def test_charts_have_readable_columns():
    charts = [chart for page in ("attention", "decoders") for chart in visit(page).get("vega_lite_chart")]
    assert [list(shown_data(chart))[:5] for chart in charts] == [
        ["Sentence", "Text", "Salience with it added"],
        ["Sentence", "Text", "Pointer's chance", "Pointer's glimpse", "SeqLab's score"],
        ["Model", "Over", "Articles", "Pick", "Words"],
        ["Model", "Over", "Articles", "Measure", "Value"],
    ]


def test_a_one_sentence_summary_gets_bars_but_no_heatmap():
    app = visit("attention", unit="Sentences", sentences=1)
    assert "all attention goes to it" in said(app)
    assert app.get("plotly_chart") and not heatmaps(app)


def least_covered(app):
    (card,) = (one.proto.body for one in app.get("html") if "Least covered" in one.proto.body)
    return card, [int(number) - 1 for number in re.findall(r'data-number="(\d+)"', card)]


def test_the_bars_and_the_least_covered_are_those_of_the_typed_summary(news):
    typed = "A sea wall was cut from the plan to save money. Another high tide is expected."
    app = visit("attention", weighed="Type your own", typed=typed)
    found = summarizers.load("deepchannel").salience(news, typed)
    _, bars, *_ = (one for one in json.loads(app.get("plotly_chart")[0].proto.spec)["data"] if one["type"] == "bar")
    assert bars["x"] == pytest.approx(found.covered)
    assert least_covered(app)[1] == [found.indices[row] for row in found.least_covered(3)]


def test_a_summary_that_has_every_sentence_leaves_none_least_covered():
    card, listed = least_covered(visit("attention", article=article(3)))
    assert "has every sentence word for word" in card and not listed


def test_200_sentences_are_drawn_whole_or_in_parts():
    app = visit("attention", article=article(200))
    whole = heatmaps(app)[0]
    assert len(whole) == 200
    assert heatmaps(run(app.selectbox(key="heatmap-rows").select("161 to 200")))[0] == whole[160:]


def test_past_its_limits_the_heatmap_says_what_it_leaves_out():
    app = visit("attention", article=article(301), unit="Sentences", sentences=51)
    assert "Past 300 sentences" in said(app) and "first 20 columns" in said(app) and "first 50 of 51" in said(app)
    assert [len(row) for row in heatmaps(app)[0]] == [20] * 40


def test_bad_input_gets_a_message_and_the_rest_still_shows():
    app = visit("attention", weighed="Type your own", typed="?!")
    assert [error.value for error in app.error] == ["The summary has no words\\."]
    assert "is more salient" in said(app)
    assert "The text has no words" in said(visit("decoders", article="?!"))


def test_choices_that_a_new_article_lacks_fall_back():
    app = visit("attention", weighed="The reference")
    run(app.segmented_control(key="greedy-step").set_value(2))
    run(app.text_area(key="article").set_value(article(2)))
    assert app.segmented_control(key="weighed").value == "A model's summary"
    assert len(heatmaps(app)[0]) == 2


def test_trigram_blocking_may_leave_seqlab_fewer_picks_than_the_pointer():
    def page(text):
        import summarizers
        from sumlens.views.inspection import pointer
        from sumlens.views.results import Request

        pointed = summarizers.load("lstm-pointer").summarize(text)
        labelled = summarizers.load("lstm-seqlab").summarize(text, block_trigrams=True)
        pointer.show(pointed, labelled, Request(text, None, None, True))

    app = run(AppTest.from_function(page, args=(article(5),), default_timeout=120))
    assert "SeqLab has finished, with 1 sentence." in said(run(app.segmented_control(key="pointer-step").set_value(2)))


def test_the_users_checkpoints_are_offered_and_a_stop_is_replayed(tmp_path, monkeypatch, vocabulary):
    network = Extractor(ExtractorConfig(decoder="pointer", most_picks=5), vocabulary).requires_grad_(False)
    network.decoder.stop.weight.zero_()
    network.decoder.stop.bias.copy_(torch.tensor(0.8).logit())
    save(tmp_path / "stopper", "stopper", network, {})
    shutil.copytree(SHIPPED / "deepchannel", tmp_path / "channel")
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "checkpoint.json").write_text("{")
    monkeypatch.setenv(CHECKPOINTS_VARIABLE, str(tmp_path))

    app = visit("decoders", pointer="stopper (yours)")
    assert [name for name in app.selectbox(key="pointer").options if "pointer" not in name] == ["stopper (yours)"]
    assert all("seqlab" in name for name in app.selectbox(key="seqlab").options)
    assert "Not measured over the corpus: stopper" in said(app)
    text, table = at_step(app, "pointer-step", 1)
    assert "**stops**, with a chance of 80%" in text and "SeqLab takes" in text
    chances = table["Pointer's chance"].str.extract(r"(\d+)%")[0].dropna().astype(int)
    assert chances["■"] == 80 and len(chances) == len(table) - 1 and chances.sum() == pytest.approx(100, abs=5)
    assert "The pointer has finished, with 1 sentence." in at_step(app, "pointer-step", 2)[0]

    first, second = heatmaps(visit("attention", **{"other-channel": "channel (yours)"}))
    assert first == second


@pytest.mark.parametrize(
    ("pointer", "seqlab", "finding"),
    [
        ("a", "b", "our a repeats less by REP-1; it shows no clear difference on REP-2."),
        ("b", "a", "our b repeats more by REP-1; it shows no clear difference on REP-2."),
        ("a", "unmeasured", "than SeqLab."),
    ],
)
def test_the_repetition_caption_follows_the_data(pointer, seqlab, finding):
    rows = [("a", "REP-1", 0.7, 0.8), ("b", "REP-1", 0.5, 0.6), ("a", "REP-2", 0.7, 0.8), ("b", "REP-2", 0.6, 0.75)]
    corpus = pd.DataFrame(rows, columns=["Model", "At", "Low", "High"])
    assert repetition_finding(corpus, pointer, seqlab).endswith(finding)


def test_the_length_caption_follows_the_data():
    corpus = pd.DataFrame({"Model": "a", "At": [2, 1], "Value": [25.0, 20.0]})
    assert length_finding(corpus, "a", "unmeasured").endswith("Our a goes from 20.0 words to 25.0 (+25%).")
