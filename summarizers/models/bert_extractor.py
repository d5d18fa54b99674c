"""Zhong et al. (2019), section 4.3.3: their extractor, reading a frozen BERT's last four layers in place of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from summarizers.errors import InputError
from summarizers.models.encoders import SentenceCNN
from summarizers.models.extractor import Articles, Extractor, ExtractorConfig, token_windows
from summarizers.models.layers import length_mask, pad_rows, to_device, unpad_rows
from summarizers.models.pretrained import LAYERS, Encoder, download_notice, load_encoder
from summarizers.models.wordpieces import Windows
from summarizers.text.tokens import Tokens
from summarizers.text.vocabulary import Vocabulary

_OPENING = 60  # only this many opening sentences count as "earlier" ones, so that long texts take linear time
_SIMILARITIES = 5 * LAYERS


@dataclass(frozen=True)
class BertConfig(ExtractorConfig):
    bert: str = "google-bert/bert-large-uncased"  # a hub id or a folder
    bert_unit: str = "tokens"  # tokens, which go through a CNN; or sentences, each the mean of its tokens
    bert_context: str = "article"  # what the encoder reads at once: the article, in windows, or one sentence
    bert_size: int = 128  # of the projection
    bert_width: int = 0  # of the four layers together; the encoder decides it
    # The fields below are not in the paper. They help with a small encoder and few articles.
    bert_depth: int = 0  # above 0, only this many of the encoder's layers are run, which saves time
    keep_words: bool = False  # add the encoder's output to the word CNN's, so a run can start from a trained model
    similarities: bool = False  # gives each sentence its cosines with the article, its neighbours and earlier ones


class Encoded(NamedTuple):
    source: Windows | Tensor  # wordpieces for the encoder to read, or its (sentence, width) means
    windows: Tensor  # as in Articles, but of wordpieces; one past the last is padding
    starts: Tensor
    mask: Tensor
    words: Articles | None


class BertExtractor(Extractor):
    kind = "bert-extractor"
    config_type = BertConfig
    config: BertConfig
    centre: Tensor
    spread: Tensor
    encoder_hash: str | None = None  # identifies the encoder used in training; stored in the checkpoint's card

    def __init__(self, config: BertConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        size = self.cnn.size
        self.register_buffer("centre", torch.zeros(config.bert_width))
        self.register_buffer("spread", torch.ones(config.bert_width))
        self.project = nn.Linear(config.bert_width, config.bert_size)
        self.compare = nn.Linear(_SIMILARITIES, size, bias=False) if config.similarities else None
        self.pool = SentenceCNN(config.bert_size, config.filters) if config.bert_unit == "tokens" else None
        self.join = nn.Linear(size if self.pool else config.bert_size, size)
        if config.keep_words:  # zero the new layers, so that it starts out equal to the model that it extends
            for parameter in (*self.join.parameters(), *(self.compare.parameters() if self.compare else ())):
                nn.init.zeros_(parameter)
        else:
            del self.cnn

    @property
    def is_small(self) -> bool:
        return False

    def download_notice(self) -> str | None:
        return download_notice(self.config.bert)

    @property
    def pretrained(self) -> Encoder:
        """The frozen encoder. It is loaded on first use and is not stored in the checkpoint."""
        encoder = load_encoder(self.config.bert, self.config.bert_depth)
        if encoder.width != self.config.bert_width:
            raise InputError(
                f"The encoder {self.config.bert} gives {encoder.width} features, "
                f"but this model was trained on {self.config.bert_width}."
            )
        if self.encoder_hash not in (None, encoder.word_vectors_hash):
            raise InputError(
                f"The weights of the encoder {self.config.bert} have changed since this model was trained with it."
            )
        return encoder

    @torch.no_grad()
    def calibrate(self, articles: Sequence[Tokens]) -> None:
        """Fit the mean and deviation that standardize the encoder's features, a few of which dwarf the rest."""
        states = self._states(to_device(self.batch(articles), self.device))
        self.centre.copy_(states.mean(0))
        self.spread.copy_(states.std(0, correction=0).clamp(min=1e-2))

    def batch(self, articles: Sequence[Tokens]) -> Encoded:  # type: ignore[override]
        """Sentence means are computed here, on the network's device, so that they can be cached."""
        whole = self.config.bert_context == "article"
        source: Windows | Tensor
        if self.pool:
            source, sizes = self.pretrained.wordpieces.windows(articles, whole)
        else:
            source, sizes = torch.cat(self.pretrained.means(articles, whole, self.device)), list(map(len, articles))
        windows, starts = token_windows(sizes)
        mask = length_mask([len(article) for article in articles])
        words = super().batch(articles) if self.config.keep_words else None
        return Encoded(source, torch.from_numpy(windows), torch.from_numpy(starts), mask, words)

    def _states(self, articles: Encoded) -> Tensor:
        source = articles.source
        return (source if isinstance(source, Tensor) else self.pretrained.pieces(source)).float()

    def sentences(self, articles: Encoded) -> Tensor:  # type: ignore[override]
        states = (self._states(articles) - self.centre) / self.spread
        projected = self.project(self.dropout(states))
        if self.pool:
            projected = self.pool(nn.functional.pad(projected, (0, 0, 0, 1))[articles.windows], articles.starts)
        vectors = self.join(projected)
        if self.compare:
            if self.pool:
                rows = torch.arange(len(states), device=states.device)
                states = nn.functional.embedding_bag(rows, states, articles.starts)
            cosines = similarities(pad_rows(states, articles.mask))
            vectors = vectors + self.compare(unpad_rows(cosines, articles.mask, len(states)))
        return vectors if articles.words is None else vectors + super().sentences(articles.words)


def similarities(means: Tensor) -> Tensor:
    """Return each sentence's cosines with the article and the first, previous, next and closest earlier sentences.

    There is one set per layer: (article, sentence, width), zero-padded, gives (article, sentence, 5 x layers).
    """
    units = nn.functional.normalize(means.unflatten(2, (LAYERS, -1)).transpose(1, 2), dim=-1)  # (a, layer, s, size)
    padded = nn.functional.pad(units, (0, 0, 1, 1))
    article = nn.functional.normalize(units.sum(2, keepdim=True), dim=-1)
    cosines = [(units * other).sum(-1) for other in (article, units[:, :, :1], padded[:, :, :-2], padded[:, :, 2:])]
    cosines.append((units @ units[:, :, :_OPENING].mT).tril(-1).amax(-1))
    return 5 * torch.cat(cosines, 1).mT  # the cosines vary by about 0.2, so this scales them to about 1
