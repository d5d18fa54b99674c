import json
import re
import textwrap
from itertools import pairwise, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizers import InputError
from summarizers.text.document import MAX_CHARACTERS, Document, summary_lines
from summarizers.text.punkt import Punkt

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases" / "sentences.jsonl").read_bytes().splitlines()]
PIECES = [*"aB1.?!\"'()[]-#•é。 \n\r\t\xa0\u200b\f", " . ", "Dr. ", "[1]", "The ", "word ", "\n\n", "...", "U.S. "]
PIECES += ["```\n", "> ", "İ", "ß", "।", "」", "0:07\n", "SO IT WENT ON " * 20, "\ud800", "\0"]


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


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize("width", [999, 60])
def test_text_in_one_case_is_split_as_usual_with_a_notice(case, width):
    sentences = [
        "Dr. Orsk of the U.S. Navy said that the harbour wall had stood since 1987.",
        "By Sunday the river had fallen.",
        "Who pays for the repairs to the quay and the old customs house?",
    ]
    document = Document.from_text(case(textwrap.fill(" ".join(sentences), width)))
    assert [sentence.line for sentence in document.sentences] == list(map(case, sentences))
    assert not document.skipped()
    assert "all in one case" in document.notices[0]


@pytest.mark.parametrize("line_break", [" ", "\n", "\n0:07\n"], ids=["one line", "subtitles", "timed"])
def test_a_short_transcript_is_cut_with_a_notice(news, line_break):
    spoken = " ".join(re.findall("[a-z]+", news.lower())[:120])
    document = Document.from_text(line_break.join(textwrap.wrap(spoken, 40)))
    assert [30 <= sentence.length < 40 for sentence in document.sentences] == [True] * 4
    assert not document.skipped()
    assert document.notices == ("Passages of over 60 words without a stop were cut into pieces of about 30.",)


def test_a_transcript_too_short_to_cut_stays_whole_with_a_notice():
    document = Document.from_text("so we went to the quay and " * 6)
    assert len(document.sentences) == 1
    assert "hardly any punctuation" in document.notices[0]


@pytest.mark.parametrize(
    "text", ["Rain fell.", "the ferry sailed . it was late .", "It rained, " * 60 + "and stopped."]
)
def test_no_notice_where_nothing_was_guessed(text):
    assert Document.from_text(text).notices == ()


@pytest.mark.parametrize(
    "sentences",
    [["他说「明天停航。」", "乘客很失望。"], ["आज बारिश हुई।", " नाव नहीं चली।"], ["هل تبحر العبارة؟", " لا أحد يعرف."]],
)
def test_other_scripts_stops(sentences):
    assert split("".join(sentences)) == [sentence.strip() for sentence in sentences]


def test_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit is 1,000,000"):
        Document.from_text("a" * (MAX_CHARACTERS + 1))


def test_a_summary_keeps_its_line_breaks_or_else_is_split():
    assert summary_lines("One. Two.\nThree.\n") == ["One. Two.", "Three."]
    assert summary_lines("One came. Two went.\n") == ["One came.", "Two went."]


@pytest.mark.parametrize("word", ["", "I", "said", "Inc", "etc", "U.S", "12", "non-inc", "so..", "far-off", "a-b"])
def test_the_short_cut_past_punkt_decides_as_punkt_does(word):
    punkt = Punkt()
    for stop, after in product(".?!", ['"', "'", ")", " The", " then", " I", "  Orsk", ' "We', " .", " ,"]):
        context = word + stop + after
        assert punkt.text_contains_sentbreak(context) == super(Punkt, punkt).text_contains_sentbreak(context), context
