"""The objectives of Zhong et al.'s decoders: cross-entropy on the greedy oracle, plus expected ROUGE if asked for."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.decoders import Pointer
from summarizers.models.extractor import Articles, Extractor
from summarizers.models.labeller import Labeller
from summarizers.models.layers import NEVER
from training.data.examples import Example
from training.objectives.base import PADDING, Objective, padded, shuffled
from training.objectives.swaps import Overlaps, expected_gain
from training.settings import OracleSettings


class _OracleLabels(Objective):
    settings_type = OracleSettings
    settings: OracleSettings
    network: Extractor | Labeller

    def draw(self, example: Example, random: np.random.Generator) -> Example:
        return shuffled(example, self.settings.max_sentences, random) if self.settings.shuffle else example

    def collate(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> tuple[Articles, Tensor, Overlaps | None]:
        most, examples = self.settings.max_sentences, [self.draw(each, random) for each in examples]
        articles = [[tokens[: self.settings.max_words] for tokens in each.sentences[:most]] for each in examples]
        oracle = padded([[index for index in each.oracle if index < most] for each in examples])
        oracles = (Oracle(each.sentences[:most], each.reference) for each in examples)
        return self.network.batch(articles), oracle, Overlaps.of(list(oracles)) if self.settings.rouge_weight else None


class Labelling(_OracleLabels):
    """SeqLab and SummaRuNNer: is each sentence in the oracle?"""

    def forward(self, articles: Articles, oracle: Tensor, overlaps: Overlaps | None) -> Tensor:
        logits = self.network.label(articles).float()
        places = torch.arange(logits.shape[1], device=oracle.device)
        labels = (oracle[..., None] == places).any(1)
        entropy = nn.functional.binary_cross_entropy_with_logits
        loss = entropy(logits, labels.float(), articles.mask.float(), reduction="sum") / len(logits)
        if overlaps is None:
            return loss
        logits = logits.masked_fill(~articles.mask, NEVER)
        picks = logits.topk(min(self.settings.picks, logits.shape[1])).indices
        picked = picks[..., None] == places
        choices = logits[:, None].masked_fill(picked.any(1, keepdim=True) & ~picked, NEVER)  # all but the other picks
        return loss - self.settings.rouge_weight * expected_gain(choices, overlaps.swap_gains(picks))


class Pointing(_OracleLabels):
    """Pointer: which sentence did the oracle take next, given those that it took before?"""

    network: Extractor

    def forward(self, articles: Articles, oracle: Tensor, overlaps: Overlaps | None) -> Tensor:
        encoded, pointer = self.network(articles), self.network.decoder
        logits = pointer(encoded, articles.mask, oracle.clamp(min=0)).float()
        loss = nn.functional.cross_entropy(logits.mT, oracle, ignore_index=PADDING, reduction="sum") / len(logits)
        if overlaps is None:
            return loss
        choices, picks = self._decode(encoded, articles.mask)
        return loss - self.settings.rouge_weight * expected_gain(choices, overlaps.swap_gains(picks))

    def _decode(self, encoded: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Decode the whole batch greedily. Return (article, step, sentence) logits and (article, step) picks."""
        pointer = self.network.decoder
        assert isinstance(pointer, Pointer)
        keys, previous, memory = pointer.keys(encoded), pointer.first_input(encoded, mask), None
        available, steps, picks = mask, [], []
        for _ in range(min(self.settings.picks, mask.shape[1])):
            query, memory = pointer.lstm(previous, memory)
            steps.append(pointer.attend(query, keys, mask)[0][:, 0].float().masked_fill(~available, NEVER))
            picks.append(steps[-1].argmax(-1, keepdim=True))
            previous, available = (
                encoded.take_along_dim(picks[-1][..., None], 1),
                available.scatter(1, picks[-1], False),
            )
        return torch.stack(steps, 1), torch.cat(picks, 1)
