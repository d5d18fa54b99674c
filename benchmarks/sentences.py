"""Boundary F1 of the sentence splitter.

Usage: python -m benchmarks.sentences FILE, gzipped JSON Lines
with `text` (paragraphs between blank lines) and `sentences`.
"""

import gzip
import json
import sys
import textwrap
from collections.abc import Callable, Iterable
from itertools import accumulate

from summarizers.text.document import Document


def wrapped(text: str) -> str:
    paragraphs = text.split("\n\n")
    return "\n\n".join(textwrap.fill(one, 72, break_long_words=False, break_on_hyphens=False) for one in paragraphs)


LAYOUTS: dict[str, Callable[[str], str]] = {
    "as given": str,
    "a paragraph a line": lambda text: text.replace("\n\n", "\n"),
    "wrapped at 72 columns": wrapped,
}


def boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in characters other than white space, so that layout doesn't move them. The text's end is not one."""
    return set(list(accumulate(len("".join(sentence.split())) for sentence in sentences))[:-1])


def main(path: str) -> None:
    with gzip.open(path) as lines:
        rows = [json.loads(line) for line in lines]
    for name, lay_out in LAYOUTS.items():
        right = total = 0
        for row in rows:
            marked = boundaries(row["sentences"])
            found = boundaries(sentence.text for sentence in Document.from_text(lay_out(row["text"])).sentences)
            right, total = right + len(marked & found), total + len(marked) + len(found)
        print(f"{name}: {200 * right / total:.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
