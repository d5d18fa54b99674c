"""sumlens batch: a summary for every article of a corpus, or every article file in a folder."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from sumlens.commands.corpus_options import named_columns, summary_settings
from sumlens.journal import journal
from sumlens.parallel.job import Job, chunks
from sumlens.parallel.sharing import shared
from summarizers import InputError
from summarizers.corpora.corpus import Article, corpus_files, read_corpus, unusable_report
from summarizers.corpora.folders import files_in, is_corpus, read_files
from summarizers.corpora.predictions import check_new_id
from summarizers.evaluation.settings import EvalSettings
from summarizers.files import staged
from summarizers.models.base import NO_MATCH, Summarizer
from summarizers.registry import BASELINES, DEFAULT_MODEL, checkpoint_folder
from summarizers.text.document import Document
from summarizers.text.language import NOT_ENGLISH, foreign_report, looks_english
from summarizers.text.query import Query

_KEYS = ["id", "summary", "indices", "matched"]  # "matched" is written only with a query


class _Chunk(NamedTuple):
    articles: list[Article]
    kept: int  # how many leading articles an earlier run finished; they are still sent, to keep the batch the same


def run(arguments: Namespace) -> None:
    output, name = arguments.output, arguments.model or DEFAULT_MODEL
    corpus, columns = arguments.corpus, named_columns(arguments)
    files, others = files_in(corpus) if corpus.is_dir() and not is_corpus(corpus, columns) else ([], 0)
    sources = (corpus / file for file in files) if files else corpus_files(corpus)
    if output.exists() and any(path.exists() and output.samefile(path) for path in sources):
        raise InputError(f"{output} is the corpus itself; give another name for the summaries.")
    if output.suffix.lower() == ".gz":
        raise InputError(f"batch writes plain JSON Lines; drop the .gz from {output}.")
    _check_replaceable(output)
    if arguments.query is not None:
        Query.parse(arguments.query)  # reject a bad query before any work
    settings = replace(summary_settings(arguments), words=arguments.words, ratio=arguments.ratio, query=arguments.query)
    unusable, notices, foreign = list[str](), list[str](), 0
    job = Job(partial(_summarize, settings), [name], arguments.device)
    need_references = "reference" in job.models[0].options
    if not files:
        articles = read_corpus(corpus, need_references=need_references, columns=columns, unusable=unusable)
    elif need_references:
        raise InputError("The oracle needs reference summaries, and a folder of article files has none.")
    else:
        articles = read_files(corpus, files, unusable, notices)
    identity = (_identity(name), settings.signature)

    def inputs(article: Article) -> object:
        return identity, article.id, article.text, article.references, article.domain

    def unfinished() -> Iterator[_Chunk]:
        nonlocal foreign
        seen: set[str] = set()
        for chunk in chunks(articles):
            for article in chunk:
                check_new_id(article, seen)
            kept = sum(lines.keep(inputs(article)) for article in chunk)
            foreign += sum(not looks_english(article.text) for article in chunk[:kept])
            progress.total = len(files) - len(unusable) if files else None
            progress.update(kept)
            if kept < len(chunk):
                yield _Chunk(chunk, kept)

    progress = tqdm(total=len(files) or None, unit=" articles", disable=None, leave=False)
    with journal(output) as lines, progress:
        with closing(shared(job, unfinished(), arguments.workers)) as results:
            for chunk, (made, not_english) in results:
                lines.add(zip(map(inputs, chunk.articles[chunk.kept :]), made, strict=True))
                foreign += not_english
                progress.update(len(made))
        with staged(output) as draft:
            lines.write_to(draft)
            _check_replaceable(output)  # check again, since hours may have passed
    if lines.reused:
        print(f"Resumed an unfinished run, and kept its summaries: {lines.reused:,}.", file=sys.stderr)
    if foreign:
        print(foreign_report(foreign), file=sys.stderr)
    for notice in notices:
        print(notice, file=sys.stderr)
    if others:
        print(f"Files whose endings are not an article's, which were passed over: {others:,}.", file=sys.stderr)
    if unusable:
        print(unusable_report(unusable, "file" if files else "row"), file=sys.stderr)


def _summarize(settings: EvalSettings, models: Sequence[Summarizer], chunk: _Chunk) -> tuple[list[str], int]:
    """Return the chunk's new output lines, and how many of their articles don't look like English."""
    documents = [Document.from_text(article.text) for article in chunk.articles]
    summaries = settings.summarize_many(models[0], chunk.articles, documents)
    pairs, keys = zip(chunk.articles, summaries, strict=True), _KEYS[:-1] if settings.query is None else _KEYS
    rows = [(article.id, each.text, each.indices, NO_MATCH not in each.notices) for article, each in pairs]
    lines = [json.dumps(dict(zip(keys, row, strict=False))) for row in rows[chunk.kept :]]
    return lines, sum(NOT_ENGLISH in document.notices for document in documents[chunk.kept :])


def _identity(name: str) -> str:
    """Return a baseline's name, or a checkpoint's card, which has its files' hashes and so changes with retraining."""
    if name in BASELINES:
        return name
    return (checkpoint_folder(name) / "checkpoint.json").read_text(encoding="utf-8")


def _check_replaceable(output: Path) -> None:
    if not output.exists():
        return
    if not output.is_file():
        raise InputError(f"{output} is not a plain file; give a file name for the summaries.")
    with output.open("rb") as file:
        if not all(map(_is_output_line, file)):
            raise InputError(f"{output} exists and is not what batch writes; remove it, or give another name.")


def _is_output_line(line: bytes) -> bool:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return False
    return (
        isinstance(row, dict) and list(row) in (_KEYS, _KEYS[:-1]) and json.dumps(row).encode() == line.rstrip(b"\r\n")
    )
