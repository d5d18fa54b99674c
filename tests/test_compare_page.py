"""Compare's handling of failures and odd input, without a browser."""

import gc
import weakref
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from sumlens.hosting import SYSTEMS_VARIABLE
from sumlens.views import evaluation, results
from summarizers import InputError, hub
from summarizers.evaluation.metrics.support import Support
from summarizers.models.baselines import LexRank


@pytest.fixture
def page():
    st.cache_resource.clear()
    page = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=120).run()
    page.switch_page("pages/compare.py").run()
    page.multiselect(key="models").set_value(["lexrank", "lead"])
    yield page
    assert not page.exception
    st.cache_resource.clear()


def table(page):
    return page.dataframe[0].value.set_index("Model")


def test_a_failed_download_is_named_spares_the_others_and_is_tried_again(page, news, monkeypatch):
    spinner, said = st.spinner, []
    monkeypatch.setattr(st, "spinner", lambda text, **options: said.append(text) or spinner(text, **options))

    def offline(*arguments, **options):
        raise InputError("No network")

    with monkeypatch.context() as patch:
        patch.setattr(LexRank, "download_notice", lambda self: "Downloading an encoder")
        patch.setattr(LexRank, "_select", offline)
        page.text_area(key="article").set_value(news).run()
    assert "Downloading an encoder" in said
    assert [error.value for error in page.error] == [r"lexrank\: No network"]
    assert list(table(page).index) == ["lead"]
    assert not page.run().error
    assert list(table(page).index) == ["lexrank", "lead"]


def test_rouge_is_never_a_silent_zero_for_another_script(page):
    page.text_area(key="article").set_value("Паром сегодня не ходит. Ветер слишком сильный.")
    page.text_area(key="reference").set_value("Паром сегодня не ходит.").run()
    assert table(page)["ROUGE-1"].isna().all()
    assert "English" in page.info[0].value
    assert "ROUGE reads only" in page.warning[0].value


def test_the_trigram_switch(page):
    page.text_area(key="article").set_value("The old ferry sank. The old ferry was raised. Fares rose.").run()
    assert table(page)["Sentences"]["lead"] == 3
    page.toggle(key="block").set_value(True).run()
    assert table(page)["Sentences"]["lead"] == 2


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [("article", "a" * 1_000_001, "1,000,000"), ("article", "?!", "no words"), ("reference", "a" * 10_001, "10,000")],
    ids=["long", "wordless", "long reference"],
)
def test_a_refusal_is_said_once(page, key, text, cause):
    page.text_area(key=key).set_value(text).run()
    assert [cause in error.value.replace("\\", "") for error in page.error] == [True]


def test_old_results_leave_the_caches(page):
    def held(request):
        return weakref.ref(results.summarize("lead", request).summary.document)

    documents = [held(results.Request(f"The ferry made trip {trip}.", 1, None, True)) for trip in range(100)]
    gc.collect()
    assert documents[0]() is None
    assert documents[-1]() is not None


def traced(page):
    return next(one.proto.body for one in page.get("html") if one.proto.body.startswith('<div class="sl-trace"'))


def test_pasted_summaries_are_traced_and_scored_and_survive_a_support_model_that_fails(page, monkeypatch):
    def offline(metric):
        raise InputError("No network")

    monkeypatch.setattr(Support, "load", offline)
    monkeypatch.setattr(hub, "download_notice", lambda name: None)
    page.text_area(key="article").set_value("Rain fell all night. The old ferry sank at dawn. Fares rose.")
    page.text_area(key="reference").set_value("The ferry sank.")
    page.text_area(key="written").set_value("Sadly <b>the old ferry sank</b>.\n --- \nThe ferry sank.").run()
    assert list(table(page).index) == ["pasted 1", "pasted 2", "lexrank", "lead", "oracle"]
    assert table(page)["ROUGE-1"]["pasted 2"] == 100
    assert [error.value for error in page.error] == [r"support\: No network"]
    assert '<mark class="sl-new">Sadly &lt;b</mark>&gt;<a class="sl-copied" href="#source-0-2"' in traced(page)
    assert '<li id="source-0-2" data-number="2"><span><span class="sl-copied">The old ferry sank</span>' in traced(page)

    page.text_area(key="article").set_value("Quite another story begins here. It ends there.").run()
    assert page.text_area(key="written").value == "" and "pasted 1" not in table(page).index


def test_only_the_abstractive_models_named_at_the_start_are_offered(page, monkeypatch, tiny_bart):
    assert [box.key for box in page.run().multiselect if box.key == "systems"] == []
    assert evaluation.system(f"hf:{tiny_bart}") is None
    monkeypatch.setenv(SYSTEMS_VARIABLE, f"hf:{tiny_bart}")
    page.session_state["check-support"] = False
    assert f"hf:{tiny_bart}" in table(page.run()).index
    assert any("It could read only the first" in one.proto.body for one in page.get("html"))
