"""Read a checkpoint's card, which records how it was made, and verify its files. Nothing here imports torch."""

import hashlib
import json
from pathlib import Path
from typing import Any

from summarizers.errors import InputError
from summarizers.text.document import TEXT_VERSION

FORMAT_VERSION = 2  # Format 1 has no graph, and its wordcover has no main-point head.
CARD, WEIGHTS, VOCABULARY, GRAPH = "checkpoint.json", "model.safetensors", "vocabulary.json", "model.onnx"


def read_card(folder: Path) -> dict[str, Any]:
    try:
        card: dict[str, Any] = json.loads(_read(folder, CARD))
        version, text_version = int(card["format_version"]), card["text_version"]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        raise damaged(folder, f"{CARD} is not a checkpoint's card") from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"The checkpoint {folder} has format {version}; this sumlens reads up to {FORMAT_VERSION}. Upgrade it."
        )
    if text_version not in range(1, TEXT_VERSION + 1):
        raise InputError(
            f"The checkpoint {folder} has text version {text_version!r}; this sumlens knows 1 to {TEXT_VERSION}. "
            "Upgrade it."
        )
    return card


def read_files(folder: Path, *names: str) -> dict[str, bytes]:
    """Read the named files of a checkpoint, and check each against its SHA-256 hash on the card."""
    hashes, files = read_card(folder).get("sha256", {}), {name: _read(folder, name) for name in names}
    for name, content in files.items():
        if hashlib.sha256(content).hexdigest() != hashes.get(name):
            raise damaged(folder, f"{name} is not the file that was saved")
    return files


def damaged(folder: Path, cause: str) -> InputError:
    return InputError(f"The checkpoint {folder} is damaged: {cause}.")


def _read(folder: Path, file: str) -> bytes:
    try:
        return (folder / file).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file} of the checkpoint {folder}: {error.strerror}.") from None
