"""sumlens summarize: one summary, of one article or several."""

import gc
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from summarizers import InputError, load, read
from summarizers.registry import DEFAULT_MODEL
from summarizers.text.document import Document
from summarizers.text.files import read_article

_STANDARD_INPUT = "Standard input"


def run(arguments: Namespace) -> None:
    documents = list(map(_read, arguments.files))
    options: dict[str, Any] = {"reference": _read(arguments.reference).text} if arguments.reference else {}
    with _gc_paused():
        model = load(arguments.model or DEFAULT_MODEL)
    if "reference" in model.options and not options:
        raise InputError("The oracle needs a reference summary: add --reference FILE.")
    options |= {"skip_boilerplate": not arguments.keep_boilerplate, "block_trigrams": arguments.block_trigrams}
    options |= {"ratio": arguments.ratio, "query": arguments.query, "by_section": arguments.by_section}
    summary = model.summarize(documents, arguments.sentences, arguments.words, **options)
    for notice in summary.notices:
        print(notice, file=sys.stderr)
    print(json.dumps(summary.as_dict(), indent=2) if arguments.json else summary.as_text())


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Pause garbage collection, then freeze the surviving objects.

    Imports create long-lived objects, which the collector would otherwise scan again and again, and at exit.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _read(source: str) -> Document:
    if source == "-":
        return Document.from_text(read_article(sys.stdin.buffer, _STANDARD_INPUT).text, _STANDARD_INPUT)
    return read(source)
