"""What the main-point head reads of each sentence, and the rules that adjust its answer."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover import cues
from summarizers.models.wordcover.features import Floats, Reading
from summarizers.text.document import Sentence
from summarizers.text.tokens import stems, tokenize

FEATURES = 23 + 2 * cues.PHRASE_KINDS + cues.HEADING_KINDS
_QUESTION_SHARE, _DECISION_SHARE, _OWN_SHARE = 0.35, 0.4, 0.7  # see main_point_chances
_LONGEST_OWN_SUMMARY = 15  # sentences


class Layout(NamedTuple):
    """What the head reads besides the sentences. Texts are tokens joined by spaces, and empty where there is none."""

    title: str
    headings: list[str]  # above each sentence
    blocks: list[int]  # each sentence's paragraph

    @classmethod
    def of(cls, sentences: Sequence[Sentence], title: str | None = None) -> "Layout":
        """`title` is for a corpus that keeps it apart from the article."""
        joined = cache(lambda text: " ".join(tokenize(text or "")))
        headings = [joined(sentence.heading) for sentence in sentences]
        return cls(joined(title or sentences[0].title), headings, [sentence.block for sentence in sentences])


def describe(phrases: NDArray[np.bool_], layout: Layout, reading: Reading, rarity: Floats) -> NDArray[np.float32]:
    """(sentence, FEATURES). `phrases` is from cues.phrases, and `rarity` has a row for each word."""
    count, number = len(phrases), np.arange(len(phrases))
    kinds = {heading: cues.heading_kinds(heading) for heading in set(layout.headings)}
    title = np.zeros(len(reading.stems))
    title[[reading.stems[stem] for stem in stems(layout.title.split()) if stem in reading.stems]] = 1
    repeated = np.log(np.bincount(reading.stem))
    columns = [
        *(number == place for place in range(3)),
        1 / (1 + number),
        np.log1p(number) / 2,
        number / count,
        np.full(count, np.log(len(reading.stem)) - 6.4),
        np.log(np.bincount(reading.sentence)) - 3,
        np.array([bool(heading) for heading in layout.headings]),
        *_places(np.array(layout.blocks)),
        *_places(np.array(layout.headings)),
        *_overlaps(title, reading, rarity),
        *_overlaps(repeated, reading, rarity),
        *phrases.T,
        *(phrases / np.maximum(phrases.cumsum(0), 1)).T,  # the first of its kind counts most
        *np.array([kinds[heading] for heading in layout.headings]).T,
    ]
    return np.array(columns, np.float32).T


def _places(parts: NDArray[np.generic]) -> list[Floats]:
    """Where each sentence stands in its paragraph or section, and that in the article. Zeros if there is just one."""
    part = np.concatenate([[0], np.cumsum(parts[1:] != parts[:-1])])
    sizes = np.bincount(part)
    place = np.arange(len(part)) - (sizes.cumsum() - sizes)[part]
    found = [1 / (1 + place), 1 / (sizes[part] - place), 1 / (1 + part), (part == 0) / (sizes[part] - place)]
    return [column * (len(sizes) > 1) for column in found]


def _overlaps(wanted: Floats, reading: Reading, rarity: Floats) -> list[Floats]:
    """How much of the wanted stems' weight each sentence has: of all, of the best sentence's, and for its length."""
    held = stem_weights(wanted, reading, rarity)
    total = (wanted * np.bincount(reading.stem, rarity) / np.bincount(reading.stem)).sum()
    dense = held / np.sqrt(np.bincount(reading.sentence) + 10)
    return [held / (total + 1e-3), held / (held.max() + 1e-3), dense / (dense.max() + 1e-3)]


def stem_weights(wanted: Floats, reading: Reading, rarity: Floats) -> Floats:
    """For each sentence, the sum over its distinct stems of how much each is wanted, times its rarity."""
    _, firsts = np.unique(reading.sentence * len(wanted) + reading.stem, return_index=True)
    return np.asarray(np.bincount(reading.sentence[firsts], (wanted[reading.stem] * rarity)[firsts]), np.float64)


def own_summary(article: Sequence[Sentence], layout: Layout) -> tuple[int, ...]:
    """The sentences that the document itself offers as a summary, unless it has nothing else."""
    found = [index for index, one in enumerate(article) if cues.is_own_summary(layout.headings[index], one.tokens)]
    # Where the next heading was missed, the abstract would seem to go on, so only its start is believed.
    return tuple(found[:_LONGEST_OWN_SUMMARY]) if len(found) < len(article) else ()


def main_point_chances(logits: Floats, phrases: NDArray[np.bool_], own: Sequence[int]) -> NDArray[np.float64]:
    """The head's chances, and then stated rules for what its corpora can't teach it.

    They had their abstracts taken out, and they hold few decisions, all of one court. So a share of the chance goes to
    the likeliest sentence that states a decision, a smaller one to the first that says what had to be decided, and a
    larger one to the document's own summary.
    """
    chances = np.exp(logits - logits.max(), dtype=np.float64) + 1e-12
    chances /= chances.sum()
    decisions = np.flatnonzero(phrases[:, cues.DECISION])
    likeliest = sorted(decisions.tolist(), key=chances.item)[-1:]
    question = np.flatnonzero(phrases[:, cues.PURPOSE])[: len(likeliest)].tolist()
    for favoured, share in ((question, _QUESTION_SHARE), (likeliest, _DECISION_SHARE), (list(own), _OWN_SHARE)):
        if favoured:
            within = chances[favoured] / chances[favoured].sum()
            chances *= 1 - share
            chances[favoured] += share * within
    return chances
