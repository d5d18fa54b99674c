"""DeepChannel's objective: a summary with the right sentence should yield the article better than one with another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.deepchannel import DeepChannel, Pairs, Sentences, penalty
from summarizers.models.layers import length_mask
from summarizers.models.length import DEFAULT_SENTENCES
from summarizers.text.tokens import words
from training.cache import Example
from training.objectives import Objective
from training.swaps import Overlaps

_PADDING = -1


class Contrasts(NamedTuple):
    """Indices into the batch's sentences, each (article, sentence)."""

    document: Tensor
    readers: Tensor  # the sample of the document whose chances are summed
    positive: Tensor
    negative: Tensor


class Contrastive(Objective):
    network: DeepChannel

    def collate(self, examples: Sequence[Example], random: np.random.Generator) -> tuple[Sentences, Contrasts, Overlaps]:
        sentences: list[list[str]] = []
        rows, oracles = [], []
        for example in examples:
            article = self._article(example)
            positive, context = _drop_one(example, random)
            document = len(sentences) + np.arange(len(article))
            sentences += [*article, positive, *context]
            summary = np.arange(document[-1] + 1, len(sentences))
            others = [index for index, sentence in zip(document, article, strict=True) if sentence is not positive]
            negative = np.append(random.choice(others or document), summary[1:])
            rows.append((document, random.permutation(document)[: self.settings.readers], summary, negative))
            oracles.append(Oracle(article, example.reference))
        batch = self.network.batch([sentence[: self.settings.max_words] for sentence in sentences])
        return batch, Contrasts(*map(_padded, zip(*rows, strict=True))), Overlaps.of(oracles)

    def _article(self, example: Example) -> list[list[str]]:
        article = example.sentences[: self.settings.max_sentences]
        return [sentence for sentence in article if len(words(sentence)) >= self.network.config.shortest] or article

    def forward(self, sentences: Sentences, contrasts: Contrasts, overlaps: Overlaps) -> Tensor:
        network, settings = self.network, self.settings
        vectors = network.encode(sentences)
        readers, reading = nn.functional.embedding(contrasts.readers.clamp(min=0), vectors), contrasts.readers != _PADDING
        candidates = [contrasts.positive, contrasts.negative, *[contrasts.document] * bool(settings.rouge_weight)]
        together = network.pairs(readers, nn.functional.embedding(torch.cat(candidates, 1).clamp(min=0), vectors))
        sizes = [indices.shape[1] for indices in candidates]
        positive, negative, *document = map(Pairs, together.logits.split(sizes, 1), together.hidden.split(sizes, 1))

        in_summary = contrasts.positive != _PADDING
        (better, attention), (worse, _) = network(positive, in_summary), network(negative, in_summary)
        contrast = ((network.salience(worse) - network.salience(better)) * reading).sum(1)  # equation 4
        loss = (settings.contrast * contrast + settings.penalty * penalty(attention, reading, in_summary)).mean()  # equation 6
        if document:
            logits, picks = self._extract(document[0], reading, contrasts.document != _PADDING)
            gains = overlaps.swap_gains(picks)
            if settings.label_temperature:
                target = (gains / settings.label_temperature).masked_fill(logits <= -1e4, -1e4).softmax(-1)
                loss = loss - (target * logits.log_softmax(-1)).sum() / len(logits)
            loss = loss - settings.rouge_weight * (logits.softmax(-1) * gains).sum() / len(logits)
        return loss

    def _extract(self, pairs: Pairs, reading: Tensor, available: Tensor) -> tuple[Tensor, Tensor]:
        """Algorithm 1 for the whole batch: (article, step, sentence) logits and (article, step) picks."""
        summary, steps, picks = None, [], []
        for _ in range(min(DEFAULT_SENTENCES, available.shape[1])):
            joined = pairs.joined(summary)
            salience = self.network.salience(self.network.chance(joined.hidden))
            mean = (salience * reading[:, None]).sum(-1) / reading.sum(-1, keepdim=True)
            steps.append((self.settings.sharpness * mean).masked_fill(~available, -1e4))
            picks.append(steps[-1].argmax(-1, keepdim=True))
            summary, available = joined.rows(picks[-1]), available.scatter(1, picks[-1], False)
        return torch.stack(steps, 1), torch.cat(picks, 1)


def _drop_one(example: Example, random: np.random.Generator) -> tuple[list[str], list[list[str]]]:
    """Figure 2: the article's closest sentence to a random one of the reference, and the rest of the reference."""
    dropped = int(random.integers(len(example.reference)))
    return example.sentences[example.matches[dropped]], example.reference[:dropped] + example.reference[dropped + 1 :]


def _padded(rows: Sequence[np.ndarray]) -> Tensor:
    mask = length_mask([len(row) for row in rows])
    return torch.full(mask.shape, _PADDING).masked_scatter(mask, torch.from_numpy(np.concatenate(rows)))
