"""The Row that every corpus format is read into, and the decoding of text formats into lines."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any, cast

from summarizers.errors import InputError
from summarizers.text.encoding import encoding_of

_HEAD = 2**20  # bytes from which to tell the encoding
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Row:
    where: str  # the file, and the line or row in it
    header: tuple[str, ...] = ()  # empty in a table that has none
    values: Sequence[Any] = ()
    fault: str | None = None  # why it could not be read
    native: bool = False  # from JSON Lines, our own format, where "article" and "summary" win over other names

    @classmethod
    def of(cls, where: str, fields: Mapping[str, Any], *, native: bool = False) -> "Row":
        return cls(where, tuple(fields), tuple(fields.values()), native=native)


def text_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    """Yield the stream's decoded lines, with every kind of line ending turned into a line feed."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), _HEAD)
    encoding = encoding_of(_whole_characters(buffered.peek()), name)
    with io.TextIOWrapper(buffered, encoding, errors="surrogateescape") as lines:
        try:
            for number, line in enumerate(lines, start=1):
                if not line.isascii() and _UNDECODED.search(line):
                    raise InputError(f"{name}, line {number}: the encoding changes here; save the file as UTF-8.")
                yield line
        except UnicodeDecodeError:  # only UTF-16 has errors that surrogateescape can't handle
            raise InputError(f"{name} is damaged or cut short.") from None


def _whole_characters(head: bytes) -> bytes:
    """Cut a long file's head after a pair of ASCII bytes, where a character ends in UTF-8 and UTF-16 alike."""
    end = len(head)
    while len(head) == _HEAD and not head[end - 2 : end].isascii():
        end -= 2
    return head[:end]
