"""Read an article's text from a file, with the reader for its format."""

from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from summarizers.errors import InputError
from summarizers.extras import needing
from summarizers.text.document import MAX_CHARACTERS
from summarizers.text.encoding import encoding_of

MAX_UPLOAD_BYTES = 50 * 2**20  # before and after unzipping; .streamlit/config.toml has the same limit
_MOST_BYTES = 4 * MAX_CHARACTERS + 3  # UTF-8's widest characters, and a byte-order mark
_FORMATS = {".html": "web", ".htm": "web", ".pdf": "pdf", ".docx": "word", ".eml": "mail"}
UNREAD_SUFFIXES = (".doc", ".epub", ".mht", ".mhtml", ".msg", ".odt", ".pages", ".rtf")
SUFFIXES = (".txt", ".md", ".srt", ".vtt", *_FORMATS)


class Extracted(NamedTuple):
    text: str
    notices: tuple[str, ...] = ()


def read_text(stream: BinaryIO, name: str) -> str:
    """Decode a plain-text file. Line endings are kept, so that offsets count the file's own characters."""
    content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_CHARACTERS:,} characters.")
    return content.decode(encoding_of(content, name))


def read_article(stream: BinaryIO, name: str, suffix: str | None = None) -> Extracted:
    """Extract a file's text. `suffix`, or else the name's suffix, gives the format; an unknown one means plain text."""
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
