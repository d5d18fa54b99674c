"""An article as training reads it: split, tokenized and labelled by the oracle."""

import multiprocessing
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from joblib import cpu_count

from summarizers.corpora.corpus import Article
from summarizers.evaluation.oracle import LONGEST_REFERENCE, Oracle
from summarizers.models.wordcover.main_point import Layout
from summarizers.text.document import Document, summary_tokens
from training.pool import pool_map, training_workers

_ALONE, _CHUNK = 500, 25  # articles labelled before workers are worth starting, and articles per worker task


@dataclass(frozen=True)
class Example:
    sentences: list[list[str]]  # tokens, without boilerplate or repeats, as a model reads them
    reference: list[list[str]]
    oracle: list[int]  # in the order picked
    matches: list[int]  # for each reference sentence, the article's closest
    layout: Layout | None = None


Labelled = tuple[Example, str | None]  # an example and its domain
_Outcome = tuple[Labelled, str | None]  # also holds the reason, if the example is empty


def labelled(corpus: Iterator[Article], limit: int | None, unusable: list[str]) -> Iterator[Labelled]:
    """Label articles until `limit` are usable, and read no further. Unusable ones come empty, and join `unusable`."""
    while limit != 0:
        faults = 0
        for found, fault in _outcomes(islice(corpus, limit)):
            yield found
            if fault:
                unusable.append(fault)
                faults += 1
        limit = faults if limit else 0


def _outcomes(articles: Iterator[Article]) -> Iterator[_Outcome]:
    yield from map(_label, islice(articles, _ALONE))
    if workers := training_workers(cpu_count() if cpu_count() > 1 else 0):
        chunks = iter(lambda: list(islice(articles, _CHUNK)), [])
        fork = multiprocessing.get_context("fork")
        for _, outcomes in pool_map(lambda chunk: list(map(_label, chunk)), chunks, workers, fork):
            yield from outcomes
    else:
        yield from map(_label, articles)


def _label(article: Article) -> _Outcome:
    document = Document.from_text(article.text)
    skipped = document.skipped()
    kept = [sentence for index, sentence in enumerate(document.sentences) if index not in skipped]
    sentences = [list(sentence.tokens) for sentence in kept]
    reference = [list(tokens) for tokens in summary_tokens(article.references[0])]
    if not sentences or not reference or len(article.references[0]) > LONGEST_REFERENCE:
        fault = f"{article.where}: the {'summary' if sentences else 'article'} has no sentence to train on."
        if sentences and reference:
            fault = f"{article.where}: the summary is past the limit of {LONGEST_REFERENCE:,} characters."
        return (Example([], [], [], []), article.domain), fault
    oracle = Oracle(sentences, reference)
    layout = Layout.of(kept, article.title)
    return (Example(sentences, reference, oracle.picks(), oracle.matches(), layout), article.domain), None
