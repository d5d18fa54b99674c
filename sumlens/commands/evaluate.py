"""sumlens evaluate: ROUGE on a corpus."""

import json
from argparse import Namespace
from collections.abc import Sequence
from itertools import islice
from typing import Any

from tqdm import tqdm

from summarizers import load
from summarizers.evaluation.corpus import read_corpus
from summarizers.evaluation.counts import SentenceCounts
from summarizers.evaluation.rouge import METRIC_NAMES
from summarizers.evaluation.scoring import Protocol, System, evaluate
from summarizers.registry import DEFAULT_MODEL


def run(arguments: Namespace) -> None:
    protocol = Protocol(SentenceCounts.parse(arguments.sentences), not arguments.keep_boilerplate)
    articles = list(islice(read_corpus(arguments.corpus), arguments.limit))
    for article in articles:  # a missing count should stop the run now, not minutes in
        protocol.counts.of(article)
    names = arguments.model or ([] if arguments.predictions else [DEFAULT_MODEL])
    systems = [System.from_model(load(name), protocol) for name in names]
    systems += [System.from_file(path, articles) for path in arguments.predictions]
    rows = evaluate(systems, tqdm(articles, unit=" articles", disable=None, leave=False), protocol)
    print(json.dumps(rows, indent=2) if arguments.json else table(rows))


def table(rows: Sequence[dict[str, Any]]) -> str:
    def cell(estimate: dict[str, Any], metric: str, sign: str = "") -> str:
        low, high = estimate["intervals"][metric]
        return f"{estimate[metric]:{sign}.2f} [{low:{sign}.2f}, {high:{sign}.2f}]"

    lines = [["Model", *METRIC_NAMES.values(), "ROUGE-1 over Lead", "Words"]]
    for row in rows:
        scores = [cell(row, metric) for metric in METRIC_NAMES]
        lines.append([row["model"], *scores, cell(row["versus_lead"], "rouge1", "+"), f"{row['words']:.0f}"])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    body = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    return f"{body}\n\nArticles: {rows[0]['articles']:,}. In brackets: 95% intervals.\n{rows[0]['signature']}"
