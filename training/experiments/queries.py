"""ROUGE of wordcover's answers to queries, beside BM25's top sentences and its own summary without the query."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from summarizers.evaluation import tables
from summarizers.evaluation.metrics.rouge import rouge
from summarizers.evaluation.results import Column, Row, Table
from summarizers.models.length import Length, highest
from summarizers.registry import DEFAULT_MODEL, load
from summarizers.text.document import Document
from summarizers.text.tokens import stems, tokenize
from training.experiments.lab import Lab

FILES = "queries/*/test.jsonl*"
_CORPORA = {"qmsum": ("QMSum", 80), "squality": ("SQuALITY", 200)}  # Each has a title and a length in words.
_OTHER_WORDS = 100
K1, B = 1.2, 0.75


def queries(lab: Lab) -> dict[str, Table]:
    lab.note_checkpoint(DEFAULT_MODEL)
    columns = {"corpus": Column("Corpus"), "queries": Column("Queries"), "length": Column("Words asked")}
    columns |= {"rouge1": Column("ROUGE-1", 2), "over_bm25": Column("Over BM25", 2, True)}
    columns |= {"over_general": Column("Over no query", 2, True)}
    method = (
        f"ROUGE-1 F1 of {DEFAULT_MODEL}'s answer against the best reference, with its paired differences from the "
        "sentences with the best BM25 that fit, and from its own summary without the query."
    )
    rows = [_measure(lab, path) for path in sorted(lab.data.glob(FILES))]
    return {"queries": Table("Answers to queries", method, columns, rows)}


def _measure(lab: Lab, path: Path) -> Row:
    """Score a file whose lines have `article` and `queries`, each with a `query` and a `summary` or `references`."""
    title, words = _CORPORA.get(path.parent.name, (path.parent.name, _OTHER_WORDS))
    model, scores = load(DEFAULT_MODEL), []
    for row in lab.json_lines(path):
        document, asked = Document.from_text(row["article"]), [one["query"] for one in row["queries"]]
        general = model.summarize(document, words=words).text
        for one, top in zip(row["queries"], bm25(document, asked, words), strict=True):
            answer = model.summarize(document, words=words, query=one["query"]).text
            references = one.get("references") or [one["summary"]]
            ours, *others = (rouge(text, references, ["rouge1"])[0] for text in (answer, top, general))
            scores.append([ours, *(ours - other for other in others)])
    found = tables.estimates(["rouge1", "over_bm25", "over_general"], scores)
    return {"corpus": title, "queries": len(scores), "length": words} | found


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
