"""sumlens evaluate: ROUGE on a corpus."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from tqdm import tqdm

from sumlens.commands.corpus_options import named_columns, summary_protocol
from sumlens.parallel.job import Job, chunks
from sumlens.parallel.sharing import shared
from summarizers.evaluation.corpus import Article, read_corpus, unusable_report
from summarizers.evaluation.rouge import METRIC_NAMES
from summarizers.evaluation.scoring import Protocol, Scored, report, saved_summaries
from summarizers.models.base import Summarizer
from summarizers.registry import DEFAULT_MODEL
from summarizers.text.document import Document
from summarizers.text.language import NOT_ENGLISH, foreign_report, looks_english


class _Chunk(NamedTuple):
    articles: list[Article]
    saved: list[list[str]]  # (predictions file, article)


def run(arguments: Namespace) -> None:
    protocol = replace(
        summary_protocol(arguments), byte_limit=arguments.bytes, mean_of_references=arguments.references == "mean"
    )
    unusable: list[str] = []
    corpus = read_corpus(arguments.corpus, columns=named_columns(arguments), unusable=unusable)
    articles = list(islice(corpus, arguments.limit))
    for article in articles:  # a missing count should stop the run now, not minutes in
        protocol.counts.of(article)
    names = arguments.model or ([] if arguments.predictions else [DEFAULT_MODEL])
    job = Job(partial(_score, protocol), names, arguments.device)
    files = [saved_summaries(path, articles) for path in arguments.predictions]
    systems = [model.name for model in job.models] + [name for name, _ in files]
    if unusable:
        print(unusable_report(unusable), file=sys.stderr)
    work = (
        _Chunk(chunk, [[saved[str(article.id)] for article in chunk] for _, saved in files])
        for chunk in chunks(articles)
    )
    scored, foreign = list[Scored](), 0
    with (
        tqdm(total=len(articles), unit=" articles", disable=None, leave=False) as progress,
        closing(shared(job, work, arguments.workers)) as results,
    ):
        for _, (found, not_english) in results:
            scored += found
            foreign += not_english
            progress.update(len(found))
    if foreign:
        print(foreign_report(foreign), file=sys.stderr)
    rows = [row | {"unusable": len(unusable)} for row in report(systems, scored, protocol)]
    print(json.dumps(rows, indent=2) if arguments.json else table(rows, protocol.byte_limit))


def _score(protocol: Protocol, models: Sequence[Summarizer], chunk: _Chunk) -> tuple[list[Scored], int]:
    """The articles' scores, and how many of them, or of their references, don't look like English."""
    documents = [Document.from_text(article.text) for article in chunk.articles]
    made = [[each.text for each in protocol.summarize_many(model, chunk.articles, documents)] for model in models]
    scored, foreign = [], 0
    for article, document, *summaries in zip(chunk.articles, documents, *made, *chunk.saved, strict=True):
        scored.append(protocol.beside_lead(summaries, article, document))
        foreign += NOT_ENGLISH in document.notices or not all(map(looks_english, article.references))
    return scored, foreign


def table(rows: Sequence[dict[str, Any]], byte_limit: int | None = None) -> str:
    def cell(estimate: dict[str, Any], metric: str, sign: str = "") -> str:
        low, high = estimate["intervals"][metric]
        return f"{estimate[metric]:{sign}.2f} [{low:{sign}.2f}, {high:{sign}.2f}]"

    lines = [["Model", *METRIC_NAMES.values(), "ROUGE-1 over Lead", "Words"]]
    for row in rows:
        scores = [cell(row, metric) for metric in METRIC_NAMES]
        lines.append([row["model"], *scores, cell(row["versus_lead"], "rouge1", "+"), f"{row['words']:.0f}"])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    body = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    notes = [
        f"Articles: {rows[0]['articles']:,}.",
        f"Rows left out: {rows[0]['unusable']:,}." if rows[0].get("unusable") else "",
        f"Recall at {byte_limit} bytes." if byte_limit else "",
        "In brackets: 95% intervals.",
    ]
    return f"{body}\n\n{' '.join(filter(None, notes))}\n{rows[0]['signature']}"
