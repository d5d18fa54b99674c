"""What a PDF's type and layout show: its title, headings, notes, tables and formulas, and whether it is a scan."""

import io
import textwrap
from pathlib import Path

import pytest
from pdf_files import drawn, pdf

from summarizers import InputError
from summarizers.text.files import read_article

CASES = Path(__file__).parent / "cases" / "files"
BOLD, MATH = "Helvetica-Bold", "CMMI10"
PICTURE = "q 800 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ee> EI Q"
WALL = (
    "The harbour wall was rebuilt in the spring, and the council has asked that the old ferry should wait for the tide "
    "before it sails from the eastern pier."
)
FARES = (
    "Fares are frozen until the autumn, when the new boat is due and the council will look again at what it costs to "
    "run the crossing in winter."
)
OPENING, CLOSE = "The council has asked that the old ferry should wait for", "the tide before it sails."


def read(content, name="a.pdf"):
    return read_article(io.BytesIO(content), name)


def blocks(*pages, **options):
    return read(pdf(pages, **options)).text.split("\n\n")


def prose(top, text=WALL, size=10):
    return [(50, top - 1.2 * size * row, size, line) for row, line in enumerate(textwrap.wrap(text, 58))]


def row(baseline, *cells):
    return [(50 + 90 * column, baseline, 10, cell) for column, cell in enumerate(cells)]


def test_a_paper_has_its_title_and_sections_and_its_authors_are_not_headings():
    page = [
        (50, 30, 8, "Proceedings of the harbour society, pages 1 to 9"),
        (50, 740, 15, "Waiting for the Tide:", BOLD),
        (50, 723, 15, "Ferries in Shallow Harbours", BOLD),
        (50, 690, 12, "Ines Thackwray", BOLD),
        (50, 670, 10, "Saltmarrow Institute, Orsk."),
        (50, 640, 12, "Abstract", BOLD),
        *prose(620),
        (50, 560, 12, "1 Why the ferry", BOLD),
        (60, 546, 12, "Must Wait", BOLD),
        (50, 520, 10, "1.1 Fares", BOLD),
        *prose(508, FARES),
        (50, 450, 10, "1.1.1 Winter fares"),
        *prose(430),
        (50, 370, 12, "References", BOLD),
        (50, 350, 8, "Okafor, D. On tides and the ways to hold them. 2019."),
        (50, 330, 8, "Reyes, S. Walls against the sea in northern towns. 2020."),
    ]
    assert blocks(page) == [
        "# Waiting for the Tide: Ferries in Shallow Harbours",
        "Ines Thackwray",
        "Saltmarrow Institute, Orsk.",
        "## Abstract",
        WALL,
        "## 1 Why the ferry Must Wait",
        "### 1.1 Fares",
        FARES,
        "#### 1.1.1 Winter fares",
        WALL,
        "## References",
        "Okafor, D. On tides and the ways to hold them. 2019.",
        "Reyes, S. Walls against the sea in northern towns. 2020.",
        "[^0]: Proceedings of the harbour society, pages 1 to 9",
    ]


def test_headings_without_numbers_are_ranked_by_size():
    page = [(50, 740, 20, "Harbour report"), (50, 700, 15, "The wall"), (50, 670, 12, "Repairs"), *prose(650)]
    page += [(50, 590, 15, "The ferry"), *prose(560, FARES)]
    assert blocks(page) == ["# Harbour report", "## The wall", "### Repairs", WALL, "## The ferry", FARES]


def test_the_first_of_several_numbered_headings_is_no_title():
    page = [(50, 740, 14, "1 The wall", BOLD), *prose(710), (50, 640, 14, "2 The ferry", BOLD), *prose(610, FARES)]
    assert blocks(page) == ["## 1 The wall", WALL, "## 2 The ferry", FARES]


def test_a_run_in_heading_is_cut_from_its_sentence():
    page = [
        (50, 740, 10, "2.1 Boats", BOLD),
        *prose(720),
        (50, 660, 10, "Fares", BOLD),
        (87, 660, 10, "They are frozen."),
    ]
    page += [(50, 630, 10, "2.2 Piers", BOLD), *prose(610)]
    assert blocks(page) == ["## 2.1 Boats", WALL, "### Fares", "They are frozen.", "## 2.2 Piers", WALL]


def test_a_run_in_heading_is_no_part_of_the_heading_above_it():
    page = [*prose(740), (50, 672, 10, "2.1 Boats", BOLD), (50, 660, 10, "Fares", BOLD)]
    assert blocks([*page, (87, 660, 10, "They are frozen.")]) == [WALL, "## 2.1 Boats", "### Fares", "They are frozen."]


def test_a_sentence_in_bold_is_no_heading():
    page = [*prose(740), (50, 680, 10, "Never board a moving ferry.", BOLD), *prose(650, FARES)]
    assert blocks(page) == [WALL, "Never board a moving ferry.", FARES]


def test_a_stamp_up_the_margin_is_not_the_title():
    stamp = f"q 0 1 -1 0 800 0 cm {drawn([(300, 770, 20, 'Preprint server, 3 May')])} Q"
    assert blocks([(50, 740, 15, "Harbour report"), *prose(700)], under=stamp)[0] == "# Harbour report"


def test_chapter_headings_in_the_same_place_are_not_running_heads():
    pages = [[(50, 740, 18, f"Chapter {number}"), *prose(700 - 9 * number)] for number in (1, 2)]
    assert blocks(*pages) == ["## Chapter 1", WALL, "## Chapter 2", WALL]


def test_a_running_head_that_is_printed_once_goes_with_the_others():
    heads = ["Harbour report"] * 3 + ["Fares and timetables"]
    assert blocks(*([(50, 770, 9, head), *prose(700 - 9 * n)] for n, head in enumerate(heads))) == [WALL] * 4


def test_footnotes_and_raised_marks():
    page = [*prose(700), (None, 680, 7, "1"), (50, 640, 10, "It guards 40 km"), (None, 644, 7, "2")]
    page += [(None, 640, 10, " of marsh."), (50, 103, 6, "1"), (None, 100, 8, "The pier is closed in storms.")]
    page += [(50, 93, 6, "2"), (None, 90, 8, "So is the road.")]
    assert blocks(page) == [
        WALL + "[1]",
        "It guards 40 km² of marsh.",
        "[^1]: The pier is closed in storms.",
        "[^2]: So is the road.",
    ]


@pytest.mark.parametrize(("cited", "last"), [("1", "[^1]: The pier is closed."), ("2", "¹The pier is closed.")])
def test_a_raised_number_before_the_bodys_type_opens_a_footnote_only_if_it_is_cited(cited, last):
    page = [*prose(700), (None, 680, 7, cited), (50, 104, 7, "1"), (None, 100, 10, "The pier is closed.")]
    assert blocks(page) == [f"{WALL}[{cited}]", last]


def test_a_footnote_goes_on_over_the_page():
    first = [
        *prose(700),
        (50, 103, 6, "1"),
        (None, 100, 8, OPENING),
        (50, 90, 8, "the pilot, and that the pilot should wait in his turn for"),
    ]
    second = [*prose(650, FARES), (50, 120, 8, CLOSE)]
    assert blocks(first, second) == [
        WALL,
        f"[^1]: {OPENING} the pilot, and that the pilot should wait in his turn for {CLOSE}",
        FARES,
    ]


def test_a_table_and_its_caption_split_no_sentence():
    first = [*prose(700), (50, 100, 10, OPENING)]
    second = [
        *row(700, "Boat", "Seats"),
        *row(688, "Tern", "120"),
        (50, 676, 10, "in all"),
        (50, 650, 10, "Table 1: The fleet."),
        (50, 620, 10, CLOSE),
    ]
    assert blocks(first, second) == [
        WALL,
        f"{OPENING} {CLOSE}",
        "| Boat | Seats |\n| Tern | 120 |\n| in all |",
        "Table 1: The fleet.",
    ]


def test_a_figures_labels_are_set_aside():
    page = [
        *prose(700),
        (90, 620, 8, "High tide", BOLD),
        (200, 590, 10, "Low tide"),
        (50, 550, 9, "Figure 2. The pier."),
    ]
    assert blocks(page) == [WALL, "| High tide |\n| Low tide |", "Figure 2. The pier."]


def test_numbered_paragraphs_and_prose_in_columns_are_not_tables():
    page = [
        (50, 700, 10, "12."),
        (100, 700, 10, "The appeal fails."),
        (50, 688, 10, "13."),
        (100, 688, 10, "Costs follow."),
    ]
    page += [(50, 650, 10, "Ruling"), (150, 650, 10, "The ferry must wait for the tide before it sails.")]
    assert blocks(page) == [
        "12. The appeal fails.",
        "13. Costs follow.",
        "Ruling The ferry must wait for the tide before it sails.",
    ]


def test_a_displayed_formula_is_a_mark_in_its_sentence():
    page = [
        *prose(740),
        (50, 690, 10, "The depth at the pier is"),
        (150, 660, 10, "d = h", MATH),
        (190, 667, 10, "t", MATH),
    ]
    page += [(190, 652, 10, "2"), (300, 660, 10, "(1)"), (50, 630, 10, "where the tide is known.")]
    assert blocks(page) == [WALL, "The depth at the pier is [formula] where the tide is known."]


@pytest.mark.parametrize(("font", "written"), [(MATH, "P"), ("CMEX10", "[formula]")])
def test_an_inline_symbol_stays_unless_it_would_be_misread(font, written):
    page = [(50, 700, 10, "The fares come to "), (None, 700, 10, "P", font), (None, 700, 10, " over the year.")]
    assert blocks(page) == [f"The fares come to {written} over the year."]


def test_contents_lines_stay_apart():
    lines = [f"{name} {'. ' * 30}{number}" for number, name in enumerate(["The wall", "the ferry", "Fares"], 2)]
    page = [(50, 740, 16, "Contents"), *((50, 700 - 12 * index, 10, line) for index, line in enumerate(lines))]
    assert blocks(page, prose(650)) == ["## Contents", *lines, WALL]


def test_code_is_fenced_but_a_typewritten_page_is_prose():
    code = [(50, 640, 10, "SELECT fare", "Courier"), (50, 628, 10, "FROM crossings", "Courier")]
    assert blocks([*prose(700), *code]) == [WALL, "```\nSELECT fare\nFROM crossings\n```"]
    assert blocks([(*line, "Courier") for line in prose(700)]) == [WALL]


def test_a_drop_cap_that_is_stored_before_the_headline():
    title, lead, *rest = read((CASES / "drop-cap.pdf").read_bytes()).text.split("\n\n")
    assert title == "# Harlow Bay approves $48.5 million sea wall"
    assert lead.startswith("The city council") and lead.endswith("from flooding.")
    assert rest[-1].endswith("library.")  # without the browser's header and footer


@pytest.mark.parametrize(("rest", "opening"), [("fter the", "After the"), ("new", "A new")])
def test_a_drop_cap_may_be_a_word(rest, opening):
    page = [
        (50, 688, 30, "A"),
        (72, 700, 10, f"{rest} storm shut the harbour for a week, and so"),
        (72, 688, 10, "the ferry had to wait for a quiet day before it could"),
    ]
    assert blocks([*page, (50, 676, 10, "sail again.")]) == [
        f"{opening} storm shut the harbour for a week, and so "
        "the ferry had to wait for a quiet day before it could sail again."
    ]


@pytest.mark.parametrize("name", ["scan-with-footer.pdf", "scan-with-cover-sheet.pdf", "scan-printed-by-browser.pdf"])
def test_a_stamped_scan_is_said_to_be_a_scan(name):
    with pytest.raises(InputError, match=f"^{name} is a scan"):
        read((CASES / name).read_bytes(), name)


def test_a_stamp_is_left_out_where_other_pages_have_text():
    found = read(
        pdf([prose(700), [(200, 400, 14, "Received by the clerk of the harbour court on 14 March.")]], under=PICTURE)
    )
    assert found.text == WALL
    assert "1 of its 2 pages" in found.notices[0]


@pytest.mark.parametrize("under", [PICTURE, f"{PICTURE} 3 Tr"], ids=["background", "OCR layer"])
def test_text_over_a_picture_is_read(under):
    assert read(pdf([prose(700)], under=under)) == (WALL, ())
