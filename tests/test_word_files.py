"""What a Word file's styles and markup show: its title, headings, tables, hidden text and equations."""

import io
import re
import zipfile
from pathlib import Path

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from summarizers.text.files import read_article

CASES = Path(__file__).parent / "cases" / "files"
WALL = "The harbour wall was rebuilt in the spring, after three floods."


@pytest.fixture
def document():
    return docx.Document()


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def read(content):
    return read_article(io.BytesIO(content), "a.docx").text.split("\n\n")


def blocks(document):
    return read(saved(document))


def xml(name, inside="", attributes=""):
    return parse_xml(f"<{name} {nsdecls('w', 'm')} {attributes}>{inside}</{name}>")


def math(inside):
    """Office Math, from tags without their prefix and bare text."""
    with_runs = re.sub(r"(?<![^>])([^<>]+)", r"<r><t>\1</t></r>", inside)
    return xml("m:oMath", re.sub(r"<(/?)", r"<\1m:", with_runs))


def table(document, rows):
    for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def test_the_title_comes_first_and_headings_keep_their_levels(document):
    for text, style in [
        ("Spring", "Subtitle"),
        ("Harbour\nreport", "Title"),
        ("The wall", "Heading 1"),
        ("Costs", "Heading 2"),
        ("Annex", "Title"),
    ]:
        document.add_paragraph(text, style)
    assert blocks(document) == ["# Harbour report", "Spring", "## The wall", "### Costs", "## Annex"]


def test_a_lone_first_heading_is_the_title(document):
    document.add_heading("Harbour report", 1)
    document.add_heading("Costs", 2)
    assert blocks(document) == ["# Harbour report", "## Costs"]
    document.add_heading("Ferry report", 1)
    assert blocks(document) == ["## Harbour report", "### Costs", "## Ferry report"]


def test_outline_levels_make_headings_of_short_paragraphs(document):
    document.styles.add_style("Clause", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Heading 2"]
    for text, level in [("Body", 9), ("The wall", 0)]:
        document.add_paragraph(text)._p.get_or_add_pPr().append(xml("w:outlineLvl", attributes=f'w:val="{level}"'))
    document.add_paragraph("Costs", "Clause")
    document.add_paragraph(long := " ".join([WALL] * 3), "Clause")
    assert blocks(document) == ["Body", "## The wall", "### Costs", long]


def test_a_standfirst_in_a_headings_style_is_a_paragraph(document):
    standfirst = "The harbour board has promised a second daily ferry to Orsk, but nobody knows who will pay for it."
    document.add_heading(standfirst, 2)
    document.add_heading("Fares will rise.", 2)
    assert blocks(document) == [standfirst, "### Fares will rise."]


def test_contents_lines_get_their_leaders(document):
    document.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH)
    document.add_paragraph("1\tThe wall\t3", "toc 1")
    assert blocks(document) == ["1 The wall . . . . . 3"]


def test_a_table_of_data_is_rows_and_one_for_layout_is_paragraphs(document):
    table(document, [["Boat", "Seats"], ["Tern\nand Gull", "120"], ["", ""]])
    table(document, [["Finding", WALL]])
    assert blocks(document) == ["| Boat | Seats |\n| Tern and Gull | 120 |", "Finding", WALL]


def test_a_text_box_is_read_once(document):
    box = "<w:txbxContent><w:p><w:r><w:t>Fares are frozen.</w:t></w:r></w:p></w:txbxContent>"
    namespace = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    document.add_paragraph(WALL).add_run()._r.append(xml("mc:AlternateContent", both, namespace))
    assert blocks(document) == [WALL, "Fares are frozen."]


def test_a_hidden_note_is_not_read():
    title, lead, *rest = read((CASES / "hidden-text.docx").read_bytes())
    assert title == "# Harlow Bay approves $48.5 million sea wall"
    assert lead.endswith("from flooding.")
    assert "$90 million" not in " ".join(rest)


def test_text_hidden_by_a_style_is_not_read_unless_it_is_shown_again(document):
    styles = document.styles
    styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    styles.add_style("Note", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    styles.add_style("Small note", WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Note"]
    document.add_paragraph(WALL).add_run(" Ask the mayor.", "Aside")
    document.add_paragraph("Check this. ", "Small note").add_run("Fares are frozen.").font.hidden = False
    assert blocks(document) == [WALL, "Fares are frozen."]


def test_styles_that_are_based_on_each_other(document):
    first, second = (document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH) for name in ("One", "Two"))
    first.base_style, second.base_style = second, first
    document.add_paragraph(WALL, "One")
    assert blocks(document) == [WALL]


def test_raised_numbers_are_marks_or_exponents(document):
    paragraph = document.add_paragraph()
    for text, mark in [("It guards 10", "6"), (" m", "2"), (" of marsh.", "3,4")]:
        paragraph.add_run(text)
        paragraph.add_run(mark).font.superscript = True
    assert blocks(document) == ["It guards 10⁶ m² of marsh.[3][4]"]


@pytest.mark.parametrize(
    ("equation", "written"),
    [
        ("A=π<sSup><sSupPr/><e>r</e><sup>2</sup></sSup>", "A=πr²"),
        ("<sSub><e>h</e><sub>0</sub></sSub><d><e>t+1</e></d>", "h₀(t+1)"),
        ("<f><num>a+b</num><den>2</den></f>c", "((a+b)/2)c"),
        ("<rad><deg/><e>gh</e></rad>", "√(gh)"),
        ("<rad><deg>3</deg><e>v</e></rad>", "[formula]"),
        ("<sSup><e>e</e><sup>kt</sup></sSup>", "[formula]"),
        ("y=<nary><sub>i</sub><sup>n</sup><e>x</e></nary>", "[formula]"),
    ],
)
def test_an_equation_keeps_its_text_or_leaves_a_mark(document, equation, written):
    paragraph = document.add_paragraph("It holds because of ")
    paragraph._p.append(math(equation))
    paragraph.add_run(".")
    assert blocks(document) == [f"It holds because of {written}."]


def test_a_displayed_formula_is_a_mark_in_its_sentence(document):
    document.add_paragraph("The depth is")
    display = xml("m:oMathPara")
    display.append(math("<nary><e>h</e></nary>"))
    document.add_paragraph()._p.append(display)
    document.add_paragraph("where the tide is known.")
    assert blocks(document) == ["The depth is [formula] where the tide is known."]


def test_an_equation_editor_object_leaves_a_mark(document):
    embedded = '<o:OLEObject xmlns:o="urn:schemas-microsoft-com:office:office" ProgID="Equation.3"/>'
    document.add_paragraph("The depth is ").add_run()._r.append(xml("w:object", embedded))
    assert blocks(document) == ["The depth is [formula]"]


def test_strict_open_xml(document):
    document.add_heading("Harbour report", 0)
    document.add_paragraph(WALL)
    usual = rb"http://schemas.openxmlformats.org/(officeDocument|wordprocessingml)/2006/"
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(document))) as archive, zipfile.ZipFile(stream, "w") as strict:
        for name in archive.namelist():
            strict.writestr(name, re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", archive.read(name)))
    assert read(stream.getvalue()) == ["# Harbour report", WALL]
