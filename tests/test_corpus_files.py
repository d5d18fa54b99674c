import csv
import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizers import InputError
from summarizers.corpora import corpus
from summarizers.corpora.corpus import ColumnError, Columns, read_corpus, read_upload

CASES = Path(__file__).parent / "cases" / "files"
HEADER = ["id", "domain", "article", "summary"]
TABLE = [
    ["a", "News", '"We ran," said Zoë; the dam broke.\n\nRoads shut.', "A dam broke.\nRoads shut."],
    ["b", "News", "Prices rose 3.5%, again.", "Prices rose."],
]
ROWS = [dict(zip(HEADER, cells, strict=True)) for cells in TABLE]
CLEAN = [(id_, text, (summary,), domain) for id_, domain, text, summary in TABLE]


def delimited(table, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, **{"delimiter": separator, "lineterminator": "\n"} | options).writerows(table)
    return text.getvalue().encode()


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, table in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for cells in table:
            sheet.append(cells)
    book.save(file)
    return file.getvalue()


def parquet(rows, **options):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file, **options)
    return file.getvalue()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def fields(articles):
    return [(article.id, article.text, article.references, article.domain) for article in articles]


CSV = delimited([HEADER, *TABLE])
FORMS = {
    "plain.csv": CSV,
    "tabs.tsv": delimited([HEADER, *TABLE], "\t"),
    "semicolons.csv": delimited([HEADER, *TABLE], ";"),
    "bom-crlf.CSV": b"\xef\xbb\xbf" + CSV.replace(b"\n", b"\r\n"),
    "ansi.csv": CSV.decode().encode("cp1252"),
    "big-endian.tsv.gz": gzip.compress(("\ufeff" + delimited([HEADER, *TABLE], "\t").decode()).encode("utf-16-be")),
    "lines.txt": lines(ROWS),
    "powershell.txt": json.dumps(ROWS, indent=2).encode("utf-16"),
    "cr.csv": CSV.replace(b"\n", b"\r"),
    "title.csv": b"sep=;\nFloods, droughts, and fires, 2024\n;;;\n" + delimited([HEADER, *TABLE], ";"),
    "title-like-a-column.csv": b"Summary\n" + CSV,
    "empty-rows.csv": delimited([[], HEADER, TABLE[0], [""] * 4, [" "], TABLE[1], []]),
    "other-names.csv": delimited([["ID ", " Domain", "TEXT", "Highlights"], *TABLE]),
    "trailing-separator.csv": delimited([[*cells, ""] for cells in [HEADER, *TABLE]]),
    "trailing-space.csv": delimited([HEADER, *TABLE], quoting=csv.QUOTE_ALL, lineterminator=" \n"),
    "decomposed.csv": CSV.replace("ë".encode(), "e\u0308".encode()),
    "domain-spelling.csv": CSV.replace(b"b,News", b"b, NEWS."),
    "zipped.csv.gz": gzip.compress(CSV),
    "unzipped-by-a-browser.csv.gz": CSV,
    "plain.jsonl": b"\xef\xbb\xbf" + lines(ROWS).replace(b"\n", b"\r\n\r\n"),
    "zipped.dataset": gzip.compress(lines(ROWS)),
    "lines.json": lines(ROWS),
    "array.json": json.dumps(ROWS).encode(),
    "indented.jsonl": json.dumps(ROWS, indent=2).encode(),
    "objects.json": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}).encode(),
    "pandas.json": json.dumps({key: dict(enumerate(row[key] for row in ROWS)) for key in HEADER}).encode(),
    "plain.parquet": parquet([row | {"picture": b"\xff"} for row in ROWS]),
    "plain.xlsx": workbook([HEADER, *TABLE]),
    "notes-first.xlsx": workbook([["Read me"]], [["Floods"], [], *([None, *cells] for cells in [HEADER, *TABLE])]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_clean_result(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name])
    upload = read_upload(FORMS[name], name)
    assert (fields(upload.articles), upload.unusable) == (CLEAN, [])
    assert fields(read_corpus(tmp_path / name)) == CLEAN


@pytest.mark.parametrize("name", ["excel-ansi.csv", "excel-tab-delimited.txt", "excel-unicode-text.txt"])
def test_what_excel_saves_gives_the_clean_result(name):
    clean = fields(read_corpus(CASES / "clean.csv"))
    assert [id_ for id_, *_ in clean] == ["a0", "a1", "a2", "a3"]
    assert fields(read_corpus(CASES / name)) == fields(read_upload((CASES / name).read_bytes(), name).articles) == clean


def test_a_pandas_index_does_not_hide_the_header():
    with pytest.raises(ColumnError, match='it has "content", "tldr"') as raised:
        list(read_corpus(CASES / "pandas-index.csv"))
    assert raised.value.found == ["content", "tldr"]
    found = read_corpus(CASES / "pandas-index.csv", columns=Columns("content", "tldr"))
    clean = read_corpus(CASES / "clean.csv")
    assert [(one.text, one.references) for one in found] == [(one.text, one.references) for one in clean]


@given(
    st.lists(st.text(",;\t|\"\n' #x", max_size=12).map("a{}z".format), min_size=1, max_size=4), st.sampled_from(",;\t|")
)
def test_any_text_survives_a_csv_file(texts, separator):
    content = delimited([["text", "abstract"], *([text, text] for text in texts)], separator)
    assert [article.text for article in read_upload(content, "a.csv").articles] == texts


def test_a_very_long_cell():
    text = "Rain fell, again. " * 50_000
    assert read_upload(delimited([["article", "summary"], [text, "Rain."]]), "a.csv").articles[0].text == text


def test_tsv_without_quoting_keeps_its_quotation_marks():
    texts = ['"Run," she said.', '"Never closed.', "Plain.", 'A 12" pipe.']
    content = "text\tsummary\n" + "".join(f"{text}\tx\n" for text in texts)
    assert [article.text for article in read_upload(content.encode(), "a.tsv").articles] == texts


def test_excel_escapes_and_numeric_ids():
    (article,) = read_upload(workbook([HEADER, [7.0, None, "One._x000D_\nTwo.", "One."]]), "a.xlsx").articles
    assert (article.id, article.text, article.domain) == (7, "One.\r\nTwo.", None)


GOOD = b'{"article": "Rain fell.", "summary": "Rain."}\n'


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"{oops", "not JSON"),
        (b"[1]", "found a list"),
        (b'{"body": "x"}', 'no "article"'),
        (b'{"article": 3, "summary": "x"}', "not text"),
        (b'{"article": "...", "summary": "x"}', "no words"),
        (b'{"article": NaN, "summary": "x"}', "is empty"),
        (b'{"article": "x"}', 'no "summary"'),
        (b'{"article": "x", "summary": ["y", "z"]}', "is a list"),
        (b'{"article": "x", "references": "y"}', "list of texts"),
        pytest.param(b'{"summary": "x", "article": "' + b"x" * 1_000_001 + b'"}', "the limit is", id="too long"),
    ],
)
def test_a_bad_row_is_listed_or_else_raised(tmp_path, row, cause):
    path, unusable = tmp_path / "a.jsonl", []
    path.write_bytes(GOOD + b"\n" + row + b"\n" + GOOD)
    assert [article.id for article in read_corpus(path, unusable=unusable)] == [1, 3]
    with pytest.raises(InputError, match=f"line 3: .*{cause}") as raised:
        list(read_corpus(path))
    assert unusable == [str(raised.value)]


@pytest.mark.parametrize(
    ("name", "content", "listed"),
    [
        ("a.csv", b'text,summary\n"Two\nlines.",x\nRain, then sun.,x\n', "row 3: the header has 2 cells and this row"),
        ("a.csv", b"text,summary\nHalf a\nRain.,x\n", "row 2: the header has 2 cells and this row has 1"),
        ("a.csv", b'text,summary\n"Say "no" now",x\nRain.,x\n', "row 2: a quote inside"),
        ("a.csv", b"text,summary\n#NAME?,x\nRain.,x\n", 'row 2: "text" is #NAME?'),
        ("a.csv", b"text,summary\nRain.,x\ntext,summary\n", "row 3: it repeats the header"),
        ("a.csv", b"Sun.,x\ntext,summary\nRain.,x\n", "row 1: it is above the header"),
        ("a.csv", b'id,text,summary\na,"Two\nlines.",x\n\nb7,Sun.,\n', 'row 4, id "b7": "summary" is empty'),
        ("a.csv", b"sep=;\nid;text;summary\na;Rain.;x\nb;Sun.\n", 'row 3, id "b": the header has 3'),
        ("a.csv", b"text,id,summary\nRain.,a,x\nSun, at last.,b,x\n", "row 3: the header has 3"),
        ("a.jsonl", GOOD + b'{"id": 9, "article": ""}', 'line 2, id "9": no "summary"'),
        ("a.txt", b"oops\n" + GOOD, "line 1: not JSON"),
        ("a.json", b'[\n{"text": "Rain.", "summary": "x"},\n\nnull\n]', "line 4 (item 2): expected a JSON object"),
        ("a.parquet", parquet([ROWS[0], ROWS[1] | {"summary": None}]), 'row 2, id "b": "summary" is empty'),
        ("a.xlsx", workbook([HEADER, TABLE[0], ["b", "", "x" * 32_767, "x"]]), 'row 3, id "b": "article" was cut'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_of_a_table_is_listed(name, content, listed):
    upload = read_upload(content, name)
    assert (len(upload.articles), len(upload.unusable)) == (1, 1)
    assert upload.unusable[0].startswith(f"{name}, {listed}")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "has no articles"),
        ("a.csv", b"text,summary\n", "has no articles"),
        ("a.csv", b"text,summary\nRain.,\nSun.,\n", "no usable row, of 2"),
        (
            "a.csv",
            b'text,summary\n"A\nb.",x\n"Rain.,x\nSun.,x\n',
            r"row 3 \(line 4 of the file\): a quoted cell is not",
        ),
        ("a.csv", CSV + b"c,News,The caf\xe9 shut.,x\n", "mixes them; save it as UTF-8"),
        ("a.csv", CSV + bytes(500), "full of NUL"),
        ("a.csv", b"The dam broke on Monday after a week of rain.,A dam broke.\nSun.,x\n", "row 1: there is no header"),
        ("a.txt", b"The dam broke on Monday after a week of rain.", "row 1: there is no header"),
        ("a.xlsx", workbook([["The dam broke on Monday after a week of rain.", "x"]]), "row 1: there is no header"),
        ("a.json", json.dumps(ROWS).encode()[:-9], "cut short"),
        ("a.json", b'[\n{"text": oops}]', "line 2: not JSON"),
        ("a.json", json.dumps({"train": ROWS, "test": ROWS}).encode(), "several lists"),
        ("a.jsonl.gz", gzip.compress(lines(ROWS))[:-9], "Cannot read"),
        ("a.jsonl.gz", gzip.compress(gzip.compress(lines(ROWS))), "gzipped twice"),
        ("a.parquet", FORMS["plain.parquet"][:-9], "damaged"),
        ("a.xlsx", CSV, "damaged"),
        ("a.xlsx", workbook([HEADER, *TABLE], [HEADER, *TABLE]), "several sheets"),
        ("a.xls", b"\xd0\xcf", "not .xls"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_an_error(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_upload(content, name)


@pytest.mark.parametrize(
    ("content", "cause", "found"),
    [
        (b"Report\nBody;Gist\nRain, then sun.;x\n", 'no "article"', ["Body", "Gist"]),
        (b"Floods, 2024\nNo,Body,Gist\n1,Rain.,x\n", 'no "article"', ["No", "Body", "Gist"]),
        (b"Body,Kind\nRain.,article\nSun.,blog\n", 'no "article"', ["Body", "Kind"]),
        (b"Article,Text,Gist\n1,Rain.,x\n", '"Article" and "Text" could each be', ["Article", "Text", "Gist"]),
        (b"text,abstract,summary\nRain.,x,y\n", "could each be the summary", ["text", "abstract", "summary"]),
    ],
)
def test_a_column_that_is_missing_or_in_doubt_can_be_named(content, cause, found):
    with pytest.raises(ColumnError, match=cause) as raised:
        read_upload(content, "a.csv")
    assert raised.value.found == found
    named = Columns("body" if "Body" in found else "text", found[-1])
    assert read_upload(content, "a.csv", named).articles[0].text.startswith("Rain")


def test_a_named_column_is_not_taken_for_another():
    content = b"abstract,summary\nRain fell.,Rain.\n"
    assert fields(read_upload(content, "a.csv", Columns("abstract")).articles) == [(1, "Rain fell.", ("Rain.",), None)]


@pytest.mark.parametrize(
    ("row", "references"),
    [
        ({"article": "Rain.", "text": "x", "summary": "a", "abstract": "b"}, ("a",)),
        ({"Article": "Rain.", "SUMMARY": "a", "references": ["b", "c"]}, ("b", "c")),
        ({"text": "Rain.", "abstract": "a", "references": ["A cited paper."]}, ("a",)),
    ],
)
def test_json_lines_prefers_our_own_names(row, references):
    assert fields(read_upload(lines([row]), "a.jsonl").articles) == [(1, "Rain.", references, None)]


def test_a_file_is_read_as_it_is_needed(tmp_path):
    for name, content in {"a.jsonl": lines(ROWS * 8000), "a.csv": delimited([HEADER, *TABLE * 8000])}.items():
        (tmp_path / name).write_bytes(content + b"\xff")
        assert next(read_corpus(tmp_path / name)).id == "a"
        with pytest.raises(InputError, match=r"line \d+: the encoding changes here"):
            list(read_corpus(tmp_path / name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(2))
def test_a_long_files_encoding_is_told_from_whole_characters(encoding, shift):
    text = "a" * shift + "🎉" * 300_000
    assert read_upload(f"text,summary\nb{text},x\n".encode(encoding), "a.csv").articles[0].text == f"b{text}"


def test_the_upload_limit_holds_once_unzipped(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_UPLOAD_BYTES", 2**20)
    text, padded = "Rain fell. " * 1000, io.BytesIO(FORMS["plain.xlsx"])
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2**20)
    repeated = [{"text": text, "summary": "x"}] * 100
    files = {
        "a.jsonl": lines(repeated),
        "a.jsonl.gz": gzip.compress(lines(repeated)),
        "a.xlsx": padded.getvalue(),
        "dictionary.parquet": parquet(repeated),
        "compressed.parquet": parquet([{"text": "Rain.", "summary": "x", "other": text * 100}]),
    }
    for name, content in files.items():
        with pytest.raises(InputError, match="past the limit of 1 MB"):
            read_upload(content, name)


def test_the_limit_on_rows(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_UPLOAD_ROWS", 2)
    assert len(read_upload(GOOD * 2, "a.jsonl").articles) == 2
    with pytest.raises(InputError, match="limit of 2 rows"):
        read_upload(GOOD * 3, "a.jsonl")
