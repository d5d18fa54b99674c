"""Shi et al. (2019), DeepChannel: Salience Estimation by Contrastive Learning for Extractive Document Summarization.

It scores a summary S by how well it yields each sentence d of the document, P(d | S), and builds S greedily.
"""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.base import Selection
from summarizers.models.layers import length_mask
from summarizers.models.length import Length, Picker
from summarizers.models.network import Network
from summarizers.models.salience import Salience, unrelated_summaries
from summarizers.text.document import Sentence
from summarizers.text.tokens import CACHED_WORDS, Tokens, stem, tokenize, words
from summarizers.text.vocabulary import PAD, UNKNOWN, Vocabulary

_SPAN = 5  # tokens that the GRU reads before it drops the sentences that have ended, to save work on padding
_OVERLAP_SCALE = 8  # cosines between sentences are mostly near 0.1
_SIMILARITY_SCALE = 3  # cosines between sentences' mean word vectors are near 0.3
_AT_ONCE = 256  # sentences; bounds the memory of a greedy step, and of weighing a long article
_ENCODED_AT_ONCE = 1024


@dataclass(frozen=True)
class DeepChannelConfig:
    embedding_size: int = 64
    size: int = 128
    mlp_size: int = 64  # the second hidden layer is a quarter as wide
    dropout: float = 0.3  # on the MLP's input
    # The paper's 1,024-wide GRU has room to keep which words a sentence has, and a narrow one doesn't. Above 0, this
    # many hashed word counts are appended to its state, and their cosine joins the attention and the MLP's input.
    word_counts: int = 0
    word_means: bool = False  # also append its mean word vector, which survives paraphrase as counts don't
    # The authors' GRU starts with small random weights. A narrow one learns sooner if it starts as a running mean.
    authors_init: bool = False
    authors_text: bool = False  # all numbers are one token, and a sentence that ends in a colon counts as short
    floor: float = 0.5  # the authors sum log(floor + p), because equation 4 as printed has no lower bound
    shortest: int = 4  # words; shorter sentences are taken only when no other is left
    shortlist: int = 100  # a greedy step is quadratic, so it weighs at most this many sentences against as many


class Sentences(NamedTuple):
    rows: Tensor  # (sentence, token), shortest first
    lengths: Tensor
    places: Tensor  # the row of each sentence, listed in the original order
    counts: Tensor  # (sentence, word_counts), in the order given
    ended: Sequence[int]  # ended[i]: how many sentences finish before span i; a tensor would force a GPU sync


class Pairs(NamedTuple):
    logits: Tensor  # (article, s, d): of the attention
    hidden: Tensor  # (article, s, d, hidden): the MLP's first layer

    def joined(self, summary: "Pairs | None") -> "Pairs":
        """Add each s to the summary in turn. Softmax lets a summary collapse to one s, so all steps cost the same."""
        if summary is None:
            return self
        share = (self.logits - summary.logits).sigmoid()[..., None].to(self.hidden.dtype)
        return Pairs(torch.logaddexp(self.logits, summary.logits), torch.lerp(summary.hidden, self.hidden, share))

    def split(self, sizes: list[int]) -> list["Pairs"]:
        """Split along the s axis."""
        return list(map(Pairs, self.logits.split(sizes, 1), self.hidden.split(sizes, 1)))

    def rows(self, indices: Tensor) -> "Pairs":
        """Gather along the s axis with (article, s) indices."""
        articles = torch.arange(len(indices), device=indices.device)[:, None]
        return Pairs(self.logits[articles, indices], self.hidden[articles, indices])


class DeepChannel(Network):
    kind = "deepchannel"
    config_type = DeepChannelConfig
    config: DeepChannelConfig

    def __init__(self, config: DeepChannelConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.dropout = nn.Dropout(config.dropout)
        self.gru = nn.GRU(config.embedding_size, config.size)
        self.mix = nn.Linear(3 * config.size, config.mlp_size)  # the MLP's first layer
        narrow = math.ceil(config.mlp_size / 4)
        self.mlp = nn.Sequential(nn.ReLU(), nn.Linear(config.mlp_size, narrow), nn.ReLU(), nn.Linear(narrow, 1))
        if config.word_counts:
            self.overlap_attention = nn.Parameter(torch.tensor(1.0))
            self.overlap_hidden = nn.Parameter(torch.randn(config.mlp_size) / 4)
        if config.word_means:  # these start at zero, so that adding them leaves a trained network unchanged
            self.similarity_attention = nn.Parameter(torch.tensor(0.0))
            self.similarity_hidden = nn.Parameter(torch.zeros(config.mlp_size))
        if config.authors_init:
            _init_as_authors(self)
        else:
            _init_as_running_mean(self.gru)

    def batch(self, sentences: Tokens) -> Sentences:
        lengths = np.array([len(sentence) for sentence in sentences])
        order = lengths.argsort(kind="stable")
        rows = np.full((len(sentences), lengths.max()), PAD)
        real = np.arange(lengths.max()) < lengths[order, None]
        tokens = [token for index in order for token in sentences[index]]
        if self.config.authors_text:
            tokens = ["0" if token[0].isdigit() else token for token in tokens]
        rows[real] = self.vocabulary.encode(tokens)
        counts = self._word_counts(tokens, rows[real], order.repeat(lengths[order]))
        ended = lengths[order].searchsorted(range(0, lengths.max() + _SPAN, _SPAN), "right").tolist()
        return Sentences._make([*map(torch.from_numpy, (rows, lengths[order], order.argsort(), counts)), ended])

    def _word_counts(self, tokens: list[str], rows: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """Hash each sentence's stems to a unit vector. A word's rank in the vocabulary stands in for its idf."""
        shape = owners.max() + 1, self.config.word_counts
        if not self.config.word_counts:
            return np.zeros(shape, np.float32)
        columns, signs = np.divmod(np.array(list(map(_stem_hash, tokens))) % (2 * shape[1]), 2)
        weights = np.where(rows == UNKNOWN, 1, np.log(rows) / np.log(len(self.vocabulary))) ** 2 * (2 * signs - 1)
        counts = np.bincount(owners * shape[1] + columns, weights, math.prod(shape)).reshape(shape).astype(np.float32)
        return counts / np.linalg.norm(counts, axis=1, keepdims=True).clip(min=1e-6)

    def encode(self, sentences: Sentences) -> Tensor:
        """Equation 1: for each sentence the GRU's last state, and then any word counts and mean word vector."""
        last, state = [], None
        for span, (first, end) in enumerate(pairwise(sentences.ended)):
            rows = sentences.rows[first:, span * _SPAN : (span + 1) * _SPAN]
            states, state = self.gru(self.embedding(rows.T), state)  # (token, sentence, size)
            ending = torch.arange(end - first, device=rows.device)
            last.append(states[(sentences.lengths[first:end] - 1) % _SPAN, ending])
            state = state[:, end - first :]
        parts = [torch.cat(last)[sentences.places], sentences.counts]
        if self.config.word_means:
            parts.append(self._word_means(sentences.rows)[sentences.places])
        return torch.cat(parts, 1)

    @torch.no_grad()
    def _word_means(self, rows: Tensor) -> Tensor:
        """Return each sentence's mean word vector at unit length, weighted by rank. Padding and unknowns weigh 0."""
        weights = rows.clamp(min=UNKNOWN).log().square()
        sums = nn.functional.embedding_bag(rows, self.embedding.weight, mode="sum", per_sample_weights=weights)
        return nn.functional.normalize(sums, dim=1)

    def pairs(self, document: Tensor, summary: Tensor) -> Pairs:
        """Pair each summary sentence s with each document sentence d, from (article, d, size) and (article, s, size).

        The MLP's first layer, on [d; s; d * s], is linear in s. So attention can average its outputs in place of its
        inputs, and a pair costs the same however many summaries it is in.
        """
        config = self.config
        sizes = [config.size, config.word_counts, config.word_means * config.embedding_size]
        (d, d_counts, d_means), (s, s_counts, s_means) = document.split(sizes, 2), summary.split(sizes, 2)
        logits, hidden = s @ d.mT, self._first_layer(d[:, None], s[:, :, None])
        if config.word_counts:
            overlap = _OVERLAP_SCALE * (s_counts.detach() @ d_counts.detach().mT)
            logits = logits + self.overlap_attention * overlap
            hidden = hidden.addcmul(overlap[..., None], self.overlap_hidden)
        if config.word_means:
            similarity = _SIMILARITY_SCALE * (s_means.detach() @ d_means.detach().mT)
            logits = logits + self.similarity_attention * similarity
            hidden = hidden.addcmul(similarity[..., None], self.similarity_hidden)
        return Pairs(logits, hidden)

    def _first_layer(self, d: Tensor, s: Tensor) -> Tensor:
        """Return (article, s, d, hidden), from (article, 1, d, size) and (article, s, 1, size)."""
        if self.training and self.config.dropout:
            # One dropout mask for each d keeps the layer linear in s.
            kept = self.dropout(torch.ones_like(d).repeat(1, 1, 1, 3))
            return self.mix(kept * torch.cat(torch.broadcast_tensors(d, s, d * s), -1))
        of_document, of_summary, of_product = self.mix.weight.chunk(3, 1)
        return s @ of_summary.T + (d @ of_document.T + self.mix.bias) + (d * s) @ of_product.T

    def forward(self, pairs: Pairs, summary_mask: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 2: P(d | S) as (article, d), and the attention as (article, d, s)."""
        attention = pairs.logits.masked_fill(~summary_mask[..., None], -torch.inf).softmax(1)
        return self.chance((attention[..., None] * pairs.hidden).sum(1)), attention.mT

    def chance(self, hidden: Tensor) -> Tensor:
        return self.mlp(hidden).squeeze(-1).float().sigmoid()

    def salience(self, chances: Tensor) -> Tensor:
        """Each sentence's term of log P(D | S), equation 3."""
        return (self.config.floor + chances).clamp(min=1e-8).log()

    def select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        return self.select_many([sentences], [length])[0]

    def select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        # The model ignores sentence order. Sorting makes even its rounding and ties independent of the order.
        orders = [
            sorted(range(len(article)), key=[each.tokens for each in article].__getitem__) for article in articles
        ]
        ordered = [[article[index] for index in order] for article, order in zip(articles, orders, strict=True)]
        vectors = self._vectors(list(chain.from_iterable(ordered))).split(list(map(len, articles)))
        return list(map(self._extract, ordered, orders, vectors, lengths))

    def _extract(self, ordered: list[Sentence], order: list[int], vectors: Tensor, length: Length) -> Selection:
        """Algorithm 1. Scores are salience from 0 to 1, and a sentence's score is its salience as a summary alone."""
        long_enough = self._long_enough(ordered)
        readers = np.flatnonzero(long_enough)
        sample = np.linspace(0, len(readers) - 1, min(len(readers), self.config.shortlist)).astype(int)
        document, summary = vectors[None, readers[sample]], None
        alone = self._scores(document, vectors, None) * long_enough
        ranking = (-alone).argsort(kind="stable")
        picker = Picker(ordered, length)
        while picker.wants_more:
            scores = alone
            if picker.steps:
                left = ranking[picker.unpicked[ranking]]
                left = (left[long_enough[left]] if long_enough[left].any() else left)[: self.config.shortlist]
                scores = np.full(len(ordered), -np.inf)
                scores[left] = self._scores(document, vectors[left], summary)
            for pick in picker.take(scores):
                if picker.wants_more:
                    summary = self.pairs(document, vectors[None, [pick]]).joined(summary)
        steps = [
            replace(step, index=order[step.index], candidates={order[i]: v for i, v in step.candidates.items()})
            for step in picker.steps
        ]
        notice = (
            f"Long text: DeepChannel scored every sentence against a sample of {len(sample)}, "
            f"then picked from the best {len(sample)}."
        )
        return Selection(alone[np.argsort(order)], steps, [notice] if len(sample) < len(readers) else [])

    @torch.inference_mode()
    def weigh(self, article: Sequence[Sentence], summary: Sequence[Sentence]) -> Salience:
        """Equations 2, 3 and 5. As in training and extraction, the article's short sentences don't count."""
        indices = np.flatnonzero(self._long_enough(article)).tolist()
        rows = [article[index] for index in indices]
        document, unrelated = self._vectors(rows), unrelated_summaries()
        chances, attention = self._weigh(document, self._vectors(summary))
        others = self._vectors(list(chain.from_iterable(unrelated))).split(list(map(len, unrelated)))
        level = np.median([self._weigh(document, other)[0].numpy() for other in others], 0)
        own = {tuple(words(sentence.tokens)) for sentence in summary}
        forms = ((sentence.tokens, tokenize(sentence.summary_line)) for sentence in rows)  # The second has its speaker.
        quoted = [any(tuple(words(tokens)) in own for tokens in both) for both in forms]
        terms = self.salience(chances).double()
        return Salience(
            indices,
            [sentence.line for sentence in summary],
            attention.numpy(),
            chances.numpy(),
            covered=np.where(quoted, 1, (chances.numpy() - level).clip(min=0)),
            total=terms.sum().item(),
            score=self._scaled(terms.mean()).item(),
            penalty=penalty(attention[None], length_mask([len(rows)]), length_mask([len(summary)])).item(),
        )

    def _weigh(self, document: Tensor, summary: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 2 for one article of any length: (d,) chances and (d, s) attention, on the CPU."""
        in_summary = length_mask([len(summary)]).to(self.device)
        found = [self(self.pairs(some[None], summary[None]), in_summary) for some in document.split(_AT_ONCE)]
        chances, attention = (torch.cat(parts, 1)[0].cpu() for parts in zip(*found, strict=True))
        return chances, attention

    def _vectors(self, sentences: Sequence[Sentence]) -> Tensor:
        found = []
        for start in range(0, len(sentences), _ENCODED_AT_ONCE):
            *tensors, ended = self.batch([sentence.tokens for sentence in sentences[start : start + _ENCODED_AT_ONCE]])
            found.append(self.encode(Sentences._make([*(tensor.to(self.device) for tensor in tensors), ended])))
        return torch.cat(found)

    def is_long_enough(self, tokens: Sequence[str]) -> bool:
        return len(words(tokens)) >= self.config.shortest and not (self.config.authors_text and tokens[-1] == ":")

    def _long_enough(self, sentences: Sequence[Sentence]) -> np.ndarray:
        found = np.array([self.is_long_enough(sentence.tokens) for sentence in sentences])
        return found | ~found.any()  # if all sentences are short, allow them all

    def _scores(self, document: Tensor, candidates: Tensor, summary: Pairs | None) -> np.ndarray:
        """Return the scaled salience of the summary with each candidate added."""
        means = [
            self.salience(self.chance(self.pairs(document, some[None]).joined(summary).hidden))[0].mean(-1)
            for some in candidates.split(_AT_ONCE)
        ]
        return self._scaled(torch.cat(means).cpu()).numpy()

    def _scaled(self, mean_salience: Tensor) -> Tensor:
        """Return the geometric mean of floor + P(d | S), minus the floor."""
        return (mean_salience.double().exp() - self.config.floor).clamp(0, 1)


@lru_cache(maxsize=CACHED_WORDS)
def _stem_hash(token: str) -> int:
    return zlib.crc32(stem(token).encode(errors="replace"))


def _init_as_authors(network: DeepChannel) -> None:
    for name, parameter in network.named_parameters():
        if "bias" in name:
            nn.init.zeros_(parameter)
        elif name.startswith("gru."):
            nn.init.normal_(parameter, std=0.01)
        elif name.startswith(("mix.", "mlp.")):
            nn.init.kaiming_normal_(parameter)


@torch.no_grad()
def _init_as_running_mean(gru: nn.GRU) -> None:
    """Start the GRU as a running mean of its words, over spans of 2 to 40 (Tallec and Ollivier 2018).

    By default its last state holds only the last few words, and unlearning that would use up a small corpus.
    """
    update, new = (slice(gate * gru.hidden_size, (gate + 1) * gru.hidden_size) for gate in (1, 2))
    gru.get_parameter("bias_hh_l0")[update] = torch.linspace(1, 39, gru.hidden_size).log()
    nn.init.normal_(gru.get_parameter("weight_ih_l0")[new], std=gru.input_size**-0.5)


def penalty(attention: Tensor, document_mask: Tensor, summary_mask: Tensor) -> Tensor:
    """Equation 5, for each article: low when attention is sharp and shared evenly among the summary's sentences."""
    attention = attention.float() * document_mask[..., None]  # (article, d, s)
    even_share = document_mask.sum(-1, keepdim=True) / summary_mask.sum(-1, keepdim=True)
    return torch.linalg.matrix_norm(attention.mT @ attention - torch.diag_embed(even_share * summary_mask))
