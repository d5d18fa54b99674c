"""Outlines, and one summary of several documents."""

import json
from pathlib import Path

import pytest

import summarizers
from summarizers import InputError
from summarizers.text.document import MAX_CHARACTERS, Document

REPORT = """# The future of the ferry

The council has decided to close the ferry at the end of May. This report gives its reasons.

## Costs

### The engine

A new engine would cost two million pounds. Spare parts are no longer made anywhere. The yard needs a year to fit one.
Fuel use has doubled since the last overhaul. Inspectors found cracks in both cylinders.

### The pier

Storms have weakened the wooden pier badly. Divers counted forty rotten piles beneath it.

## Conclusion

At the end of May the council will close the ferry, it has decided. An hourly bus can carry its passengers instead.

## References

Orsk, J. 2020. On ferries. Journal of Boats.
"""
FIRST = "The town council voted on Monday to close the island ferry in May. Its engine would cost too much to replace."
SECOND = "On Monday the council voted to close the island ferry this May. Islanders plan a protest march on Saturday."
ORCHARD = "Frost has ruined the apple harvest. Growers expect to lose half of their crop. Prices will rise by autumn."


def test_an_outline_has_each_heading_with_its_own_sentences(model):
    summary = model.summarize(REPORT, 6, by_section=True)
    headings = ["The future of the ferry", "Costs", "The engine", "The pier", "Conclusion"]
    assert [section.heading for section in summary.sections] == headings
    assert [bool(section.indices) for section in summary.sections] == [True, False, True, True, True]
    assert [index for section in summary.sections for index in section.indices] == summary.indices
    assert len(summary.indices) == 6
    for section in summary.sections[1:]:
        assert all(summary.document.sentences[index].heading == section.heading for index in section.indices)
    assert summary.text.count("close the ferry") <= 1


@pytest.mark.parametrize("words", [1, 20, 45, 5000])
def test_an_outline_keeps_one_word_limit(model, words):
    summary = model.summarize(REPORT, words=words, by_section=True)
    assert len(summary.text.split()) <= words or (words == 1 == len(summary.indices))
    assert any("got no sentence" in notice for notice in summary.notices) == (words < 45)


def test_a_larger_section_gets_more_and_the_printed_outline_has_its_levels():
    assert summarizers.load("lead").summarize(REPORT, 6, by_section=True).as_text().split("\n\n")[1:4] == [
        "## Costs",
        "### The engine\nA new engine would cost two million pounds.\nSpare parts are no longer made anywhere.",
        "### The pier\nStorms have weakened the wooden pier badly.",
    ]


def test_an_outline_of_a_text_without_headings_is_its_summary_with_a_notice():
    lead = summarizers.load("lead")
    summary = lead.summarize(ORCHARD, 2, by_section=True)
    assert summary.as_text() == lead.summarize(ORCHARD, 2).text
    assert summary.notices == ["The text has no headings to outline it by."]


@pytest.mark.parametrize("text", [REPORT, "## Costs\n\n## Fares"], ids=len)
def test_an_outline_prints_every_pick_when_headings_are_not_skipped(text):
    summary = summarizers.load("lead").summarize(text, 99, by_section=True, skip_boilerplate=False)
    assert set(summary.lines) <= set(summary.as_text().splitlines())
    assert summary.as_text().count("## Costs") == 1


def test_an_outline_answers_a_query_under_its_headings():
    summary = summarizers.load().summarize(REPORT, 1, by_section=True, query="How many piles are rotten?")
    assert summary.as_text().endswith("## Costs\n\n### The pier\nDivers counted forty rotten piles beneath it.")


def test_several_documents_give_one_summary_that_says_nothing_twice(model):
    summary = model.summarize([FIRST, SECOND, FIRST, ORCHARD], sentences=99)
    assert summary.text.count("island ferry") == 1
    assert len(summary.indices) == 6
    assert "passing over repeats left 6" in summary.notices[-1]


@pytest.mark.parametrize("length", [{}, {"sentences": 2}, {"words": 60}], ids=str)
def test_each_document_is_heard_and_named(model, news, length):
    summary = model.summarize([news, Document.from_text(ORCHARD, "orchard.txt")], **length)
    picks = [summary.document.sentences[index] for index in summary.indices]
    assert {pick.source for pick in picks} == {"Document 1", "orchard.txt"}
    assert all(summary.document.text[pick.start : pick.end] == pick.text for pick in picks)
    assert summary.as_text().splitlines() == [f"{pick.summary_line} [{pick.source}]" for pick in picks]
    assert all(summary.document.sentences[word.sentence].end >= word.end for word in summary.words)


def test_a_query_draws_on_the_document_that_answers_it(model, news):
    summary = model.summarize([news, ORCHARD], 2, query="What happened to the apple crop?")
    assert {summary.document.sentences[index].source for index in summary.indices} == {"Document 2"}


def test_like_sentences_with_other_figures_are_no_repeats():
    texts = [f"Sales in the {name} region rose {rise} percent this year." for name, rise in (("north", 5), ("east", 9))]
    assert summarizers.load("lead").summarize(texts, 2).lines == texts


@pytest.mark.parametrize(
    ("other", "kept"), [("increased", True), ("didn't reduce", True), ("never reduced", True), ("lowered", False)]
)
def test_a_contradiction_is_no_repeat(other, kept):
    texts = [f"The trial found that the drug {verb} the risk of stroke in patients." for verb in ("reduced", other)]
    assert len(summarizers.load("lead").summarize(texts, 2).lines) == 1 + kept


def test_trigrams_are_blocked_across_documents():
    texts = ["The old bridge shut today.", "Nobody may cross the old bridge until spring comes. Buses use a ford."]
    assert summarizers.load("lead").summarize(texts, 3, block_trigrams=True).indices == [1, 2]


def test_a_list_of_one_is_that_text_and_namesakes_are_told_apart(news):
    model = summarizers.load()
    assert model.summarize([news]).as_text() == model.summarize(news).text
    assert Document.join([Document.join([REPORT, FIRST]), SECOND]).sources == ("Document 1", "Document 2", "Document 3")
    assert Document.join([Document.from_text(text, "a.txt") for text in (FIRST, SECOND)]).sources == (
        "a.txt",
        "a.txt (2)",
    )


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([], "list of texts is empty"),
        ([FIRST, " "], "Document 2 has no words"),
        ([FIRST, None], "Expected text"),
        ([Path("a.pdf")], "summarizers.read"),
        (["y" * MAX_CHARACTERS] * 2, "the limit is 1,000,000"),
    ],
    ids=range(5),
)
def test_bad_lists(texts, cause):
    with pytest.raises(InputError, match=cause):
        summarizers.load("lead").summarize(texts)


def test_the_command_line_outlines_several_files(sumlens, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("report.md").write_text(REPORT)
    Path("orchard.html").write_text(f"<p>{ORCHARD}</p>")
    status, out, _ = sumlens("summarize", "report.md", "orchard.html", "--by-section", "-m", "lead", "-n", 5)
    assert status == 0
    assert out.startswith("# The future of the ferry\nThe council has decided")
    assert out.endswith("# orchard.html\nFrost has ruined the apple harvest. [orchard.html]\n")
    found = json.loads(sumlens("summarize", "report.md", "orchard.html", "--by-section", "--json")[1])
    assert [index for section in found["sections"] for index in section["indices"]] == found["indices"]
    assert found["sentences"][-1]["source"] == "orchard.html"
