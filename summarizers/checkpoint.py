"""A checkpoint is a folder: float16 weights, a vocabulary, a card in JSON, and for wordcover an ONNX graph."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch

from summarizers.cards import CARD, FORMAT_VERSION, GRAPH, VOCABULARY, WEIGHTS, damaged, read_card, read_files
from summarizers.errors import InputError
from summarizers.files import staged
from summarizers.models.bert_extractor import BertExtractor
from summarizers.models.deepchannel import DeepChannel
from summarizers.models.extractor import Extractor
from summarizers.models.network import Network
from summarizers.models.refresh import Refresh
from summarizers.models.summarunner import SummaRuNNer
from summarizers.models.wordcover.network import WordCover
from summarizers.text.document import TEXT_VERSION
from summarizers.text.vocabulary import Vocabulary

_FILES = {CARD, WEIGHTS, VOCABULARY}
NETWORKS: dict[str, type[Network]] = {
    network.kind: network for network in (Extractor, BertExtractor, DeepChannel, SummaRuNNer, Refresh, WordCover)
}


def check_replaceable(folder: Path) -> None:
    """Refuse to export over anything but an empty folder or an earlier checkpoint."""
    if folder.exists() and not (folder.is_dir() and _names(folder) in (set(), _FILES, _FILES | {GRAPH})):
        raise InputError(f"{folder} exists and holds more than a checkpoint; move it or choose another folder.")


def _names(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} - {".DS_Store"}


def save(folder: Path, name: str, network: Network, provenance: Mapping[str, Any]) -> None:
    check_replaceable(folder)
    tensors = {key: value.detach().cpu().half().contiguous() for key, value in network.state_dict().items()}
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError(f"The weights of {name} don't fit in float16: training diverged, so lower learning_rate.")
    files = {WEIGHTS: safetensors.torch.save(tensors), VOCABULARY: json.dumps(network.vocabulary.tokens).encode()}
    if isinstance(network, WordCover):
        from summarizers.models.wordcover.export import graph  # Loading a checkpoint doesn't need ONNX's library.

        files[GRAPH] = graph(network)
    card = {
        "format_version": FORMAT_VERSION,
        "text_version": TEXT_VERSION,
        "name": name,
        "kind": network.kind,
        "config": asdict(network.config),
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "sha256": {file: hashlib.sha256(content).hexdigest() for file, content in files.items()},
        **({"encoder_hash": network.encoder_hash} if isinstance(network, BertExtractor) else {}),
        **provenance,
    }
    with staged(folder) as draft:
        draft.mkdir()
        for file, content in (files | {CARD: (json.dumps(card, indent=2) + "\n").encode()}).items():
            (draft / file).write_bytes(content)


def load_network(folder: Path) -> Network:
    card, files = read_card(folder), read_files(folder, WEIGHTS, VOCABULARY)
    try:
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
        raise damaged(folder, f"{CARD} does not describe its weights") from None
    if isinstance(network, BertExtractor):
        network.encoder_hash = card.get("encoder_hash")
    return network.requires_grad_(False)
