"""What every format is read into, and the lines that the text formats start from."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

from summarizers.errors import InputError

_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Row:
    where: str  # the file, and the line or row in it
    header: tuple[str, ...] = ()
    values: Sequence[Any] = ()
    fault: str | None = None  # why it could not be read
    native: bool = False  # JSON Lines, our own format, in which "article" and "summary" outrank the other names

    @classmethod
    def of(cls, where: str, fields: Mapping[str, Any], *, native: bool = False) -> "Row":
        return cls(where, tuple(fields), tuple(fields.values()), native=native)


def text_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    """With any kind of line ending turned into a line feed."""
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, start=1):
            if not line.isascii() and _UNDECODED.search(line):
                raise InputError(f"{name}, line {number}: not UTF-8 text; save the file as UTF-8.")
            yield line
