"""Read a Document from a path or a URL."""

import os

from summarizers.errors import InputError
from summarizers.extras import needing
from summarizers.text.document import Document
from summarizers.text.files import Extracted, read_article
from summarizers.text.names import LONGEST_NAME, is_address, without_login


def read(source: str | os.PathLike[str]) -> Document:
    """Read a file, in the format that its suffix gives, or the web page or PDF at an http or https address."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Expected a path or an address, not {type(source).__name__}.")
    text, notices = extract(source)
    return Document.from_text(text, without_login(os.fsdecode(source).strip()), notices)


def extract(source: str | os.PathLike[str]) -> Extracted:
    if isinstance(source, str) and is_address(source):
        with needing(source):
            from summarizers.text.links import fetch  # its HTTP client is slow to import

        return fetch(source)
    name = os.fsdecode(source)
    if len(name) > LONGEST_NAME or "\0" in name:
        raise InputError("That is not a path or an address. A text itself goes straight to summarize.")
    try:
        with open(name, "rb") as stream:
            return read_article(stream, name)
    except OSError as error:
        advice = " An address starts with https://." if name.startswith("www.") else ""
        raise InputError(f"{name}: {error.strerror}.{advice}") from None
