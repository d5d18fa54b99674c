"""What SummaRuNNer and Refresh share: each sentence gets a probability, and the highest make the summary."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from torch import Tensor

from summarizers.models.base import Selection
from summarizers.models.layers import to_device
from summarizers.models.length import Length, highest
from summarizers.models.network import Network
from summarizers.text.document import Sentence
from summarizers.text.tokens import Tokens


class Labeller(Network):
    @abstractmethod
    def batch(self, articles: Sequence[Tokens]) -> Any:
        """Return the input of `label`: a NamedTuple of tensors that includes an (article, sentence) `mask`."""

    @abstractmethod
    def label(self, articles: Any) -> Tensor:
        """Return (article, sentence) logits."""

    def select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        return self.select_many([sentences], [length])[0]

    def select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        batch = self.batch([[sentence.tokens for sentence in article] for article in articles])
        padded = self.label(to_device(batch, self.device)).cpu().double().sigmoid().numpy()
        scores = [row[: len(article)] for row, article in zip(padded, articles, strict=True)]
        return [Selection(each[0], highest(*each)) for each in zip(scores, articles, lengths, strict=True)]
