"""ROUGE of wordcover's answers to queries, beside two baselines, and the time of a second query.

Usage: python benchmarks/queries.py DIR [SPLIT]   (default: test)

DIR has qmsum/ and squality/, with SPLIT.jsonl.gz in each: an article and its queries a line. Each query has a summary,
or several references, of which the best counts. Intervals are 95%, from a paired bootstrap over the queries.
"""

import gzip
import json
import math
import statistics
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from limits import seconds

import summarizers
from summarizers.evaluation import bootstrap
from summarizers.evaluation.metrics.rouge import rouge
from summarizers.models.length import Length, highest
from summarizers.text.document import Document
from summarizers.text.tokens import stems, tokenize

WORDS = {"qmsum": 80, "squality": 200}
SYSTEMS = ("BM25's top sentences", "wordcover without the query", "wordcover")
K1, B = 1.2, 0.75
TIMED_WORDS = 10_000


def rows(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def bm25(document: Document, queries: list[str], words: int) -> Iterator[str]:
    """For each query, the sentences with the best BM25 that fit."""
    skipped = document.skipped()
    sentences = [one for index, one in enumerate(document.sentences) if index not in skipped]
    bags = [Counter(stems(one.tokens)) for one in sentences]
    lengths = np.array([bag.total() for bag in bags])
    for query in queries:
        scores = np.zeros(len(bags))
        for term in sorted(set(stems(tokenize(query)))):
            counts = np.array([bag[term] for bag in bags])
            holders = np.count_nonzero(counts)
            idf = math.log1p((len(bags) - holders + 0.5) / (holders + 0.5))
            scores += idf * counts / (counts + K1 * (1 - B + B * lengths / lengths.mean()))
        picks = sorted(step.index for step in highest(scores, sentences, Length(words=words)))
        yield "\n".join(sentences[index].summary_line for index in picks)


def report(path: Path, words: int) -> None:
    model, scores = summarizers.load("wordcover"), []
    for row in rows(path):
        document, queries = Document.from_text(row["article"]), [one["query"] for one in row["queries"]]
        general = model.summarize(document, words=words).text
        for one, top in zip(row["queries"], bm25(document, queries, words), strict=True):
            answer = model.summarize(document, words=words, query=one["query"]).text
            references = one.get("references") or [one["summary"]]
            texts = top, general, answer
            scores.append([[*rouge(text, references, ["rouge1", "rouge2"]), len(text.split())] for text in texts])
    table = np.array(scores)  # (query, system, measure)
    print(f"{path.parent.name}, {len(table)} queries: ROUGE-1 / ROUGE-2 / words; wordcover's lead in ROUGE-1")
    for column, name in enumerate(SYSTEMS):
        lead = table[:, -1] - table[:, column]
        low, high = bootstrap.interval(lead)[0]
        means = " / ".join(f"{mean:.1f}" for mean in table[:, column].mean(0))
        print(f"  {name}: {means}" + f"; {lead[:, 0].mean():.1f} ({low:.1f} to {high:.1f})" * (name != SYSTEMS[-1]))


def second_query(path: Path) -> None:
    """On the meeting whose length is nearest to TIMED_WORDS."""
    model = summarizers.load("wordcover")
    row = min(rows(path), key=lambda row: abs(len(row["article"].split()) - TIMED_WORDS))
    first, *others = (one["query"] for one in row["queries"])
    print(f"A further query on {len(row['article'].split()):,} words, median CPU seconds")
    for name, text in (("as a Document", Document.from_text(row["article"])), ("as a string", row["article"])):
        model.summarize(text, query=first)
        times = [seconds(partial(model.summarize, text, query=query)) for query in others]
        print(f"  {name}: {statistics.median(times):.3f}")


if __name__ == "__main__":
    paths = {name: Path(sys.argv[1], name, f"{sys.argv[2] if sys.argv[2:] else 'test'}.jsonl.gz") for name in WORDS}
    for name, limit in WORDS.items():
        report(paths[name], limit)
    second_query(paths["qmsum"])
