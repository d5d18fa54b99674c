"""Tokenize sentences for a pretrained encoder: wordpieces, in windows of whole sentences. This needs no GPU."""

import threading
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from summarizers.text.tokens import Tokens

Window = list[list[int]]  # the wordpieces of sentences that are read together


class Windows(NamedTuple):
    """A batch of windows, sorted longest first so that neighbours need little padding."""

    ids: Tensor  # (window, place), with the special tokens
    ends: Tensor  # (window,): its length
    lengths: Sequence[int]  # `ends` as a list, which can be read without a GPU sync
    order: Tensor  # (wordpiece,): maps article order to window order, not counting special tokens


class Wordpieces:
    """Splits our tokens, not the raw text, so that lower-cased, tokenized corpora and pasted text look alike."""

    def __init__(self, tokenizer: Any, longest: int) -> None:
        self._tokenizer, self._lock = tokenizer, threading.Lock()
        probe = tokenizer("a", return_special_tokens_mask=True)
        ids, special = probe["input_ids"], probe["special_tokens_mask"]
        self.opening, self.closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
        self._room = min(longest, tokenizer.model_max_length) - len(self.opening) - len(self.closing)

    def windows(self, articles: Sequence[Tokens], whole: bool) -> tuple[Windows, list[int]]:
        """Return the windows and each sentence's wordpiece count. Unless `whole`, a window holds one sentence."""
        windows = [window for article in articles for window in self._windows(article, whole)]
        sizes = np.array([sum(map(len, window)) for window in windows])
        ranked = (-sizes).argsort(kind="stable")
        lengths = sizes[ranked] + len(self.opening) + len(self.closing)
        ids = np.zeros((len(windows), lengths[0]), np.int32)
        for row, index, length in zip(ids, ranked, lengths, strict=True):
            row[:length] = [*self.opening, *chain.from_iterable(windows[index]), *self.closing]
        order = ranked.repeat(sizes[ranked]).argsort(kind="stable")
        packed = Windows(torch.from_numpy(ids), torch.from_numpy(lengths), lengths.tolist(), torch.from_numpy(order))
        return packed, list(map(len, chain.from_iterable(windows)))

    def _windows(self, article: Tokens, whole: bool) -> list[Window]:
        """Pack the sentences into windows. A sentence is never split, and is truncated only if it exceeds a window."""
        texts = [f" {' '.join(tokens)} .".encode(errors="replace").decode() for tokens in article]
        with self._lock:  # a tokenizer resets its options on each call, so threads must take turns
            sentences = self._tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        windows: list[Window] = []
        used = self._room
        for sentence in sentences:
            if not whole or used + len(sentence) > self._room:
                windows.append([])
                used = 0
            windows[-1].append(sentence[: self._room])
            used += len(sentence)
        return windows
