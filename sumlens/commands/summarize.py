"""sumlens summarize: one article."""

import gc
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from summarizers import InputError, load
from summarizers.registry import DEFAULT_MODEL
from summarizers.text.files import read_article


def run(arguments: Namespace) -> None:
    text = _read(arguments.file)
    options: dict[str, Any] = {"reference": _read(arguments.reference)} if arguments.reference else {}
    with _without_collections():
        model = load(arguments.model or DEFAULT_MODEL)
    if "reference" in model.options and not options:
        raise InputError("The oracle needs a reference summary: add --reference FILE.")
    options |= {"skip_boilerplate": not arguments.keep_boilerplate, "block_trigrams": arguments.block_trigrams}
    summary = model.summarize(text, arguments.sentences, arguments.words, **options)
    for notice in summary.notices:
        print(notice, file=sys.stderr)
    print(json.dumps(summary.as_dict(), indent=2) if arguments.json else summary.text)


@contextmanager
def _without_collections() -> Iterator[None]:
    """Imports make objects that last, which the garbage collector would go over again and again, and at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _read(file: str) -> str:
    if file == "-":
        return read_article(sys.stdin.buffer, "Standard input").text
    with Path(file).open("rb") as stream:
        text, notices = read_article(stream, file)
    for notice in notices:
        print(notice, file=sys.stderr)
    return text
