"""The main-point head's sentence features, and the rules that adjust its probabilities."""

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
# The shares of the probability that main_point_chances moves to the first statement of purpose (in a text with a
# decision), the likeliest decision, and the document's own summary.
_QUESTION_SHARE, _DECISION_SHARE, _OWN_SHARE = 0.35, 0.4, 0.7
_LONGEST_OWN_SUMMARY = 15  # sentences


class Layout(NamedTuple):
    """An article's title, headings and paragraphs. Texts are tokens joined by spaces, and empty where missing."""

    title: str
    headings: list[str]  # above each sentence
    blocks: list[int]  # each sentence's paragraph

    @classmethod
    def of(cls, sentences: Sequence[Sentence], title: str | None = None) -> "Layout":
        """Pass `title` for a corpus that stores it apart from the article."""
        joined = cache(lambda text: " ".join(tokenize(text or "")))
        headings = [joined(sentence.heading) for sentence in sentences]
        return cls(joined(title or sentences[0].title), headings, [sentence.block for sentence in sentences])


def describe(phrases: NDArray[np.bool_], layout: Layout, reading: Reading, rarity: Floats) -> NDArray[np.float32]:
    """Return (sentence, FEATURES) features. `phrases` is from cues.phrases, and `rarity` has a row for each word."""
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
        *_position_features(np.array(layout.blocks)),
        *_position_features(np.array(layout.headings)),
        *_overlaps(title, reading, rarity),
        *_overlaps(repeated, reading, rarity),
        *phrases.T,
        *(phrases / np.maximum(phrases.cumsum(0), 1)).T,  # the first of its kind counts most
        *np.array([kinds[heading] for heading in layout.headings]).T,
    ]
    return np.array(columns, np.float32).T


def _position_features(parts: NDArray[np.generic]) -> list[Floats]:
    """Return each sentence's position in its paragraph or section, and that part's. All are 0 if there is one part."""
    part = np.concatenate([[0], np.cumsum(parts[1:] != parts[:-1])])
    sizes = np.bincount(part)
    place = np.arange(len(part)) - (sizes.cumsum() - sizes)[part]
    found = [1 / (1 + place), 1 / (sizes[part] - place), 1 / (1 + part), (part == 0) / (sizes[part] - place)]
    return [column * (len(sizes) > 1) for column in found]


def _overlaps(wanted: Floats, reading: Reading, rarity: Floats) -> list[Floats]:
    """Return each sentence's weight of wanted stems, relative to the total, the best sentence, and its own length."""
    held = stem_weights(wanted, reading, rarity)
    total = (wanted * np.bincount(reading.stem, rarity) / np.bincount(reading.stem)).sum()
    dense = held / np.sqrt(np.bincount(reading.sentence) + 10)
    return [held / (total + 1e-3), held / (held.max() + 1e-3), dense / (dense.max() + 1e-3)]


def stem_weights(wanted: Floats, reading: Reading, rarity: Floats) -> Floats:
    """Sum `wanted` times rarity over each sentence's distinct stems."""
    _, firsts = np.unique(reading.sentence * len(wanted) + reading.stem, return_index=True)
    return np.asarray(np.bincount(reading.sentence[firsts], (wanted[reading.stem] * rarity)[firsts]), np.float64)


def own_summary(article: Sequence[Sentence], layout: Layout) -> tuple[int, ...]:
    """Return the sentences of the document's own summary, such as an abstract, unless they are the whole text."""
    found = [index for index, one in enumerate(article) if cues.is_own_summary(layout.headings[index], one.tokens)]
    # If the next heading was missed, the abstract would seem to run on, so only its start is kept.
    return tuple(found[:_LONGEST_OWN_SUMMARY]) if len(found) < len(article) else ()


def main_point_chances(logits: Floats, phrases: NDArray[np.bool_], own: Sequence[int]) -> NDArray[np.float64]:
    """Return the softmax of the head's logits, adjusted by rules for what its training corpora can't teach.

    The corpora have their abstracts removed, and hold few decisions, all from one court. So a share of the probability
    goes to the likeliest sentence that states a decision, a smaller one to the first that says what had to be decided,
    and a larger one to the document's own summary.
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
