"""Pretrained models from the Hugging Face hub or from a folder. Code that comes with a model is never run."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from summarizers.errors import InputError

log = logging.getLogger(__name__)
# A cached model needs a weights file and a tokenizer file. Another program may have fetched only the weights.
_NEEDED = (
    ("model.safetensors", "pytorch_model.bin", "model.safetensors.index.json", "pytorch_model.bin.index.json"),
    ("tokenizer.json", "vocab.txt", "vocab.json", "spiece.model", "sentencepiece.bpe.model", "spm.model"),
)
_SECONDS_TO_ANSWER = 10
_USUAL_WINDOW, _NO_WINDOW = 512, 10**6  # tokens; transformers gives a huge number for a length that is not known
_BATCH_CHARACTERS = {"cpu": 5_000, "cuda": 100_000}  # on a CPU, larger batches gain nothing and hold more padding
_LOADING = threading.Lock()
_LOADED: dict[tuple[object, ...], "Pretrained"] = {}


def download_notice(name: str, noun: str = "model") -> str | None:
    """Return a notice for the user if using this model will download it, and None otherwise."""
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = (any(isinstance(try_to_load_from_cache(name, file), str) for file in files) for files in _NEEDED)
        if os.path.isdir(name) or all(cached):
            return None
    except ValueError:  # the name is not a valid hub id; loading will report that
        return None
    return f"Downloading the {noun} {name} from the Hugging Face hub. This happens once."


def downloaded_bytes(name: str) -> int:
    """Return how many bytes of a model are in the hub's cache, including files that are still downloading."""
    from huggingface_hub.constants import HF_HUB_CACHE

    size = 0
    for file in Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "blobs").glob("*"):
        with suppress(OSError):  # the file has just finished downloading and was renamed
            size += file.stat().st_size
    return size


@contextmanager
def loading(name: str, noun: str = "model", remedy: str = "") -> Iterator[dict[str, Any]]:
    """Yields the options for from_pretrained. It announces a download, and turns any failure into an InputError."""
    import transformers  # The import takes seconds, so only users of pretrained models wait for it.

    transformers.logging.set_verbosity_error()  # it would list the pre-training heads that go unused
    transformers.logging.disable_progress_bar()
    if notice := download_notice(name, noun):
        if not _reachable(name):
            cause = "the hub did not answer, or has no such model"
            raise InputError(f"Cannot download the {noun} {name}: {cause}. {remedy}".strip())
        log.warning(notice)
        transformers.logging.enable_progress_bar()
    try:
        yield {"local_files_only": not notice, "trust_remote_code": False}
    except InputError:
        raise
    except Exception as error:  # each library raises its own exception types for a broken connection or a damaged file
        reason = str(error).partition("\n")[0] or type(error).__name__
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which sumlens does not run."
        raise InputError(f"Cannot {'download' if notice else 'load'} the {noun} {name}: {reason}") from None


def load_tokenizer(name: str, options: dict[str, Any]) -> Any:
    """Load a model's tokenizer. Call this inside `loading`, with the options that it yields."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):  # Without its files, transformers makes an empty one.
        raise InputError(f"The model {name} lacks its tokenizer's files, so it would know no word.")
    return tokenizer


def _reachable(name: str) -> bool:
    """Check with one request that the hub has the model. Offline, a download would retry for half a minute."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_SECONDS_TO_ANSWER)
    except Exception:  # the exception types depend on which HTTP library this version of huggingface_hub uses
        return False
    return True


class Pretrained:
    """A model with its tokenizer, which threads can share."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model.eval().requires_grad_(False), tokenizer
        limits = (tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", _NO_WINDOW))
        self.window: int = min(limits) if min(limits) < _NO_WINDOW else _USUAL_WINDOW  # the most tokens that it reads
        self._tokenizing = threading.Lock()  # a call sets the tokenizer's padding and truncation for all its users

    def encode(self, *texts: list[str]) -> Any:
        """Tokenize texts, or pairs of texts, into one padded batch, truncating each to the window."""
        with self._tokenizing:
            batch = self.tokenizer(*texts, padding=True, truncation=True, max_length=self.window, return_tensors="pt")
        return batch.to(self.model.device)

    def batches(self, *texts: Sequence[str]) -> Iterator[tuple[list[int], Any]]:
        """Encode the texts in batches of similar length. Yield each batch's text indices and its encoding."""
        sizes = [sum(map(len, parts)) for parts in zip(*texts, strict=True)]
        order = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
        while order:
            count = max(1, _BATCH_CHARACTERS.get(self.model.device.type, 0) // max(sizes[order[0]], 1))
            places, order = order[:count], order[count:]
            yield places, self.encode(*([column[place] for place in places] for column in texts))


def load_pretrained(name: str, auto_class: str, device: str = "cpu", layers: int | None = None) -> Pretrained:
    """Load a model once. `auto_class` names a class such as AutoModel, and `layers` keeps only the first layers."""
    key = name, auto_class, device, layers
    if key not in _LOADED:  # a model that is loaded need not wait for another's download
        with _LOADING:
            _LOADED[key] = _LOADED.get(key) or _load_pretrained(*key)
    return _LOADED[key]


def _load_pretrained(name: str, auto_class: str, device: str, layers: int | None) -> Pretrained:
    import torch
    import transformers

    with loading(name) as options:
        config = transformers.AutoConfig.from_pretrained(name, **options)
        loader = getattr(transformers, auto_class)
        if type(config) not in loader._model_mapping:
            raise InputError(f"{name} is a {config.model_type} model, which transformers' {auto_class} can't load.")
        if layers:
            config.num_hidden_layers = layers
        tokenizer = load_tokenizer(name, options)
        model = loader.from_pretrained(name, config=config, dtype=torch.float32, **options)
    return Pretrained(model.to(device), tokenizer)
