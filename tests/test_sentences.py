import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizers import InputError
from summarizers.text.document import MAX_CHARACTERS, Document, summary_lines

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases" / "sentences.jsonl").read_bytes().splitlines()]
PIECES = [*"aB1.?!\"'()[]-#•é。 \n\r\t\xa0\u200b\f", " . ", "Dr. ", "[1]", "The ", "word ", "\n\n", "...", "U.S. "]


def split(text):
    return [sentence.line for sentence in Document.from_text(text).sentences]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases(case):
    assert split(case["text"]) == [" ".join(sentence.split()) for sentence in case["sentences"]]


@pytest.mark.parametrize(
    "sentences",
    [
        ["sen. orsk of mass. spoke in 2014 .", "the u.s. navy agreed ."],
        ['he said : " we won . "', "fans cheered .", "' it was close , ' she said ."],
        ['" who pays ? " she asked .', "nobody knew ."],
        ["She joined the U.S. Army in May.", "It suited her."],
        ["it closed in 1987.", "nobody minded."],
        ["Hi team.", "the build is red.", "can you fix it?", "i will look later.", "The tests pass."],
        ["**The engine is fast.**", "It is *small.*", "He paused…", "Then it took 30 ms.", "The rest was slow."],
    ],
)
def test_running_text(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize(("opening", "line_break"), [("> ", "\n> "), ("", "\n\n")], ids=["quoted", "double-spaced"])
def test_wrapped_lines_are_joined(opening, line_break):
    lines = ["The auditors called this morning and said that they would not be", "able to finish before Thursday."]
    assert split(opening + line_break.join(lines)) == [" ".join(lines)]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_sentences_are_ordered_verbatim_slices_that_lose_nothing(text):
    sentences = Document.from_text(text).sentences
    assert all(
        sentence.text == text[sentence.start : sentence.end] == sentence.text.strip() != "" for sentence in sentences
    )
    assert all(first.end <= second.start for first, second in pairwise(sentences))
    assert "".join("".join(sentence.text for sentence in sentences).split()).replace(">", "") == "".join(
        text.split()
    ).replace(">", "")


def test_a_passage_without_stops_is_cut_with_a_notice():
    document = Document.from_text("word " * 300)
    assert [sentence.length for sentence in document.sentences] == [30] * 10
    assert "without a stop" in document.notices[0]


def test_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit is 1,000,000"):
        Document.from_text("a" * (MAX_CHARACTERS + 1))


def test_a_summary_keeps_its_line_breaks_or_else_is_split():
    assert summary_lines("One. Two.\nThree.\n") == ["One. Two.", "Three."]
    assert summary_lines("One came. Two went.\n") == ["One came.", "Two went."]
