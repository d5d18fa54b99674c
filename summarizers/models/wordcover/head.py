"""The head that gives each sentence its chance of stating the article's main point."""

import torch
from torch import Tensor, nn

from summarizers.models.layers import NEVER
from summarizers.models.wordcover import features
from summarizers.models.wordcover.main_point import FEATURES
from summarizers.models.wordcover.words import Words


class MainPointHead(nn.Module):
    """Pools each sentence's words, adds what `describe` says of it, and weighs it against its neighbours."""

    def __init__(self, embedding_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.from_embedding = nn.Linear(embedding_size, size, bias=False)
        self.from_features = nn.Linear(features.FEATURES, size)
        self.convolve = nn.Linear(3 * size, size)
        self.from_words = nn.Linear(2 * size, size, bias=False)
        self.from_description = nn.Linear(FEATURES, size)
        self.in_context = nn.Linear(4 * size, size)
        self.score = nn.Linear(size, 1, bias=False)
        self.prior = nn.Linear(FEATURES, 1, bias=False)
        self.dropout = nn.Dropout(dropout)
        for last in (self.score, self.prior):  # until the head is trained, every sentence is as likely as the next
            nn.init.zeros_(last.weight)

    def forward(self, vectors: Tensor, words: Words, description: Tensor) -> Tensor:
        """(article, sentence): logits, from each word's vector and each sentence's row of `describe`."""
        hidden = self.from_embedding(self.dropout(vectors)) + self.from_features(words.features)
        windows = nn.functional.pad(hidden, (0, 0, 0, 1)).index_select(0, words.beside).view(hidden.shape[0], -1)
        pooled = self.dropout(words.sentences.pool(self.convolve(windows).relu().float()))
        sentences = (self.from_words(pooled) + self.from_description(description)).relu().float()  # (sentence, size)
        padded = nn.functional.pad(nn.functional.embedding(words.grid, sentences) * words.mask[..., None], (0, 0, 1, 1))
        article = words.articles.mean(sentences)[:, None].expand(-1, words.mask.shape[1], -1)
        context = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:], article], -1)
        logits = self.score(self.in_context(context).relu()) + self.prior(description)[words.grid]
        return logits.squeeze(-1).float().masked_fill(~words.mask, NEVER)
