"""A mail message (.eml): its main headers, then its body."""

import email
import email.policy
from email.message import MIMEPart

from summarizers.errors import InputError
from summarizers.text.encoding import encoding_of
from summarizers.text.files import Extracted
from summarizers.text.formats.html_blocks import is_hidden, parse, read_blocks

_HEADERS = ("From", "To", "Date", "Subject")


def read(content: bytes, name: str) -> Extracted:
    try:
        message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
        headers = [f"{key}: {' '.join(message[key].split())}" for key in _HEADERS if message[key]]
        bodies = [part for kind in ("plain", "html") if (part := message.get_body((kind,)))]
        attachments = _attachments(message)
    except Exception:  # the email package raises many kinds on malformed headers
        raise InputError(f"{name} is damaged, or is not a mail message.") from None
    unread = f"Its attachments were not read: {', '.join(attachments)}." if attachments else ""
    body = next((text for part in bodies if (text := _text(part, name)).strip()), None)
    if body is None:
        raise InputError(f"{name} has no text in its body. {unread}".strip())
    text = "\n\n".join(filter(None, ["\n".join(headers), body.rstrip().lstrip("\n")]))
    return Extracted(text, (f"Only the body of {name} was read. {unread}",) if unread else ())


def _attachments(part: MIMEPart) -> list[str]:
    """Return the names of the attachments. Pictures shown in an HTML body and digital signatures don't count."""
    if part.get_content_maintype() == "multipart":
        return [name for inner in part.iter_parts() for name in _attachments(inner)]
    kind = part.get_content_type()
    if kind.endswith("-signature") or (kind.startswith("image/") and part["Content-ID"] and not part.is_attachment()):
        return []
    if kind in ("text/plain", "text/html") and not part.is_attachment():
        return []
    return [" ".join((part.get_filename() or kind).split())]


def _text(part: MIMEPart, name: str) -> str:
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    try:
        charset = part.get_content_charset("")
        text = content.decode("cp1252" if charset == "iso-8859-1" else charset)  # as mail programs do
    except (LookupError, ValueError):  # the charset is missing, unknown or wrong
        text = content.decode(encoding_of(content, name))
    return (
        _from_html(text, name) if part.get_content_subtype() == "html" and text.strip() else text.replace("\r\n", "\n")
    )


def _from_html(html: str, name: str) -> str:
    """Return all visible text of an HTML body, since mail has no menus to drop. Each level of quotation adds a >."""
    paragraphs = []
    for block in read_blocks(parse(html, name)):
        around = [block.element, *block.element.iterancestors()]
        if not any(map(is_hidden, around)):
            quoting = "> " * sum(element.tag == "blockquote" for element in around)
            text = block.text if block.element.tag == "pre" else block.markdown  # in mail, <pre> is wrapped prose
            paragraphs.append("\n".join(quoting + line for line in text.splitlines()))
    return "\n\n".join(paragraphs)
