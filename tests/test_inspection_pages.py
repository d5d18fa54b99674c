"""The Attention and Decoders pages at their edges. tests/browser has their ordinary use."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch
from streamlit.testing.v1 import AppTest

from sumlens.commands.app import CHECKPOINTS_VARIABLE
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


def article(sentences):
    return " ".join(f"On day {day} the river rose by {day % 7} more centimetres." for day in range(sentences))


def test_one_sentence_gets_an_explanation():
    attention, decoders = (visit(name, article=article(1)) for name in ("attention", "decoders"))
    assert "only one sentence to weigh" in said(attention) and not attention.get("plotly_chart")
    assert "only one sentence to pick" in said(decoders)
    assert len(decoders.get("vega_lite_chart")) == 2  # the corpus's curves


def test_a_one_sentence_summary_gets_bars_but_no_heatmap():
    app = visit("attention", unit="Sentences", sentences=1)
    assert "all attention goes to it" in said(app)
    assert app.get("plotly_chart") and not heatmaps(app)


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

        pointed = summarizers.load("lstm-pointer").summarize(text)
        pointer.show(pointed, summarizers.load("lstm-seqlab").summarize(text, block_trigrams=True))

    app = run(AppTest.from_function(page, args=(article(5),), default_timeout=120))
    assert "SeqLab has no sentence left" in said(run(app.segmented_control(key="pointer-step").set_value(2)))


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
    assert "**stops**, with a chance of 80%" in said(run(app.segmented_control(key="pointer-step").set_value(1)))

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
