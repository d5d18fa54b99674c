"""Articles from saved web pages."""

import io
import textwrap

import pytest

from summarizers import InputError
from summarizers.text.document import Document
from summarizers.text.files import read_article


def read(content, name):
    return read_article(io.BytesIO(content), name).text


def split(text):
    return [sentence.line for sentence in Document.from_text(text).sentences]


def web_page(text, encoding="utf-8"):
    body = "".join(
        f"<p>{textwrap.fill(paragraph, break_on_hyphens=False)}</p>" for paragraph in filter(None, text.splitlines())
    )
    return (
        f'<!doctype html><html><head><meta charset="{encoding}"><script>track("Me. Now.")</script></head><body>'
        f'<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><article>{body}</article>'
        '<div id="comments"><p>First! What a waste of money this all is.</p></div><footer>About</footer></body></html>'
    ).encode(encoding)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.html", web_page),
        ("a.htm", lambda text: web_page(text, "windows-1252")),
        ("fragment.html", lambda text: f"<p>{text}</p>".replace("\n", "<br>").encode()),
    ],
)
def test_each_kind_of_file_gives_the_articles_sentences(name, make, news):
    assert split(read(make(news), name)) == split(news)


def test_line_breaks_in_a_pages_source_are_spaces():
    page = b"<html><body><article><p>The ferry sails\nat\n<b>noon</b> from\nOrsk.<br>Fares are frozen.</p></article>"
    assert read(page, "a.html") == "The ferry sails at noon from Orsk.\n\nFares are frozen."


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("app.html", lambda: b"<html><body><script>draw()</script></body></html>", "no article text"),
        ("empty.html", bytes, "damaged"),
        ("long.html", lambda: b"<html><p>" + b"word " * 200_001, "1,000,000 characters"),
        ("busy.html", lambda: b"<html>" + b"<p>a</p>" * 50_000, "50,000 HTML elements"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(name, make, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(make(), name)
