"""A frozen encoder from transformers, which turns sentences into the states of its last four layers."""

import hashlib
import logging
import os
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from summarizers.errors import InputError
from summarizers.files import staged
from summarizers.models.network import Tokens

log = logging.getLogger(__name__)
LAYERS = 4
_LONGEST_WINDOW = 512
_PIECES_AT_ONCE = {"cpu": 384, "cuda": 16_384}  # on a CPU, larger batches gain nothing and hold more padding
_REMEMBERED_SENTENCES = 4000  # the latest articles stay in memory, for the other models that read them
_STORE: ContextVar[Path | None] = ContextVar("store", default=None)
_LOADING = threading.Lock()

Window = list[list[int]]  # the wordpieces of sentences that are read together


@contextmanager
def storing_means(folder: Path) -> Iterator[None]:
    """Within this block, sentence means are kept in the folder and read back from it. For corpora, not users' text."""
    token = _STORE.set(folder)
    try:
        yield
    finally:
        _STORE.reset(token)


def download_notice(name: str) -> str | None:
    """What to tell the user, if using this encoder will download it."""
    from huggingface_hub import try_to_load_from_cache

    try:
        files = ("model.safetensors", "pytorch_model.bin", "model.safetensors.index.json")
        if os.path.isdir(name) or any(isinstance(try_to_load_from_cache(name, file), str) for file in files):
            return None
    except ValueError:  # no hub id, which loading will say
        return None
    return f"Downloading the encoder {name} from the Hugging Face hub. This happens once."


def load_encoder(name: str, depth: int = 0) -> "Encoder":
    """By hub id or folder, with its first `depth` layers, or all at 0. Models that ask for the same one share it."""
    with _LOADING:
        return _load_encoder(name, depth)


@lru_cache(maxsize=2)
def _load_encoder(name: str, depth: int) -> "Encoder":
    import transformers  # seconds, which only a BERT model should pay

    transformers.logging.set_verbosity_error()  # it would list the pre-training heads that go unused
    transformers.logging.disable_progress_bar()
    if notice := download_notice(name):
        _check_reachable(name)
        log.warning(notice)
    try:
        config = transformers.AutoConfig.from_pretrained(name, local_files_only=not notice)
        config.num_hidden_layers = min(depth or config.num_hidden_layers, config.num_hidden_layers)
        if config.is_encoder_decoder or config.num_hidden_layers + 1 < LAYERS:  # the embeddings count as one
            raise InputError(f"{name} is not a text encoder, or has fewer than {LAYERS - 1} layers to use.")
        # The weights come last, so that having them means that the download is whole.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=not notice)
        model = transformers.AutoModel.from_pretrained(
            name, config=config, local_files_only=not notice, dtype=torch.float32
        )
        return Encoder(model, tokenizer)
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot load the encoder {name}: {str(error).splitlines()[0]}") from None


def _check_reachable(name: str) -> None:
    """One request: offline, the download itself would go on retrying for half a minute."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"))
    except Exception:  # which ones depends on the HTTP library that this version of the hub's client uses
        raise InputError(
            f"Cannot download the encoder {name}: this machine is offline, or the hub has no such model. "
            "Models without -bert need no download."
        ) from None


class Encoder:
    """It reads our tokens and not the raw text, so that lower-cased, tokenized corpora and pasted text look alike."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.width: int = LAYERS * model.config.hidden_size
        self._model, self._tokenizer = model.eval().requires_grad_(False), tokenizer
        probe = tokenizer("a", return_special_tokens_mask=True)
        ids, special = probe["input_ids"], probe["special_tokens_mask"]
        self._opening, self._closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
        longest = min(_LONGEST_WINDOW, getattr(model.config, "max_position_embeddings", _LONGEST_WINDOW))
        self._room = min(longest, tokenizer.model_max_length) - len(self._opening) - len(self._closing)
        # A pooler that the files lack starts at random, and plays no part here.
        samples = (each.flatten()[:64].numpy().tobytes() for key, each in model.named_parameters() if "pool" not in key)
        self._fingerprint = hashlib.sha256(b"".join(samples)).hexdigest()
        self._recent: OrderedDict[str, Tensor] = OrderedDict()
        self._lock = threading.Lock()

    def pieces(self, articles: Sequence[Tokens], whole: bool, device: torch.device) -> list[Tensor]:
        """(wordpiece, width) for each sentence of each article. `whole` reads an article in windows of sentences."""
        return self._read(articles, whole, device, pooled=False)

    def means(self, articles: Sequence[Tokens], whole: bool, device: torch.device) -> list[Tensor]:
        """(sentence, width) for each article, in float16, so that stored and fresh ones are the same."""
        keys = [self._key(article, whole) for article in articles]
        found = {key: means for key in keys if (means := self._recall(key)) is not None}
        missing = {key: article for key, article in zip(keys, articles, strict=True) if key not in found}
        rows = iter(self._read(list(missing.values()), whole, device, pooled=True))
        for key, article in missing.items():
            found[key] = torch.stack(list(islice(rows, len(article)))).half().cpu()
            self._remember(key, found[key])
        return [found[key] for key in keys]

    def _key(self, article: Tokens, whole: bool) -> str:
        text = "\n".join([self._fingerprint, str(whole), *map(" ".join, article)])
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]

    def _recall(self, key: str) -> Tensor | None:
        if (folder := _STORE.get()) is None:
            return self._recent.get(key)
        path = folder / key[:2] / f"{key}.npy"
        return torch.from_numpy(np.load(path)) if path.exists() else None

    def _remember(self, key: str, means: Tensor) -> None:
        if folder := _STORE.get():
            with staged(folder / key[:2] / f"{key}.npy") as draft, draft.open("wb") as file:
                np.save(file, means.numpy())
            return
        with self._lock:
            self._recent[key] = means
            while len(self._recent) > 1 and sum(map(len, self._recent.values())) > _REMEMBERED_SENTENCES:
                self._recent.popitem(last=False)

    @torch.no_grad()
    def _read(self, articles: Sequence[Tokens], whole: bool, device: torch.device, pooled: bool) -> list[Tensor]:
        windows = [window for article in articles for window in self._windows(article, whole)]
        rows = [[*self._opening, *chain.from_iterable(window), *self._closing] for window in windows]
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        found: list[list[Tensor]] = [[] for _ in rows]
        done = 0
        while done < len(order):
            longest = len(rows[order[done]])
            batch = order[done : done + max(1, _PIECES_AT_ONCE.get(device.type, 0) // longest)]
            ids = torch.tensor([rows[index] + [0] * (longest - len(rows[index])) for index in batch], device=device)
            real = torch.arange(longest) < torch.tensor([len(rows[index]) for index in batch])[:, None]
            output = self._model.to(device)(input_ids=ids, attention_mask=real.to(device), output_hidden_states=True)
            for index, states in zip(batch, torch.cat(output.hidden_states[-LAYERS:], -1), strict=True):
                sizes = list(map(len, windows[index]))
                sentences = states[len(self._opening) :][: sum(sizes)].split(sizes)
                found[index] = [sentence.mean(0) if pooled else sentence for sentence in sentences]
            done += len(batch)
        return list(chain.from_iterable(found))

    def _windows(self, article: Tokens, whole: bool) -> list[Window]:
        """Every sentence is in one window, and is cut only if it fills one alone."""
        texts = [f" {' '.join(tokens)} .".encode(errors="replace").decode() for tokens in article]
        with self._lock:  # a tokenizer sets its options anew in each call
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
