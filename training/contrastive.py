"""DeepChannel's objective: a summary with the right sentence should yield the article better than one with another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.deepchannel import DeepChannel, Pairs, Sentences, penalty
from summarizers.models.layers import NEVER
from summarizers.text.tokens import words
from training.examples import Example
from training.objectives import PADDING, Objective, padded
from training.settings import ContrastiveSettings
from training.swaps import Overlaps, expected_gain, ranking_loss


class Contrasts(NamedTuple):
    """Indices into the batch's sentences, each (article, sentence)."""

    document: Tensor
    positive: Tensor
    negative: Tensor


class _Draw(NamedTuple):
    article: list[list[str]]
    positive: list[list[str]]  # a summary, whose first sentence is the article's
    other: int  # the article's sentence that takes its place in the negative


class Contrastive(Objective):
    settings_type = ContrastiveSettings
    settings: ContrastiveSettings
    network: DeepChannel

    def draw(self, example: Example, random: np.random.Generator) -> _Draw:
        """Figure 2: drop a sentence of the reference, and put in the article's closest or a random other one."""
        article = example.sentences[: self.settings.max_sentences]
        article = [sentence for sentence in article if len(words(sentence)) >= self.network.config.shortest] or article
        dropped = int(random.integers(len(example.reference)))
        closest = example.sentences[example.matches[dropped]]
        others = [index for index, sentence in enumerate(article) if sentence != closest] or range(len(article))
        positive = [closest, *example.reference[:dropped], *example.reference[dropped + 1 :]]
        return _Draw(article, positive, others[random.integers(len(others))])

    def collate(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> tuple[Sentences, Contrasts, Overlaps | None]:
        sentences: list[list[str]] = []
        rows, draws = [], [self.draw(example, random) for example in examples]
        for drawn in draws:
            document = range(len(sentences), len(sentences) + len(drawn.article))
            sentences += drawn.article + drawn.positive
            positive = range(document.stop, len(sentences))
            rows.append((document, positive, [document[drawn.other], *positive[1:]]))
        oracles = (Oracle(drawn.article, example.reference) for example, drawn in zip(examples, draws, strict=True))
        return (
            self.network.batch([sentence[: self.settings.max_words] for sentence in sentences]),
            Contrasts(*map(padded, zip(*rows, strict=True))),
            Overlaps.of(list(oracles)) if self.settings.rouge_weight or self.settings.ranking_weight else None,
        )

    def forward(self, sentences: Sentences, contrasts: Contrasts, overlaps: Overlaps | None) -> Tensor:
        network, settings = self.network, self.settings
        in_document, in_summary = contrasts.document != PADDING, contrasts.positive != PADDING
        # Every sentence that is paired with the document's, once: the two summaries differ only in their first.
        parts = [contrasts.positive[:, :1], contrasts.negative[:, :1], contrasts.positive[:, 1:]]
        parts += [] if overlaps is None else [contrasts.document]
        vectors = network.encode(sentences)
        document, summary = (
            nn.functional.embedding(rows.clamp(min=0), vectors) for rows in (contrasts.document, torch.cat(parts, 1))
        )
        right, wrong, shared, *candidates = network.pairs(document, summary).split([part.shape[1] for part in parts])

        (better, attention), (worse, _) = (
            network(Pairs._make(torch.cat(both, 1) for both in zip(first, shared, strict=True)), in_summary)
            for first in (right, wrong)
        )
        contrast = ((network.salience(worse) - network.salience(better)) * in_document).sum(1)  # equation 4
        loss = settings.contrast * contrast + settings.penalty * penalty(attention, in_document, in_summary)  # 6
        if overlaps is None:
            return loss.mean()
        logits, picks = self._extract(candidates[0], in_document)
        gains = overlaps.swap_gains(picks)
        ranking = ranking_loss(logits, gains, settings.temperature)
        return loss.mean() + settings.ranking_weight * ranking - settings.rouge_weight * expected_gain(logits, gains)

    def _extract(self, pairs: Pairs, in_document: Tensor) -> tuple[Tensor, Tensor]:
        """Algorithm 1 for the whole batch: (article, step, sentence) logits and (article, step) picks."""
        summary, available, steps, picks = None, in_document, [], []
        for _ in range(min(self.settings.picks, available.shape[1])):
            joined = pairs.joined(summary)
            salience = self.network.salience(self.network.chance(joined.hidden))  # (article, candidate, d)
            mean = (salience * in_document[:, None]).sum(-1) / in_document.sum(-1, keepdim=True)
            steps.append((self.settings.sharpness * mean).masked_fill(~available, NEVER))
            picks.append(steps[-1].argmax(-1, keepdim=True))
            summary, available = joined.rows(picks[-1]), available.scatter(1, picks[-1], False)
        return torch.stack(steps, 1), torch.cat(picks, 1)
