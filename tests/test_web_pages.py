"""Articles from saved web pages."""

import io
import textwrap
from pathlib import Path

import pytest

from summarizers import InputError
from summarizers.text.document import Document
from summarizers.text.files import read_article

OPENING = "The ferry to Orsk will sail twice a day from May, the harbour board said on Monday after a long meeting."
CLOSING = "Fares will stay as they are until the new pier is finished, which the board expects to take two more years."


def read(content, name):
    return read_article(io.BytesIO(content), name).text


def split(text):
    return [sentence.line for sentence in Document.from_text(text).sentences]


def page(body, head=""):
    return f"<html><head>{head}</head><body><nav><a href='/'>Home</a></nav>{body}</body></html>".encode()


def between(html):
    """The blocks that this HTML gives between two paragraphs of an article."""
    first, *blocks, last = read(page(f"<article><p>{OPENING}</p>{html}<p>{CLOSING}</p></article>"), "a.html").split(
        "\n\n"
    )
    assert (first, last) == (OPENING, CLOSING)
    return blocks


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


def test_dates_and_links_stay_in_their_sentences():
    content = (Path(__file__).parent / "cases" / "files" / "time-tags.html").read_bytes()
    text, notices = read_article(io.BytesIO(content), "a.html")
    assert text.startswith("# Harlow Bay approves $48.5 million sea wall\n\nThe city council of Harlow Bay voted")
    assert "The worst storm, in January 2023, caused" in text
    assert "the plan “a gift to waterfront developers”." in text
    assert text.endswith("scheduled for Nov. 14 at the Harlow Bay library.")
    assert notices == ()


@pytest.mark.parametrize(
    ("head", "top", "title"),
    [
        ("<title>Two ferries | Gazette</title>", "<h1>Gazette</h1><h1>Two ferries</h1>", "Two ferries"),
        ("<title>Two ferries</title>", "<h1>The Orsk Harbour Blog</h1><h2>Two ferries</h2>", "Two ferries"),
        ("<title>Timetable news</title>", "<header><h1>Two boats a<br>day</h1></header>", "Two boats a day"),
        ("<title>Home</title><meta property='og:title' content='Two ferries'>", "<h1>Gazette</h1>", "Two ferries"),
        ("", "<h1>Ferries</h1>", "Ferries"),
    ],
)  # fmt: skip
def test_the_headline_is_the_title(head, top, title):
    content = page(f"{top}<article><p>{OPENING}</p><p>{CLOSING}</p></article>", head)
    assert read(content, "a.html") == f"# {title}\n\n{OPENING}\n\n{CLOSING}"


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        ("<h2>Fares<a href='#fares'>¶</a></h2><h3><a href='/x'>Children</a></h3>", ["## Fares", "### Children"]),
        ("<h2>Share this</h2><h2>Fares</h2>", ["## Fares"]),
        ("<ul><li>Coats<li><p>Hats</p></ul><ol start=3><li>Board</li></ol>", ["• Coats", "• Hats", "3. Board"]),
        (
            "<table><caption>Table 1: Fares</caption><tr><th>Who<th>Fare<tr><td><p>Child</p><td>£2</table>",
            ["Table 1: Fares", "| Who | Fare |", "| Child | £2 |"],
        ),
        (f"<table><tr><td>Left<td>{OPENING} {CLOSING}</table>", ["Left", f"{OPENING} {CLOSING}"]),
        ("<pre><code>if late:\n    wait()</code></pre>", ["```\nif late:\n    wait()\n```"]),
        ("<p>Its area is:</p><div>$$\\sqrt a$$</div><p>in acres.</p>", ["Its area is: [formula] in acres."]),
        (f"<a href='/next'><div><p>{CLOSING}</p></div></a>", []),
        (f"<figure><img src='a.png'><figcaption>{CLOSING}</figcaption></figure>", []),
        (f"<div style='display:none'>{CLOSING}</div>", []),
    ],
)  # fmt: skip
def test_structure_is_written_as_markdown(html, blocks):
    assert between(html) == blocks


SQUARE = "<math><msup><mi>x</mi><mn>2</mn></msup><mo>=</mo><mn>4</mn></math>"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (SQUARE, "x² = 4"),
        ("<math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>", "[formula]"),
        (f"<span class=katex><span>{SQUARE}</span><span aria-hidden=true><span>x</span>2=4</span></span>", "x² = 4"),
        (f"<span class=mwe-math-element><span hidden>{SQUARE}</span><img class=math alt='x^2=4'></span>", "x² = 4"),
        (f"<mjx-container><mjx-math/><mjx-assistive-mml>{SQUARE}</mjx-assistive-mml></mjx-container>", "x² = 4"),
        ("<mjx-container><svg></svg></mjx-container>", "[formula]"),
        (
            "<span class=MathJax_Preview>n</span>"
            "<span class=MathJax><span>n</span></span><script type=math/tex>n</script>",
            "n",
        ),
        (r"<img class=latex alt='\alpha \le 1'>", "α ≤ 1"),
        (r"<img alt='\sqrt{2}'>", "[formula]"),
        (r"\(a_{i} > 0\) and $b^{-1}$", "a_i > 0 and b⁻¹"),
        (r"$$\frac{a}{b}$$", "[formula]"),
        (r"\begin{align}a &= b\end{align}", "[formula]"),
        ("$$ or $$$", "$$ or $$$"),
        ("$5 or $6, US$7-$8", "$5 or $6, US$7-$8"),
        (r"<code>$HOME/$ \(a\)</code>", r"$HOME/$ \(a\)"),
        ("10<sup>6</sup> m<sup>2</sup> on the 1<sup>st</sup>", "10⁶ m² on the 1st"),
        ("tides,<sup>2</sup> fog<sup><a href='#r3'>3</a>,<a href='#r4'>4</a></sup>", "tides,[2] fog[3][4]"),
        ("<span class=author>Ann</span><span class=sr-only>(opens a tab)</span><i></i>", "Ann"),
        ("Ann<span><a href=/1>News</a> <a href=/2>More</a> <a href=/3>Older</a></span>", "Ann"),
        ("<span><a href=/1>Ann</a> <a href=/2>Lee</a></span>", "Ann Lee"),
    ],
)  # fmt: skip
def test_what_stands_inside_a_sentence(html, text):
    found = between(f"<p>The board says that it is true because of {html} and the weather.</p>")
    assert found == [f"The board says that it is true because of {text} and the weather."]


def test_a_formula_that_is_left_out_gets_a_notice():
    (notice,) = read_article(io.BytesIO(page(rf"<p>{OPENING} It is \(\sqrt 2\).</p>")), "a.html").notices
    assert notice.startswith("1 of the formulas in a.html")


def test_footnotes_and_their_marks():
    notes = "<ol><li id=fn1><p>In summer only. <a href='#ref1'>↩</a></p><p>Ask at the pier.</p></li></ol>"
    found = between(f"<p>It sails at noon.<sup id=ref1><a href='#fn1'>1</a></sup> Bring a coat.</p>{notes}")
    assert found == ["It sails at noon.[1] Bring a coat.", "[^1]: In summer only. Ask at the pier."]


def test_text_that_is_in_no_paragraph_keeps_its_opening():
    body = f"<div class=article><div class=content>{OPENING}<br><br><center>Pier</center><br>{CLOSING}</div></div>"
    assert read(page(body), "a.html").startswith(OPENING)


def test_an_article_in_boxes_is_read_whole():
    paragraphs = [f"{OPENING} That was item {number}." for number in range(8)]
    boxes = "".join(f"<div class='wide bottom'><p>{text}</p></div>" for text in paragraphs[2:])
    content = page(f"<article><p>{paragraphs[0]}</p><p>{paragraphs[1]}</p>{boxes}</article>")
    assert read_article(io.BytesIO(content), "a.html") == ("\n\n".join(paragraphs), ())


def test_a_notice_says_when_much_of_the_prose_is_left_out():
    shown = "".join(f"<p>{OPENING} That was item {number}.</p>" for number in range(6))
    rest = "".join(f"<p>{CLOSING} Item {number}.</p>" for number in range(6))
    content = page(f"<article>{shown}</article><div class=more>{rest}</div>")
    text, (notice,) = read_article(io.BytesIO(content), "a.html")
    assert CLOSING not in text
    assert notice.startswith("49% of the prose in a.html was left out")


@pytest.mark.parametrize(
    "html", ["<title></title><main><p>{}<p>{}", "<body><p>{}</p></body></html><p>{}", "<font>" * 400 + "<p>{}<p>{}"],
    ids=["no body", "after the end", "never closed"],
)  # fmt: skip
def test_careless_html_loses_nothing(html):
    assert read(html.format(OPENING, CLOSING).encode(), "a.html") == f"{OPENING}\n\n{CLOSING}"


def test_a_page_that_is_all_preformatted_is_not_code(news):
    assert split(read(page(f"<pre>{news}</pre>"), "a.html")) == split(news)


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [("", "cp1252", "naïve £5"), ("iso-8859-1", "cp1252", "“café”"), ("iso-8859-1", "utf-8", "“café”"),
     ("", "utf-16", "café"), ("shift_jis", "shift_jis", "渡し船")],
)  # fmt: skip
def test_encodings(declared, encoding, word):
    html = f'<html><head><meta charset="{declared}"></head><body><p>{OPENING} {word}</p>'
    assert read(html.encode(encoding), "a.html") == f"{OPENING} {word}"


def test_a_stray_byte_does_not_spoil_a_page_that_declares_its_encoding():
    assert read(page(f"<p>{OPENING} Café</p>", "<meta charset=utf-8>") + b"<!-- \xa9 -->", "a.html").endswith("Café")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("app.html", lambda: b"<html><body><script>draw()</script></body></html>", "no article text"),
        ("empty.html", bytes, "damaged"),
        ("long.html", lambda: b"<html><p>" + b"word " * 200_001, "1,000,000 characters"),
        ("deep.html", lambda: b"<div>" * 3000 + b"Rain fell.", "nested too deeply"),
        ("busy.html", lambda: b"<html>" + b"<p>a</p>" * 50_000, "50,000 HTML elements"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(name, make, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(make(), name)


def test_a_standfirst_in_a_heading_tag_is_a_paragraph():
    standfirst = "The harbour board has promised a second daily ferry to Orsk, but nobody knows who will pay for it."
    assert between(f"<h2>{standfirst}</h2>") == [standfirst]
    assert between("<h2>Fares will rise.</h2>") == ["## Fares will rise."]
