"""Articles from plain text, and what all readers share."""

import io
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from summarizers import InputError
from summarizers.text.document import Document
from summarizers.text.files import MAX_UPLOAD_BYTES, read_article


def read(content, name):
    return read_article(io.BytesIO(content), name).text


def split(text):
    return [sentence.line for sentence in Document.from_text(text).sentences]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.txt", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.md", str.encode),
    ],
)
def test_each_kind_of_file_gives_the_articles_sentences(name, make, news):
    assert split(read(make(news), name)) == split(news)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("long.txt", lambda: b"a" * 1_000_001, "1,000,000 characters"),
        ("blank.md", lambda: b" \n", "empty"),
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
