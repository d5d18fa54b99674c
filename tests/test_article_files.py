"""Articles from files, made here as their programs make them."""

import io
import textwrap
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pdf_files import pdf
from PIL import Image

from summarizers import InputError
from summarizers.text.document import Document
from summarizers.text.files import MAX_UPLOAD_BYTES, read_article
from summarizers.text.formats.hyphens import join_lines

OLE = bytes.fromhex("d0cf11e0a1b11ae1")
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"


def read(content, name):
    return read_article(io.BytesIO(content), name).text


def split(text):
    return [sentence.line for sentence in Document.from_text(text).sentences]


def paragraphs(text):
    return filter(None, text.splitlines())


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def journal(text, rows=9, **options):
    """Two columns, under a running head and over a footnote and a page number."""
    lines = [
        (12 * (index == 0), line)
        for paragraph in paragraphs(text)
        for index, line in enumerate(textwrap.wrap(paragraph, 48))
    ]
    pages = []
    for number, start in enumerate(range(0, len(lines), 2 * rows), 1):
        body = [
            (50 + indent + 280 * (row // rows), 700 - 12 * (row % rows), 10, line)
            for row, (indent, line) in enumerate(lines[start : start + 2 * rows])
        ]
        head = (50, 760, 10, f"Proceedings of the harbour society, volume {number + 40}, spring number")
        note = [(50, 90, 8, "The figures are the council's own.")] * (number == 1)
        pages.append([head, *body, *note, (300, 40, 10, f"Page {number} of 9")])
    return pdf(pages, **options)


def word_file(text):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "A running head"
    for paragraph in paragraphs(text):
        document.add_paragraph(paragraph)
    return saved(document)


def scan():
    stream = io.BytesIO()
    Image.new("L", (60, 80)).save(stream, "PDF")
    return stream.getvalue()


def zipped(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("A.DOCX", word_file),
    ],
)
def test_each_kind_of_file_gives_the_articles_sentences(name, make, news):
    assert split(read(make(news), name)) == split(news)


@pytest.mark.parametrize("options", [{"rows": 5}, {"rows": 7}, {"rows": 9}, {"rows": 12}, {"turned": True}])
def test_columns_pages_heads_and_footnotes_split_no_sentence(news, options):
    text, note = read(journal(news, **options), "a.pdf"), "[^0]: The figures are the council's own."
    assert note in text
    assert split(text.replace(note, "")) == split(news)


def test_a_head_on_only_one_page_splits_no_sentence():
    first = [
        (50, 112, 10, "The harbour wall was rebuilt in the spring, and the"),
        (50, 100, 10, "council has asked that the old ferry should wait for"),
    ]
    second = [(50, 760, 10, "Harbour report"), (50, 700, 10, "the tide before it sails.")]
    assert read(pdf([first, second]), "a.pdf").endswith("should wait for the tide before it sails.\n\nHarbour report")


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["the coun-", "cil met"], "the council met"),
        (["a well-", "known ferry"], "a well-known ferry"),
        (["it sails with-", "out us"], "it sails without us"),
        (["the cata-", "maran left"], "the catamaran left"),
        (["a co-", "operative, a co-operative"], "a co-operative, a co-operative"),
        (["a 12-", "month anti-", "Orsk plan"], "a 12-month anti-Orsk plan"),
        (["pre-", "and post-war"], "pre- and post-war"),
        (["a thous-", "and boats"], "a thousand boats"),
        (["late -", "very late—", "again"], "late - very late—again"),
        (["渡轮今天", "停航。"], "渡轮今天停航。"),
    ],
)
def test_hyphens_at_the_ends_of_lines(lines, joined):
    assert join_lines([lines]) == [joined]


def test_a_scanned_page_among_others_gets_a_notice(sumlens, tmp_path):
    document = pypdfium2.PdfDocument(pdf([[(50, 700, 10, "The ferry sails at noon.")]]))
    document.import_pages(pypdfium2.PdfDocument(scan()))
    (tmp_path / "a.pdf").write_bytes(saved(document))
    document.close()
    status, out, err = sumlens("summarize", tmp_path / "a.pdf", "-m", "lead")
    assert (status, out) == (0, "The ferry sails at noon.\n")
    assert "1 of its 2 pages" in err


def test_threads_can_read_pdfs_at_once(news):
    files = [journal(news.replace("the", word)) for word in ("one", "two", "six", "ten")] * 3
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(read, files, ["a.pdf"] * 12)) == [read(file, "a.pdf") for file in files]


def test_word_tables_lists_and_tracked_changes():
    document = docx.Document()
    paragraph = document.add_paragraph("The ferry sails at ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>dawn.</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>noon.</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = "Fares are frozen."
    document.add_paragraph("Bring a coat", "List Bullet")
    assert read(saved(document), "a.docx") == "The ferry sails at noon.\n\nFares are frozen.\n\n• Bring a coat"


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", scan, "scan"),
        ("locked.pdf", lambda: pdf([[(50, 700, 10, "Secret.")]], LOCK), "locked with a password"),
        ("cut.pdf", lambda: journal("Rain fell.")[:90], "damaged"),
        ("empty.pdf", bytes, "damaged"),
        ("thick.pdf", lambda: pdf([[]] * 2001), "limit of 2,000 pages"),
        ("long.pdf", lambda: pdf([[(9, 9 + y, 1, "word " * 200) for y in range(101)]] * 10), "1,000,000 characters"),
        ("heavy.pdf", lambda: bytes(MAX_UPLOAD_BYTES + 1), "limit of 50 MB"),
        ("locked.docx", lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("renamed.docx", lambda: OLE, "old .doc format"),
        ("cut.docx", lambda: word_file("Rain fell.")[:9000], "damaged"),
        ("other.docx", lambda: zipped("mimetype", "text"), "not a Word file"),
        ("blank.docx", lambda: word_file(""), "no text"),
        ("packed.docx", lambda: zipped("a", bytes(MAX_UPLOAD_BYTES + 1)), "once unzipped, is past the limit of 50 MB"),
        ("long.docx", lambda: word_file("word " * 200_001), "1,000,000 characters"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(name, make, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(make(), name)
