"""A checkpoint is a folder: float16 weights, a vocabulary, and a card in JSON that says how it was made."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch

from summarizers.errors import InputError
from summarizers.files import staged
from summarizers.models.bert_extractor import BertExtractor
from summarizers.models.deepchannel import DeepChannel
from summarizers.models.extractor import Extractor
from summarizers.models.network import Network
from summarizers.models.wordcover.network import WordCover
from summarizers.text.document import TEXT_VERSION
from summarizers.text.vocabulary import Vocabulary

FORMAT_VERSION = 1
CARD, WEIGHTS, VOCABULARY = "checkpoint.json", "model.safetensors", "vocabulary.json"
NETWORKS: dict[str, type[Network]] = {
    network.kind: network for network in (Extractor, BertExtractor, DeepChannel, WordCover)
}


def check_replaceable(folder: Path) -> None:
    """Refuse to export over anything but an empty folder or an earlier checkpoint."""
    if folder.exists() and not (folder.is_dir() and _names(folder) in (set(), {CARD, WEIGHTS, VOCABULARY})):
        raise InputError(f"{folder} exists and holds more than a checkpoint; move it or choose another folder.")


def _names(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} - {".DS_Store"}


def save(folder: Path, name: str, network: Network, provenance: Mapping[str, Any]) -> None:
    check_replaceable(folder)
    tensors = {key: value.detach().cpu().half().contiguous() for key, value in network.state_dict().items()}
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError(f"The weights of {name} don't fit in float16: training diverged, so lower learning_rate.")
    files = {WEIGHTS: safetensors.torch.save(tensors), VOCABULARY: json.dumps(network.vocabulary.tokens).encode()}
    card = {
        "format_version": FORMAT_VERSION,
        "text_version": TEXT_VERSION,
        "name": name,
        "kind": network.kind,
        "config": asdict(network.config),
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "sha256": {file: hashlib.sha256(content).hexdigest() for file, content in files.items()},
        **provenance,
    }
    with staged(folder) as draft:
        draft.mkdir()
        for file, content in (files | {CARD: (json.dumps(card, indent=2) + "\n").encode()}).items():
            (draft / file).write_bytes(content)


def read_card(folder: Path) -> dict[str, Any]:
    try:
        card: dict[str, Any] = json.loads(_read(folder, CARD))
        version, text_version = int(card["format_version"]), card["text_version"]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        raise InputError(f"The checkpoint {folder} is damaged: {CARD} is not a checkpoint's card.") from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"The checkpoint {folder} has format {version}; this sumlens reads {FORMAT_VERSION}. Upgrade it."
        )
    if text_version not in range(1, TEXT_VERSION + 1):
        raise InputError(
            f"The checkpoint {folder} has text version {text_version!r}; this sumlens knows 1 to {TEXT_VERSION}. "
            "Upgrade it."
        )
    return card


def load_network(folder: Path) -> Network:
    card = read_card(folder)
    files = {file: _read(folder, file) for file in (WEIGHTS, VOCABULARY)}
    damaged = f"The checkpoint {folder} is damaged"
    try:
        for file, content in files.items():
            if hashlib.sha256(content).hexdigest() != card["sha256"][file]:
                raise InputError(f"{damaged}: {file} is not the file that was saved.")
        if card["kind"] not in NETWORKS:
            raise InputError(f"The checkpoint {folder} holds a network of unknown kind {card['kind']!r}.")
        kind = NETWORKS[card["kind"]]
        defaults = asdict(kind.config_type())
        config = kind.config_type(**{key: type(defaults[key])(value) for key, value in card["config"].items()})
        network = kind(config, Vocabulary(json.loads(files[VOCABULARY])))
        network.load_state_dict(safetensors.torch.load(files[WEIGHTS]))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError, AssertionError, AttributeError):
        raise InputError(f"{damaged}: {CARD} does not describe its weights.") from None
    return network.requires_grad_(False)


def _read(folder: Path, file: str) -> bytes:
    try:
        return (folder / file).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file} of the checkpoint {folder}: {error.strerror}.") from None
