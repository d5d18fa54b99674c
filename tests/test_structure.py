"""Titles, sections, speakers, and the parts of a document that are not its text."""

import pytest

import summarizers
from summarizers.text import reasons as why
from summarizers.text.document import Document

ONE = "The council has agreed that it will buy a new ferry."
TWO = "We found that the old boat was not safe in a storm."
THREE = "It is likely that fares will not rise this year."
ENTRIES = [
    "Ada Quill and Jon Orsk. 2011. Ferries in winter storms. In Coastal Works, pages 45-67.",
    "Jon Orsk. 2015. Waves and hulls. Estuary Letters, 8.",
]


def read(*blocks):
    return Document.from_text("\n\n".join(blocks))


def kept(document):
    return [sentence.summary_line for sentence in document.sentences if not sentence.boilerplate]


def reason_for(document, part):
    (reason,) = {sentence.boilerplate for sentence in document.sentences if part in sentence.text}
    return reason


@pytest.mark.parametrize(
    "blocks",
    [
        ["# A ferry for Eastmere", ONE],
        ["A ferry for Eastmere", ONE],
        ["A ferry for Eastmere\n====================", ONE],
        ["**A ferry for Eastmere**", "By Ada Quill", ONE],
        ["A ferry for Eastmere", "3 May 2024", ONE],
        ['---\ntitle: "A ferry for Eastmere"\n---', ONE],
        ["From: Ada <ada@example.org>\nSubject: RE: A ferry for Eastmere", ONE],
    ],
)
def test_the_title(blocks):
    document = read(*blocks, TWO)
    assert (document.title, document.sections) == ("A ferry for Eastmere", ())


@pytest.mark.parametrize("opening", [[], ["Introduction"], ["1 Winter storms"], ["## Winter storms"]])
def test_a_section_is_not_taken_for_the_title(opening):
    assert read(*opening, ONE, "Costs", TWO).title is None


@pytest.mark.parametrize("marks", [("## ", "### "), ("", "")])
def test_sections_have_their_levels_and_sentences(marks):
    outer, inner = marks
    document = read(
        "The ferry", ONE, f"{outer}1 Findings", f"{inner}1.1 Safety", f"{TWO} {THREE}", f"{outer}2 Costs", ONE
    )
    assert [(one.heading, one.level, list(one.indices)) for one in document.sections] == [
        ("1 Findings", 2, []),
        ("1.1 Safety", 3, [4, 5]),
        ("2 Costs", 2, [7]),
    ]
    assert (document.sentences[5].title, document.sentences[5].heading) == ("The ferry", "1.1 Safety")


@pytest.mark.parametrize("mark", ["", "## "])
def test_an_appendix_after_the_references_is_text_again(mark):
    document = read(ONE, f"{mark}References", *ENTRIES, "Orsk on hulls", f"{mark}A Proofs of safety", TWO)
    assert kept(document) == [ONE, TWO]
    assert reason_for(document, "Waves and hulls") == why.REFERENCE
    assert [section.heading for section in document.sections] == ["References", "A Proofs of safety"]


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        (["Varrow, A., & Osk, C. (2011). Marsh and quay.", "Osk, C. (2015). The quay in storms."], why.REFERENCE),
        (["## External links", "• The quay at the Harbour Museum", "• Maps of the quay"], why.REFERENCE),
        (["[^1]: The quay was rebuilt. It is a stone quay."], why.FOOTNOTE),
        (["^ The quay was rebuilt in stone."], why.FOOTNOTE),
        (["Notes", "1. The quay was rebuilt."], why.FOOTNOTE),
        (["The quay . . . . . . 3\n2.1 The old quay.......... 12"], why.CONTENTS),
        (["Table 4: Boats at the quay. The quay was shut in May."], why.CAPTION),
        (["Figure 1-2 The quay at low tide."], why.CAPTION),
        (["| Place | quay |\n| North quay | It is shut. |"], why.TABLE),
        (["North quay\t12\tshut\nSouth quay\t3\topen"], why.TABLE),
        (["North quay 12.5 3.0 41%"], why.TABLE),
        (["Acknowledgements", "We thank the staff of the quay. The quay was cold."], why.ACKNOWLEDGEMENT),
        (["About Eastmere Ferries", "It is a firm that has a quay.", "Media contact", ""], why.ABOUT),
        (["About Eastmere Ferries: It is a firm that has a quay."], why.ABOUT),
        (["## Authors", "Ada Quill is a pilot who has worked on the quay."], why.ABOUT),
        (["Forward-Looking Statements", "The quay may not be built."], why.SMALL_PRINT),
        (["Keywords: ferry, quay, storm."], why.KEYWORDS),
        (["The quay is safe because of [formula]."], why.FORMULA),
        (["See Varrow v. Northquay Co., 200 U. S. 321, 337."], why.CITATION),
        (["Kind regards,\nAda Quill\nMaster of the north quay"], why.SIGNATURE),
        (["This message is confidential. Tell nobody of the quay."], why.DISCLAIMER),
    ],
)
def test_what_is_not_the_text_has_its_own_reason(blocks, reason):
    document = read(ONE, TWO, *blocks)
    assert reason_for(document, "quay") == reason
    assert kept(document) == [ONE, TWO]


def test_a_contents_page_ends_where_the_text_begins():
    document = read("The ferry", "Contents", "1 Safety\n2 Costs\n3 What comes next", "1 Safety first", ONE, TWO)
    assert reason_for(document, "Costs") == why.CONTENTS
    assert [section.heading for section in document.sections] == ["Contents", "1 Safety first"]


def test_a_title_keeps_its_own_spacing():
    assert (
        read("# 'What is the sea telling us?': a ferry's tale", ONE).title
        == "'What is the sea telling us?': a ferry's tale"
    )


def test_a_papers_authors_are_its_byline():
    document = read("# Ferries", "Ada Quill, Dept. of Boats, Eastmere Univ., U.K.", "Abstract", ONE, TWO)
    assert reason_for(document, "Quill") == why.BYLINE


@pytest.mark.parametrize(
    "blocks",
    [
        ["References", "A reference is a name that has been given to an object. It was new in 1985."],
        ["Notes", "Ada said that the quay is shut, and that it will not open before May."],
        ["Funding", "The state will pay for half of it, and the town has the rest."],
        ["About Eastmere", "It is a town that has a quay.", "The vote", "They said that it was not close."],
        ["Table 4 shows that fares rose."],
        ["It went well. 🙂", "It went on.12", "The end is near."],
        ["## Food", "## Drink", "I like to eat leaves", "The end is near."],
        ["Dekalb, Ill. — Ada Quill threw the ball."],
        ["See how the 3 boats differ."],
        ["Thanks, said the crew, who were tired."],
    ],
)
def test_text_that_resembles_those_parts_is_kept(blocks):
    found = [sentence.line for sentence in read(ONE, TWO, *blocks).sentences if not sentence.boilerplate]
    assert " ".join(found[2:]) == " ".join(block for block in blocks if block.count(" ") > 1)


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("The wall fell.[6][7]", "The wall fell."),
        ("The wall,[a] which is old[citation needed], fell.[1]: 45", "The wall, which is old, fell."),
        ("Walls fail [3, 4] in storms [5-9].", "Walls fail in storms."),
        ("Tides have risen.12", "Tides have risen."),
        ("As shown in [3], x[1] is wrong.", "As shown in [3], x[1] is wrong."),
        ("He said [the wall] fell, in [2015] UKSC 11.", "He said [the wall] fell, in [2015] UKSC 11."),
        ("She lives at No.10", "She lives at No.10"),
    ],
)
def test_citation_marks_are_left_out_of_the_summary_alone(sentence, shown):
    summary = summarizers.load("lead").summarize(sentence)
    assert (summary.text, summary.document.sentences[0].text) == (shown, sentence)
    assert summary.document.sentences[0].length == len(shown.split())


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("The dose was\n> the limit for a child.", ["The dose was > the limit for a child."]),
        (">5% were late.\n>10% were ill.", [">5% were late.", ">10% were ill."]),
        ("Ada wrote:\n> 20 boats came.", ["20 boats came."]),
        (
            "> > The quay is shut and it will not be\n> > open before May.",
            ["The quay is shut and it will not be open before May."],
        ),
    ],
)
def test_only_quoted_mail_loses_its_angle_bracket(text, lines):
    assert kept(Document.from_text(text)) == lines


def test_webvtt_is_read_as_what_is_said_and_by_whom():
    document = read(
        "WEBVTT",
        "NOTE made by a machine",
        "intro\n00:01.000 --> 00:03.000 align:start\n<v Ada>The quay is shut</v>",
        "00:03.000 --> 00:05.000\n<v Ada>until <i>May</i> at least. [coughs]</v>",
        "00:05.000 --> 00:07.000\n<v Jon>We can use the slip.</v>",
    )
    assert kept(document) == ["Ada: The quay is shut until May at least.", "Jon: We can use the slip."]


def test_every_sentence_of_a_dialogue_shows_its_speaker():
    document = read("Ada: It is shut. It opens in May.", "Jon: That is late.", "Ada: It is.", "Nobody spoke again.")
    assert kept(document)[:2] == ["Ada: It is shut.", "Ada: It opens in May."]
    assert kept(document)[-1] == "Nobody spoke again."
    assert summarizers.load("lead").summarize(document, words=8).text == "Ada: It is shut."


def test_a_thread_names_the_writer_of_each_depth():
    document = read(
        "From: Jon Orsk <jon@example.org>\nSubject: Re: Quay",
        "On 3 May 2024 at 10:15, Ada Quill <ada@example.org> wrote:\n> Can we open the quay in May?",
        "No, it needs a new crane.",
    )
    assert kept(document) == ["Ada Quill: Can we open the quay in May?", "Jon Orsk: No, it needs a new crane."]


def test_labels_are_not_speakers():
    document = read(f"Note: {ONE}", f"Tip: {TWO}", f"Note: {THREE} {ONE}", f"Methods: {TWO} {ONE}")
    assert {sentence.speaker for sentence in document.sentences} == {None}
