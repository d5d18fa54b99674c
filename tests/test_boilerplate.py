import pytest

from summarizers.text import reasons as why
from summarizers.text.document import Document

PROSE = "The council met on Monday and agreed to buy a new ferry for the harbour."


def reasons(line):
    return {sentence.boilerplate for sentence in Document.from_text(f"{PROSE}\n\n{line}\n\n{PROSE}").sentences[1:-1]}


def test_a_pasted_page(web_page):
    assert Document.from_text(web_page).skipped() == {
        0: why.HEADING,
        1: why.BYLINE,
        4: why.PROMOTION,
        7: why.CREDIT,
        11: why.HEADING,
        15: why.PROMOTION,
    }


def test_with_the_switch_off_only_repeats_are_skipped(web_page):
    assert Document.from_text(web_page).skipped(skip_boilerplate=False) == {15: why.REPEAT}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Home | News | Sport | Weather", why.MENU),
        ("Home\nNews\nSport", why.MENU),
        ("## What comes next.", why.HEADING),
        ("2. Methods", why.HEADING),
        ("By Ada Quill and Jon van Orsk, Staff Writers", why.BYLINE),
        ("Updated 3 May 2024, 10:15 GMT", why.DATE),
        ("The ferry at dawn. Photograph: Ada Quill/Agency", why.CREDIT),
        ("The ferry at dawn. (AP Photo/Ada Quill, File)", why.CREDIT),
        ("The ferry at dawn. (Ada Quill/The Harbour Post)", why.CREDIT),
        ("Photo by Ada Quill on Snapshots.", why.CREDIT),
        ("Reporting by Ada Quill; editing by Jon Orsk.", why.BYLINE),
        ("Posted by admin on March 3, 2024.", why.BYLINE),
        ("You have reached your limit of free articles.", why.PROMOTION),
        ("Subscribe today for unlimited access.", why.PROMOTION),
        ("Follow us on Instagram!", why.PROMOTION),
        ("ADVERTISEMENT", why.LEGAL),
        ("© 2024 Harbour Press. All rights reserved.", why.LEGAL),
    ],
)
def test_furniture_is_named(line, reason):
    assert reasons(line) == {reason}


@pytest.mark.parametrize(
    "line",
    [
        "By Monday the river had risen two metres.",
        "By 2030, every ferry will be electric.",
        "Subscribers fell by a third after the newsletter closed.",
        "Residents must sign up for the scheme by June.",
        "“Follow us to the boats,” the guide said.",
        "Photos of the wreck were shown to the jury.",
        "Published in 1851, the novel sold badly.",
        "The dam burst at dawn. Images by Orbix show the town under water.",
        "Reporting by the Courier revealed that the minister knew.",
        "Like many teenagers on TikTok, she began with dance videos.",
        "Like us, chimpanzees grieve.",
        "The firm was sued by Getty Images.",
        "Register for emergency alerts before the storm, officials said.",
        "Updated: the death toll has risen to 40, police said.",
        "Can you bring the numbers?",
        "Ada: we ship on Friday\nJon: the tests still fail\nAda: then we wait",
        "- Room for 40 bicycles",
    ],
)
def test_prose_that_resembles_furniture_is_kept(line):
    assert reasons(line) == {None}


def test_a_tokenized_byline():
    document = Document.from_text(
        "by . ada quill for mailonline . published : . 12:27 est , 15 may 2012 . a ferry sank ."
    )
    assert list(document.skipped()) == [0, 1, 2, 3]


def test_notes_without_stops_are_not_headings():
    assert (
        Document.from_text(
            "Order the new slates by May\nAsk the school about its roofer\nBook the hall for June"
        ).skipped()
        == {}
    )


def test_markdown_code_and_front_matter_are_skipped():
    text = (
        "---\ntitle: Ferries. A guide.\n---\n\nRun this first.\n\n```sh\n# Sail now.\nsail --now\n```\n\nIt is quick."
    )
    document = Document.from_text(text)
    assert set(document.skipped().values()) == {"code or front matter"}
    assert [one.text for one in document.sentences if not one.boilerplate] == ["Run this first.", "It is quick."]
