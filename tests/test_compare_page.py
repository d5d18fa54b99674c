"""Compare's handling of failures and odd input, without a browser."""

import gc
import weakref
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from sumlens.views import results
from summarizers import InputError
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
