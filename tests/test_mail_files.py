"""Articles from .eml files."""

import io
from email.message import EmailMessage

import pytest

from summarizers import InputError
from summarizers.text.files import read_article

HEADERS = {
    "From": "Renée Holt <renee@example.org>",
    "To": "board@example.org",
    "Date": "Mon, 03 Mar 2025 09:00:00 +0000",
    "Subject": "The café on the pier, and what the harbour board should do about it before the summer season",
}
TOP = "".join(f"{key}: {value}\n" for key, value in HEADERS.items()) + "\n"
BODY = "The café shuts in May.\n\n> Is it still open?"
HTML = (
    "<div style='display:none'>Preview</div><table><tr><td>The caf&eacute; shuts\nin <b>May</b>.</table>"
    "<blockquote>Is it still open?</blockquote>"
)


def mail(body=BODY, **options):
    message = EmailMessage()
    for key, value in (HEADERS | {"Received": "from a by b"}).items():
        message[key] = value
    message.set_content(body, **options)
    return message


def read(message):
    return read_article(io.BytesIO(bytes(message).replace(b"\n", b"\r\n")), "a.eml")


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15", "mac-roman", "gb18030"])
@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
def test_headers_and_body(charset, cte):
    assert read(mail(charset=charset, cte=cte)) == (TOP + BODY, ())


@pytest.mark.parametrize("charset", [b"us-ascii", b"unknown-8bit", b"utf-8", b"iso-8859-1"])
def test_a_wrong_charset(charset):
    content = b"Content-Type: text/plain; charset=" + charset + b"\n\n" + "“The café has shut.”".encode("cp1252")
    assert read(content).text == "“The café has shut.”"


def test_an_html_body_keeps_its_quoting():
    assert read(mail(HTML, subtype="html")) == (TOP + BODY, ())


@pytest.mark.parametrize(("plain", "html"), [(BODY, "<p>Something else.</p>"), (" ", HTML)])
def test_the_plain_body_is_read_unless_it_is_empty(plain, html):
    message = mail(plain)
    message.add_alternative(html, subtype="html")
    assert read(message) == (TOP + BODY, ())


def test_attachments_are_named_and_not_read():
    message = mail(HTML, subtype="html")
    message.add_related(b"GIF", "image", "gif", cid="<logo>")
    message.add_attachment("Secret minutes.", filename="minutes.txt")
    message.add_attachment(mail("An older mail."), filename="older.eml")
    text, (notice,) = read(message)
    assert text == TOP + BODY
    assert notice.endswith("not read: minutes.txt, older.eml.")


def test_a_mail_with_only_an_attachment_is_refused():
    message = mail("")
    message.add_attachment(b"%PDF", "application", "pdf", filename="report.pdf")
    with pytest.raises(InputError, match=r"a\.eml has no text in its body.*report\.pdf"):
        read(message)


def test_a_file_of_nuls_is_refused():
    with pytest.raises(InputError, match="full of NUL"):
        read(b"Subject: Fares\n\nFares are" + bytes(1000))
