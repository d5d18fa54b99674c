"""DeepChannel's objective: a summary with the right sentence should yield the article better than one with another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.deepchannel import DeepChannel, Pairs, Sentences, penalty
from summarizers.models.layers import NEVER
from summarizers.models.length import DEFAULT_SENTENCES
from summarizers.text.tokens import words
from training.cache import Example
from training.objectives import PADDING, Objective, padded
from training.settings import ContrastiveSettings
from training.swaps import Overlaps, expected_gain, ranking_loss


class Contrasts(NamedTuple):
    """Indices into the batch's sentences, each (article, sentence)."""

    document: Tensor
    positive: Tensor
    negative: Tensor


class Contrastive(Objective):
    settings_type = ContrastiveSettings
    settings: ContrastiveSettings
    network: DeepChannel

    def collate(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> tuple[Sentences, Contrasts, Overlaps | None]:
        """Figure 2: drop a sentence of the reference, and put in the article's closest or a random other one."""
        sentences: list[list[str]] = []
        rows, articles = [], [self._article(example) for example in examples]
        for example, article in zip(examples, articles, strict=True):
            dropped = int(random.integers(len(example.reference)))
            closest = example.sentences[example.matches[dropped]]
            document = range(len(sentences), len(sentences) + len(article))
            sentences += [*article, closest, *example.reference[:dropped], *example.reference[dropped + 1 :]]
            positive = range(document.stop, len(sentences))
            others = [index for index in document if sentences[index] != closest] or document
            rows.append((document, positive, [others[random.integers(len(others))], *positive[1:]]))
        oracles = (Oracle(article, example.reference) for example, article in zip(examples, articles, strict=True))
        return (
            self.network.batch([sentence[: self.settings.max_words] for sentence in sentences]),
            Contrasts(*map(padded, zip(*rows, strict=True))),
            Overlaps.of(list(oracles)) if self.settings.rouge_weight or self.settings.ranking_weight else None,
        )

    def _article(self, example: Example) -> list[list[str]]:
        article = example.sentences[: self.settings.max_sentences]
        return [sentence for sentence in article if len(words(sentence)) >= self.network.config.shortest] or article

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
        for _ in range(min(DEFAULT_SENTENCES, available.shape[1])):
            joined = pairs.joined(summary)
            salience = self.network.salience(self.network.chance(joined.hidden))  # (article, candidate, d)
            mean = (salience * in_document[:, None]).sum(-1) / in_document.sum(-1, keepdim=True)
            steps.append((self.settings.sharpness * mean).masked_fill(~available, NEVER))
            picks.append(steps[-1].argmax(-1, keepdim=True))
            summary, available = joined.rows(picks[-1]), available.scatter(1, picks[-1], False)
        return torch.stack(steps, 1), torch.cat(picks, 1)
