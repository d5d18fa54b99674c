"""A frozen encoder from transformers, which turns sentences into the states of its last four layers."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from summarizers import hub
from summarizers.errors import InputError
from summarizers.files import cache_array, cached_array
from summarizers.models.layers import to_device, unpad_rows
from summarizers.models.wordpieces import Windows, Wordpieces
from summarizers.text.tokens import Tokens

LAYERS = 4
# These models use full attention, so a precomputed mask is correct. Others, such as ModernBERT, build their own.
_FULL_ATTENTION = ("bert", "distilbert", "roberta", "xlm-roberta")
_LONGEST_WINDOW = 512
_PIECES_AT_ONCE = {"cpu": 384, "cuda": 16_384}  # on a CPU, larger batches gain nothing and hold more padding
_CACHED_SENTENCES = 4000  # the latest articles stay in memory, for the other models that read them
_STORE: ContextVar[Path | None] = ContextVar("store", default=None)
_LOADING = threading.Lock()


@contextmanager
def storing_means(folder: Path) -> Iterator[None]:
    """Cache sentence means in the folder within this block. Use it for corpora, not for users' text."""
    token = _STORE.set(folder)
    try:
        yield
    finally:
        _STORE.reset(token)


def download_notice(name: str) -> str | None:
    return hub.download_notice(name, "encoder")


def load_encoder(name: str, depth: int = 0) -> "Encoder":
    """Load an encoder by hub id or folder, with its first `depth` layers (0 for all). Models share loaded encoders."""
    with _LOADING:
        return _load_encoder(name, depth)


@lru_cache(maxsize=2)
def _load_encoder(name: str, depth: int) -> "Encoder":
    import transformers  # takes seconds, so only BERT models import it

    with hub.loading(name, "encoder", "Models without -bert need no download.") as options:
        config = transformers.AutoConfig.from_pretrained(name, **options)
        config.num_hidden_layers = min(depth or config.num_hidden_layers, config.num_hidden_layers)
        if config.is_encoder_decoder or config.num_hidden_layers + 1 < LAYERS:  # the embeddings count as one
            raise InputError(f"{name} is not a text encoder, or has fewer than {LAYERS - 1} layers to use.")
        tokenizer = hub.load_tokenizer(name, options)
        model = transformers.AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **options)
        return Encoder(model, tokenizer)


class Encoder:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.width: int = LAYERS * model.config.hidden_size
        self._model = model.eval().requires_grad_(False)
        longest = min(_LONGEST_WINDOW, getattr(model.config, "max_position_embeddings", _LONGEST_WINDOW))
        self.wordpieces = Wordpieces(tokenizer, longest)
        # Leave out the pooler: it is unused, and starts at random if the weight files lack it.
        samples = (each.flatten()[:64].numpy().tobytes() for key, each in model.named_parameters() if "pool" not in key)
        self._fingerprint = hashlib.sha256(b"".join(samples)).hexdigest()
        # Hash the word vectors: any further training changes them, and transformers never renames or reorders them.
        words = model.get_input_embeddings().weight[::16].half().numpy()
        self.word_vectors_hash = hashlib.sha256(words.tobytes()).hexdigest()[:16]
        self._recent: OrderedDict[str, Tensor] = OrderedDict()
        self._lock = threading.Lock()

    def pieces(self, windows: Windows) -> Tensor:
        """Return (wordpiece, width) states in the articles' order, on the windows' device, without a GPU sync."""
        return torch.cat(list(self._read(windows))).index_select(0, windows.order)

    def means(self, articles: Sequence[Tokens], whole: bool, device: torch.device) -> list[Tensor]:
        """Return each article's (sentence, width) means, in float16 so that cached and fresh ones are equal."""
        keys = [self._key(article, whole) for article in articles]
        found = {key: means for key in keys if (means := self._recall(key)) is not None}
        missing = {key: article for key, article in zip(keys, articles, strict=True) if key not in found}
        if missing:
            fresh = self._fresh_means(list(missing.values()), whole, device)
            for key, means in zip(missing, fresh.split(list(map(len, missing.values()))), strict=True):
                found[key] = means.half()
                self._add_to_cache(key, found[key])
        return [found[key] for key in keys]

    def _key(self, article: Tokens, whole: bool) -> str:
        text = "\n".join([self._fingerprint, str(whole), *map(" ".join, article)])
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]

    def _recall(self, key: str) -> Tensor | None:
        if (folder := _STORE.get()) is None:
            return self._recent.get(key)
        means = cached_array(folder / key[:2] / f"{key}.npy")
        return None if means is None else torch.from_numpy(means)

    def _add_to_cache(self, key: str, means: Tensor) -> None:
        if folder := _STORE.get():
            cache_array(folder / key[:2] / f"{key}.npy", means.numpy())
            return
        with self._lock:
            self._recent[key] = means
            while len(self._recent) > 1 and sum(map(len, self._recent.values())) > _CACHED_SENTENCES:
                self._recent.popitem(last=False)

    def _fresh_means(self, articles: Sequence[Tokens], whole: bool, device: torch.device) -> Tensor:
        """Compute (sentence, width) means with running sums, since a long text's wordpieces would fill the memory."""
        windows, sizes = self.wordpieces.windows(articles, whole)
        counts = torch.tensor(sizes)
        owners = torch.arange(len(sizes)).repeat_interleave(counts)[windows.order.argsort()].to(device)
        sums, done = torch.zeros(len(sizes), self.width, device=device), 0
        for states in self._read(to_device(windows, device)):
            sums.index_add_(0, owners[done : done + len(states)], states.float())
            done += len(states)
        return sums.cpu() / counts[:, None]

    @torch.no_grad()
    def _read(self, windows: Windows) -> Iterator[Tensor]:
        """Yield (wordpiece, width) states for a few windows at a time, without their special tokens."""
        device, first, last = windows.ids.device, len(self.wordpieces.opening), len(self.wordpieces.closing)
        model, done = self._model.to(device), 0
        while done < len(windows.lengths):
            longest = windows.lengths[done]
            some = slice(done, done + max(1, _PIECES_AT_ONCE.get(device.type, 0) // longest))
            places, ends = torch.arange(longest, device=device), windows.ends[some, None]
            real = places < ends
            if model.config._attn_implementation == "sdpa" and model.config.model_type in _FULL_ATTENTION:
                real = real[:, None, None]  # A 4-D mask is used as it is, without a GPU sync.
            ids = windows.ids[some, :longest].long()
            layers = model(input_ids=ids, attention_mask=real, output_hidden_states=True).hidden_states[-LAYERS:]
            count = sum(windows.lengths[some]) - len(ends) * (first + last)
            yield unpad_rows(torch.cat(layers, -1), (places >= first) & (places < ends - last), count)
            done = some.stop
