"""Files to text."""

from typing import BinaryIO

from summarizers.errors import InputError
from summarizers.text.document import MAX_CHARACTERS

MAX_UPLOAD_BYTES = 50 * 2**20  # of a file, and of what it unzips to; .streamlit/config.toml has the same
_MOST_BYTES = 4 * MAX_CHARACTERS + 3  # UTF-8's widest characters, and a byte-order mark


def read_text(stream: BinaryIO, name: str) -> str:
    """Line endings are kept as they are, so that offsets count the file's own characters."""
    content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_CHARACTERS:,} characters.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text (see byte {error.start}); save it as UTF-8.") from None
