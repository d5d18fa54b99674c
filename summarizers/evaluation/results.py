"""The measured tables: a JSON file for each experiment, which says how it was made and describes its own columns."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from summarizers import registry
from summarizers.cards import VOCABULARY, WEIGHTS, read_card
from summarizers.errors import InputError
from summarizers.files import staged

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "results"

Row = dict[str, Any]


@dataclass(frozen=True)
class Column:
    label: str
    digits: int | None = None  # decimal places to show; None for text and counts
    signed: bool = False  # a difference, shown with its sign


@dataclass(frozen=True)
class Table:
    """A row maps a column's key to its value, and KEY_low and KEY_high to the ends of its 95% interval, if any."""

    title: str
    method: str
    columns: dict[str, Column]
    rows: list[Row]


@dataclass(frozen=True)
class Results:
    name: str
    title: str
    command: str
    preset: str
    text_version: int
    data: list[dict[str, Any]]  # each corpus's folder, its files' hashes and the number of articles used
    checkpoints: dict[str, str]  # the hash of each one measured
    tables: dict[str, Table]
    recipes: dict[str, str] = field(default_factory=dict)  # a hash of the preset of each model that it trained


def result_names(folder: Path = SHIPPED) -> list[str]:
    return sorted(path.stem for path in folder.glob("[!.]*.json"))


def read_results(name: str, folder: Path = SHIPPED) -> Results:
    path = folder / f"{name}.json"
    try:
        content = json.loads(path.read_bytes())
        if (version := content.pop("format_version")) > FORMAT_VERSION:
            raise InputError(f"{path} has format {version}; this sumlens reads {FORMAT_VERSION}. Upgrade it.")
        return Results(**content | {"tables": {key: _table(**table) for key, table in content["tables"].items()}})
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. `sumlens experiment {name}` writes it.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not a results file of sumlens.") from None


def _table(title: str, method: str, columns: dict[str, Any], rows: list[Row]) -> Table:
    return Table(title, method, {key: Column(**column) for key, column in columns.items()}, rows)


def write_results(results: Results, folder: Path) -> Path:
    path = folder / f"{results.name}.json"
    with staged(path) as draft:
        draft.write_text(_layout({"format_version": FORMAT_VERSION, **asdict(results)}) + "\n", encoding="utf-8")
    return path


def _layout(value: object, depth: int = 0) -> str:
    """Format JSON with a line for each row and column, which keeps the file small and its diffs readable."""
    inner, outer = "\n" + " " * (depth + 1), "\n" + " " * depth
    if isinstance(value, dict) and depth < 4 and value:
        items = (f"{inner}{json.dumps(key)}: {_layout(item, depth + 1)}" for key, item in value.items())
        return f"{{{','.join(items)}{outer}}}"
    if isinstance(value, list) and value:
        return f"[{','.join(inner + json.dumps(item) for item in value)}{outer}]"
    return json.dumps(value)


def checkpoint_hash(folder: Path) -> str:
    """Hash a checkpoint's weights, vocabulary and config."""
    card = read_card(folder)
    hashes = {file: card["sha256"][file] for file in (WEIGHTS, VOCABULARY)}
    return hashlib.sha256(json.dumps([hashes, card["config"]], sort_keys=True).encode()).hexdigest()[:16]


def replaced_checkpoints(results: Results) -> list[str]:
    """The models whose shipped checkpoint is no longer the one that was measured."""
    shipped = {name: checkpoint_hash(folder) for name, folder in registry.checkpoints_in(registry.SHIPPED).items()}
    return [name for name, measured in results.checkpoints.items() if shipped.get(name) != measured]
