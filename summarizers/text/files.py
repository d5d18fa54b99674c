"""Files to text."""

from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from summarizers.errors import InputError
from summarizers.extras import needing
from summarizers.text.document import MAX_CHARACTERS
from summarizers.text.encoding import encoding_of

MAX_UPLOAD_BYTES = 50 * 2**20  # of a file, and of what it unzips to; .streamlit/config.toml has the same
_MOST_BYTES = 4 * MAX_CHARACTERS + 3  # UTF-8's widest characters, and a byte-order mark
_FORMATS = {".html": "web", ".htm": "web", ".pdf": "pdf", ".docx": "word", ".eml": "mail"}
UNREAD_SUFFIXES = (".doc", ".epub", ".mht", ".mhtml", ".msg", ".odt", ".pages", ".rtf")
SUFFIXES = (".txt", ".md", ".srt", ".vtt", *_FORMATS)


class Extracted(NamedTuple):
    text: str
    notices: tuple[str, ...] = ()


def read_text(stream: BinaryIO, name: str) -> str:
    """Line endings are kept as they are, so that offsets count the file's own characters."""
    content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_CHARACTERS:,} characters.")
    return content.decode(encoding_of(content, name))


def read_article(stream: BinaryIO, name: str, suffix: str | None = None) -> Extracted:
    """The text of a file, read as `suffix` or else its name's ending says. One that we don't know means plain text."""
    suffix = suffix or PurePath(name).suffix.lower()
    if suffix in UNREAD_SUFFIXES:
        raise InputError(f"{name} is a {suffix} file, which can't be read; save it as .docx, .pdf or .txt.")
    if suffix not in _FORMATS:
        found = Extracted(read_text(stream, name))
    else:
        content = stream.read(MAX_UPLOAD_BYTES + 1)
        check_bytes(len(content), name)
        with needing(name):  # The readers' libraries are slow to import, and a light install lacks them.
            found = import_module(f"summarizers.text.formats.{_FORMATS[suffix]}").read(content, name)
    check_characters(len(found.text), name)
    if not found.text.strip():
        raise InputError(f"{name} is empty.")
    return found


def check_bytes(count: int, name: str) -> None:
    if count > MAX_UPLOAD_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_UPLOAD_BYTES >> 20} MB.")


def check_characters(count: int, name: str) -> None:
    if count > MAX_CHARACTERS:
        raise InputError(f"{name} is past the limit of {MAX_CHARACTERS:,} characters.")
