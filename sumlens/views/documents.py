"""Several documents in the one article box, each under a line that names it, as `head` prints several files."""

import re
from collections.abc import Sequence

from summarizers.text.document import Document

_NAME_LINE = re.compile(r"^==> (.+) <==\r?$", re.MULTILINE)


def as_one_text(named: Sequence[tuple[str, str]]) -> str:
    if len(named) == 1:
        return named[0][1]
    return "\n\n".join(f"==> {' '.join(name.split())} <==\n\n{text.strip()}" for name, text in named)


def named_texts(text: str) -> list[tuple[str | None, str]]:
    """Split the text into (name, text) pairs. A text without name lines is one document, with the name None."""
    before, *rest = _NAME_LINE.split(text)
    pairs = [(None, before), *zip(rest[::2], rest[1::2], strict=True)]
    found = [(name, own.strip()) for name, own in pairs if any(map(str.isalnum, own))]
    return found if rest and found else [(None, text)]


def split(text: str) -> Document:
    return Document.join([Document.from_text(own, name) for name, own in named_texts(text)])
