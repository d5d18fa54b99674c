"""The objective of wordcover's main-point head: find the sentence that says what a headline or an abstract says."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from summarizers.models.wordcover import cues
from summarizers.models.wordcover.features import Floats, Reading
from summarizers.models.wordcover.main_point import Layout, describe, stem_weights
from summarizers.models.wordcover.network import WordCover
from summarizers.models.wordcover.words import Words
from summarizers.text.tokens import Tokens, stems
from training.data.examples import Example
from training.objectives.base import Objective
from training.settings import WordCoverSettings

# People paste text without its title or its layout, and paste only the opening of a long text.
_WITHOUT_TITLE, _WITHOUT_LAYOUT, _CROPPED = 0.5, 0.2, 0.5  # the chance of each augmentation
_LONG, _CROP = 1500, (600, 1300)  # in tokens: a text longer than _LONG may be cropped to a length in this range
_RECALL_SHARE = 0.75  # a match is an F-measure that weighs recall this much
_TITLE_WEIGHT = 0.5  # of a word of the title, against 1 for a word of the gist
_POSITION_DECAY = 0.1  # a match decays with this power of its position, so the first sentence to make the point wins
_SAME_PHRASE = np.array([0.1, 1.0, 0.0])  # added where the sentence, like the gist, states a purpose or a decision
_TEMPERATURE = 0.12  # of the target's softmax, as a share of the best match
_SURE_MATCH = 0.4  # an article whose best match is weaker counts for less


class Variation(NamedTuple):
    has_title: bool
    has_layout: bool
    most_tokens: int | None


class MainPoints(Objective):
    network: WordCover
    settings_type = WordCoverSettings

    @staticmethod
    def stage_settings(settings: WordCoverSettings) -> WordCoverSettings:
        """Return the settings for this stage, in which the rest of the network is frozen."""
        limit = min(settings.main_point_limit, settings.train_limit or settings.main_point_limit)
        frozen = replace(settings, inherited_rate=0.0, embedding_rate=0.0)
        return replace(frozen, epochs=settings.main_point_epochs, train_limit=limit, validations=1, valid_sentences=1)

    def draw(self, example: Example, random: np.random.Generator) -> Variation:
        title, layout, cropped = random.random(3) < (_WITHOUT_TITLE, _WITHOUT_LAYOUT, _CROPPED)
        most = int(random.integers(*_CROP))
        return Variation(not title, not layout, most if cropped and sum(map(len, example.sentences)) > _LONG else None)

    def collate(self, examples: Sequence[Example], random: np.random.Generator) -> tuple[Words, Tensor, Tensor]:
        readings, *arrays = zip(*(self._augmented(one, self.draw(one, random)) for one in examples), strict=True)
        description, targets = (torch.from_numpy(np.concatenate(each)).float() for each in arrays)
        return Words.of(readings), description, targets

    def _augmented(self, example: Example, variation: Variation) -> tuple[Reading, Floats, Floats]:
        own = example.layout or Layout("", [""] * len(example.sentences), [0] * len(example.sentences))
        key = gist(example.reference, own.title)
        count = min(len(example.sentences), self.settings.max_sentences)
        if variation.most_tokens and not cues.phrases([key])[0, cues.DECISION]:  # a decision usually comes last
            count = min(
                count, 1 + int(np.cumsum(list(map(len, example.sentences))).searchsorted(variation.most_tokens))
            )
        article = example.sentences[:count]
        headings, blocks = (
            (own.headings[:count], own.blocks[:count]) if variation.has_layout else ([""] * count, [0] * count)
        )
        layout = Layout(own.title if variation.has_title else "", headings, blocks)

        reading, rarity = self.network.read(article), self.network.rarity.cpu().numpy()
        phrases, key_weight = cues.phrases(article), rarity[self.network.vocabulary.encode(set(key))].sum()
        matches = _matches(key, own.title, key_weight, reading, rarity[reading.rows])
        matches += phrases @ (_SAME_PHRASE * cues.phrases([key])[0])
        return reading, describe(phrases, layout, reading, rarity[reading.rows]), _soft_targets(matches)

    def forward(self, words: Words, description: Tensor, targets: Tensor) -> Tensor:
        assert self.network.main_point_head is not None
        logits = self.network.main_point_head(self.network.vectors(words), words, description)
        return -(logits.log_softmax(-1).flatten().index_select(0, words.cells) * targets).sum() / len(logits)


def gist(reference: Tokens, title: str) -> Sequence[str]:
    """Return the reference sentence that states the main point: a decision, or else an early one like the title."""
    in_title = set(stems(title.split()))
    shared = np.array([len(in_title.intersection(stems(sentence))) for sentence in reference]) / (len(in_title) + 1)
    scores = cues.phrases(reference) @ np.array([0.5, 3.0, 0.2]) + shared + 0.35 / np.arange(1, len(reference) + 1)
    return reference[int(scores.argmax())]


def _matches(
    key: Sequence[str], title: str, key_weight: float, reading: Reading, rarity: Floats
) -> NDArray[np.float64]:
    """How well each sentence's stems match those of the gist and the title, with rare ones counting most."""
    wanted = np.zeros(len(reading.stems))
    for tokens, weight in ((title.split(), _TITLE_WEIGHT), (key, 1.0)):
        wanted[[reading.stems[stem] for stem in stems(tokens) if stem in reading.stems]] = weight
    shared, own = (stem_weights(weights, reading, rarity) for weights in (wanted, np.ones_like(wanted)))
    matches = shared / (_RECALL_SHARE * key_weight + (1 - _RECALL_SHARE) * own + 1e-3)
    return np.asarray(matches * np.arange(1, len(matches) + 1) ** -_POSITION_DECAY, np.float64)


def _soft_targets(matches: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a softmax of the matches, scaled down for an article whose best match is weak."""
    best = matches.max()
    odds = np.exp((matches - best) / (_TEMPERATURE * max(best, 0.1)))
    return np.asarray(odds / odds.sum() * min(1.0, best / _SURE_MATCH))
