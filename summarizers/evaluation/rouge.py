"""Stemmed ROUGE from rouge-score, on original text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from rouge_score import scoring, tokenize

from summarizers.text.document import summary_lines
from summarizers.text.tokens import stem

METRIC_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-Lsum"}
METRICS = tuple(METRIC_NAMES)


class _Tokenizer:
    """rouge-score's own, but it remembers stems, and reads each line once for all metrics."""

    stem = staticmethod(stem)

    def __init__(self) -> None:
        self._seen: dict[str, list[list[str]]] = {}

    def lines(self, text: str) -> list[list[str]]:
        if text not in self._seen:
            self._seen[text] = [tokenize.tokenize(line, self) for line in text.split("\n")]
        return self._seen[text]

    def tokenize(self, text: str) -> list[str]:
        return [token for line in self.lines(text) for token in line]


def rouge(
    summary: str,
    references: Sequence[str],
    metrics: Sequence[str] = METRICS,
    *,
    byte_limit: int | None = None,
    mean: bool = False,
) -> list[float]:
    """Each metric's F1 against its best reference, from 0 to 100. A text without line breaks is split into sentences.

    With a byte limit it is recall, with both sides cut to that length, as in DUC. `mean` averages over the references.
    """
    from rouge_score import rouge_scorer  # it imports NLTK, a second that batch and a page's first paint don't need

    tokenizer, lines = _Tokenizer(), _lined(summary, byte_limit)
    scorer = rouge_scorer.RougeScorer([metric for metric in metrics if metric != "rougeLsum"], tokenizer=tokenizer)
    scores = []
    for reference in (_lined(reference, byte_limit) for reference in references):
        scores.append(scorer.score(reference, lines))
        if "rougeLsum" in metrics:
            scores[-1]["rougeLsum"] = _lsum(tokenizer.lines(reference), tokenizer.lines(lines))
    values = [[one[metric].recall if byte_limit else one[metric].fmeasure for one in scores] for metric in metrics]
    return [100 * (fmean(each) if mean else max(each)) for each in values]


def _lined(text: str, byte_limit: int | None) -> str:
    lines = "\n".join(summary_lines(text))
    return lines.encode(errors="replace")[:byte_limit].decode(errors="ignore") if byte_limit else lines


def _lsum(reference: list[list[str]], summary: list[list[str]]) -> scoring.Score:
    """Exactly rouge-score's ROUGE-Lsum, which spends most of its time filling tables a cell at a time."""
    matched: list[set[int]] = [set() for _ in reference]
    for sentence in summary:
        places: dict[str, int] = {}
        for place, token in enumerate(sentence):
            places[token] = places.get(token, 0) | 1 << place
        for line, found in zip(reference, matched, strict=True):
            found.update(_common_subsequence(line, places, len(sentence)))
    union = Counter(line[index] for line, found in zip(reference, matched, strict=True) for index in found)
    hits = (union & Counter(token for sentence in summary for token in sentence)).total()
    precision, recall = (hits / max(sum(map(len, text)), 1) for text in (summary, reference))
    return scoring.Score(precision, recall, scoring.fmeasure(precision, recall))


def _common_subsequence(line: list[str], places: dict[str, int], width: int) -> Iterator[int]:
    """Indices into the line of the longest one that rouge-score would find. `places` has a bit for each use of a token.

    A row of the usual table is one integer, with a zero bit wherever the length goes up.
    """
    shared = [(index, places[token]) for index, token in enumerate(line) if token in places]
    left = (1 << width) - 1  # the columns that the walk back has yet to pass
    rows = [left]
    for _, matches in shared:
        used = rows[-1] & matches
        rows.append((rows[-1] + used) | (rows[-1] - used))
    for (index, matches), row, above in zip(reversed(shared), reversed(rows), reversed(rows[:-1]), strict=False):
        if matches & left > left >> 1 or (row & left).bit_count() < (above & left).bit_count():
            left = (1 << (matches & left).bit_length() - 1) - 1
            yield index
