"""sumlens evaluate: ROUGE on a corpus."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from tqdm import tqdm

from sumlens.commands.corpus_options import named_columns, summary_protocol
from summarizers import load
from summarizers.evaluation.corpus import read_corpus, unusable_report
from summarizers.evaluation.rouge import METRIC_NAMES
from summarizers.evaluation.scoring import System, evaluate
from summarizers.registry import DEFAULT_MODEL
from summarizers.text.language import foreign_report, looks_english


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
    systems = [System.from_model(load(name), protocol) for name in names]
    systems += [System.from_file(path, articles) for path in arguments.predictions]
    if unusable:
        print(unusable_report(unusable), file=sys.stderr)
    if foreign := sum(not all(map(looks_english, (each.text, *each.references))) for each in articles):
        print(foreign_report(foreign), file=sys.stderr)
    rows = evaluate(systems, tqdm(articles, unit=" articles", disable=None, leave=False), protocol)
    rows = [row | {"unusable": len(unusable)} for row in rows]
    print(json.dumps(rows, indent=2) if arguments.json else table(rows, protocol.byte_limit))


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
