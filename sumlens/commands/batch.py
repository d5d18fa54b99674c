"""sumlens batch: a summary for every article of a corpus."""

import json
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from sumlens.commands.corpus_options import named_columns, summary_protocol
from summarizers import InputError, load
from summarizers.evaluation.corpus import Article, corpus_files, read_corpus, unusable_report
from summarizers.evaluation.scoring import Protocol
from summarizers.files import staged
from summarizers.journal import journal
from summarizers.models.base import Summarizer
from summarizers.registry import BASELINES, DEFAULT_MODEL, checkpoint_folder
from summarizers.text.language import foreign_report, looks_english

_KEYS = ["id", "summary", "indices"]


def run(arguments: Namespace) -> None:
    output, name = arguments.output, arguments.model or DEFAULT_MODEL
    if output.exists() and any(path.exists() and output.samefile(path) for path in corpus_files(arguments.corpus)):
        raise InputError(f"{output} is the corpus itself; give another name for the summaries.")
    if output.suffix.lower() == ".gz":
        raise InputError(f"batch writes plain JSON Lines; drop the .gz from {output}.")
    _check_replaceable(output)
    protocol, model, unusable = summary_protocol(arguments), load(name), list[str]()
    settings = (_identity(name), protocol.signature)
    articles = read_corpus(
        arguments.corpus,
        need_references="reference" in model.options,
        columns=named_columns(arguments),
        unusable=unusable,
    )
    foreign = 0
    with journal(output) as lines:
        for article in tqdm(articles, unit=" articles", disable=None, leave=False):
            foreign += not looks_english(article.text)
            inputs = (settings, article.id, article.text, article.references, article.domain)
            lines.add(inputs, partial(_line, protocol, model, article))
        with staged(output) as draft:
            lines.write_to(draft)
            _check_replaceable(output)  # again, since hours may have passed
    if lines.reused:
        print(f"Resumed an unfinished run, and kept its summaries: {lines.reused:,}.", file=sys.stderr)
    if foreign:
        print(foreign_report(foreign), file=sys.stderr)
    if unusable:
        print(unusable_report(unusable), file=sys.stderr)


def _line(protocol: Protocol, model: Summarizer, article: Article) -> str:
    summary = protocol.summarize(model, article)
    return json.dumps(dict(zip(_KEYS, (article.id, summary.text, summary.indices), strict=True)))


def _identity(name: str) -> str:
    """A checkpoint's card has the hashes of its files, so it changes with retraining."""
    if name in BASELINES:
        return name
    return (checkpoint_folder(name) / "checkpoint.json").read_text(encoding="utf-8")


def _check_replaceable(output: Path) -> None:
    if not output.exists():
        return
    if not output.is_file():
        raise InputError(f"{output} is not a plain file; give a file name for the summaries.")
    with output.open("rb") as file:
        if not all(map(_is_ours, file)):
            raise InputError(f"{output} exists and is not what batch writes; remove it, or give another name.")


def _is_ours(line: bytes) -> bool:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(row, dict) and list(row) == _KEYS and json.dumps(row).encode() == line.rstrip(b"\r\n")
