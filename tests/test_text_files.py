"""Articles from plain text, and what all readers share."""

import io
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from summarizers import InputError
from summarizers.text.document import Document
from summarizers.text.files import MAX_UPLOAD_BYTES, SUFFIXES, read_article

CASES = Path(__file__).parent / "cases" / "files"


def read(content, name):
    return read_article(io.BytesIO(content), name).text


def split(text):
    return [sentence.line for sentence in Document.from_text(text).sentences]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.txt", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.md", str.encode),
        ("a.txt", lambda text: ("\ufeff" + text).encode("utf-16-be")),
    ],
)
def test_each_kind_of_file_gives_the_articles_sentences(name, make, news):
    assert split(read(make(news), name)) == split(news)


@pytest.mark.parametrize("name", ["clean.txt", "notepad-ansi.txt", "notepad-utf16.txt"])
def test_what_notepad_saves_gives_the_clean_text(name):
    assert read((CASES / name).read_bytes(), name).splitlines() == (CASES / "clean.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    "text", ["Café", "x² ≤ α → β │──┤", "é" * 100, "# coding: cp1252 café", "渡轮今天停航。", "a\0bcdefghijk"]
)
def test_utf8_is_never_taken_for_another_encoding(text):
    assert read(text.encode(), "a.txt") == text


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_subtitles_are_offered_and_read_as_they_are(name):
    text = "1\r\n00:00:01,000 --> 00:00:03,000\r\nThe café has shut.\r\n"
    assert name.endswith(SUFFIXES)
    assert read(text.encode("cp1252"), name) == text


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("long.txt", lambda: b"a" * 1_000_001, "1,000,000 characters"),
        ("blank.md", lambda: b" \n", "empty"),
        ("utf16-no-mark.txt", (CASES / "utf16-no-mark.txt").read_bytes, "UTF-16 without a byte-order mark"),
        ("crashed.txt", lambda: b"Rain fell." + bytes(4000), "full of NUL"),
        ("russian.txt", lambda: "Паром сегодня не ходит.".encode("cp1251"), "save it as UTF-8"),
        ("mixed.txt", lambda: "Renée has shut the shop for good. ".encode() + b"It cost \xa35.", "mixes them"),
        ("outlook.msg", bytes, "can't be read"),
        ("letter.rtf", lambda: rb"{\rtf1 Rain fell.}", "save it as .docx"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(name, make, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(make(), name)


def test_the_apps_upload_limit_is_the_librarys():
    config = tomllib.loads((Path(__file__).parents[1] / ".streamlit" / "config.toml").read_text())
    assert config["server"]["maxUploadSize"] << 20 == MAX_UPLOAD_BYTES


def test_readers_are_imported_only_when_needed_and_say_nothing():
    code = """import sys, summarizers.text.files
print({"docx", "py3langid", "pypdfium2", "trafilatura"} & set(sys.modules))
import summarizers.text.formats.web"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True, stderr=subprocess.STDOUT) == "set()\n"
