"""DeepChannel's objective: a summary with the right sentence should yield the article better than one with another."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.deepchannel import DeepChannel, Pairs, Sentences, penalty
from summarizers.models.layers import NEVER
from summarizers.models.network import Network
from summarizers.models.salience import unrelated_summaries
from summarizers.text.tokens import Tokens
from training.data.dataset import TrainingData
from training.data.examples import Example
from training.objectives.base import PADDING, Objective, padded
from training.objectives.swaps import Overlaps, expected_gain, ranking_loss
from training.settings import ContrastiveSettings, Settings

_UNRELATED_POOL = 4000  # references, held in memory


class Contrasts(NamedTuple):
    """Indices into the batch's sentences, each (article, sentence).

    `positive`, `negative` and `reference` differ only in their first sentence.
    """

    document: Tensor
    positive: Tensor
    negative: Tensor
    reference: Tensor
    unrelated: Tensor  # another article's reference
    sources: Tensor  # for each sentence of `reference`, the place in `document` of its closest, unless that was cut


class _Draw(NamedTuple):
    article: list[list[str]]
    reference: list[list[str]]  # with the sentence to drop first
    sources: list[list[str]]  # each one's closest article sentence; the first replaces it in the positive
    other: int  # the article sentence that replaces the dropped one in the negative
    unrelated: Tokens


class Contrastive(Objective):
    settings_type = ContrastiveSettings
    settings: ContrastiveSettings
    network: DeepChannel

    def __init__(self, network: Network, settings: Settings) -> None:
        super().__init__(network, settings)
        self._unrelated: list[Tokens] = [[each.tokens for each in summary] for summary in unrelated_summaries()]

    def prepare(self, data: TrainingData) -> None:
        """Negatives come from a pool, and not from the batch, so that a step is the same on any number of ranks."""
        if self.settings.covered_weight:
            self._unrelated += [example.reference for example in islice(data, _UNRELATED_POOL)]

    def draw(self, example: Example, random: np.random.Generator) -> _Draw:
        """Figure 2: drop a sentence of the reference, and put in the article's closest or a random other one."""
        article = example.sentences[: self.settings.max_sentences]
        article = list(filter(self.network.is_long_enough, article)) or article
        dropped = int(random.integers(len(example.reference)))
        order = [dropped, *(index for index in range(len(example.reference)) if index != dropped)]
        sources = [example.sentences[example.matches[index]] for index in order]
        others = [index for index, sentence in enumerate(article) if sentence != sources[0]] or range(len(article))
        other = others[random.integers(len(others))]
        unrelated = self._unrelated[random.integers(len(self._unrelated))] if self.settings.covered_weight else []
        return _Draw(article, [example.reference[index] for index in order], sources, other, unrelated)

    def collate(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> tuple[Sentences, Contrasts, Overlaps | None]:
        places: dict[tuple[str, ...], int] = {}  # each different sentence is encoded once

        def indices(sentences: Tokens) -> list[int]:
            return [places.setdefault(tuple(each[: self.settings.max_words]), len(places)) for each in sentences]

        rows, draws = [], [self.draw(example, random) for example in examples]
        for article, reference, sources, other, unrelated in draws:
            summaries = ([first, *reference[1:]] for first in (sources[0], article[other], reference[0]))
            found = [article.index(source) if source in article else PADDING for source in sources]
            rows.append((indices(article), *map(indices, summaries), indices(unrelated), found))
        oracles = (Oracle(drawn.article, example.reference) for example, drawn in zip(examples, draws, strict=True))
        return (
            self.network.batch(list(places)),
            Contrasts(*map(padded, zip(*rows, strict=True))),
            Overlaps.of(list(oracles)) if self.settings.rouge_weight or self.settings.ranking_weight else None,
        )

    def forward(self, sentences: Sentences, contrasts: Contrasts, overlaps: Overlaps | None) -> Tensor:
        network, settings = self.network, self.settings
        in_document, in_summary = contrasts.document != PADDING, contrasts.positive != PADDING
        # Gather every sentence that is paired with the document's, so that the pairs are computed once.
        parts = [contrasts.positive[:, :1], contrasts.negative[:, :1], contrasts.reference, contrasts.unrelated]
        parts += [] if overlaps is None else [contrasts.document]
        vectors = network.encode(sentences)
        document, summary = (
            nn.functional.embedding(rows.clamp(min=0), vectors) for rows in (contrasts.document, torch.cat(parts, 1))
        )
        pairs = network.pairs(document, summary).split([part.shape[1] for part in parts])
        right, wrong, reference, unrelated, *candidates = pairs

        (better, attention), (worse, _) = (
            network(_with_first(first, reference), in_summary) for first in (right, wrong)
        )
        contrast = ((network.salience(worse) - network.salience(better)) * in_document).sum(1)  # equation 4
        # Equation 6.
        losses = settings.contrast * contrast + settings.penalty * penalty(attention, in_document, in_summary)
        if settings.covered_weight or settings.alignment_weight:
            losses = losses + self._source_losses(reference, unrelated, contrasts)
        loss = (losses * (in_summary.sum(1) >= settings.shortest_reference)).mean()
        if overlaps is None:
            return loss
        logits, picks = self._extract(candidates[0], in_document)
        gains = overlaps.swap_gains(picks)
        ranking = ranking_loss(logits, gains, settings.temperature)
        return loss + settings.ranking_weight * ranking - settings.rouge_weight * expected_gain(logits, gains)

    def _source_losses(self, reference: Pairs, unrelated: Pairs, contrasts: Contrasts) -> Tensor:
        """Return each article's loss. The reference should cover only its sources, and draw their attention."""
        in_document = contrasts.document != PADDING
        places = torch.arange(in_document.shape[1], device=in_document.device)
        aligned = contrasts.sources[:, None] == places[:, None]  # (article, d, s)
        is_source = aligned.any(2)
        chances, attention = self.network(reference, contrasts.reference != PADDING)
        losses = self.settings.alignment_weight * _mean(-(attention + 1e-6).log().flatten(1), aligned.flatten(1))
        if not self.settings.covered_weight:
            return losses
        errors = (chances - self.network(unrelated, contrasts.unrelated != PADDING)[0] - is_source.float()).square()
        # The few sources count as much as all the other sentences.
        return losses + self.settings.covered_weight * (
            _mean(errors, is_source) + _mean(errors, in_document & ~is_source)
        )

    def _extract(self, pairs: Pairs, in_document: Tensor) -> tuple[Tensor, Tensor]:
        """Algorithm 1 for the whole batch: (article, step, sentence) logits and (article, step) picks."""
        summary, available, steps, picks = None, in_document, [], []
        for _ in range(min(self.settings.picks, available.shape[1])):
            joined = pairs.joined(summary)
            salience = self.network.salience(self.network.chance(joined.hidden))  # (article, candidate, d)
            mean = _mean(salience, in_document[:, None])
            steps.append((self.settings.sharpness * mean).masked_fill(~available, NEVER))
            picks.append(steps[-1].argmax(-1, keepdim=True))
            summary, available = joined.rows(picks[-1]), available.scatter(1, picks[-1], False)
        return torch.stack(steps, 1), torch.cat(picks, 1)


def _with_first(first: Pairs, summary: Pairs) -> Pairs:
    """The summary with its first sentence replaced."""
    return Pairs._make(torch.cat([new, old[:, 1:]], 1) for new, old in zip(first, summary, strict=True))


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    """Average over the last axis where the mask is true, or return 0 if it never is."""
    return (values * mask).sum(-1) / mask.sum(-1).clamp(min=1)
