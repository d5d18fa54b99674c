"""Check a model's name, a preset and KEY=VALUE overrides, and turn them into the plan for one run."""

import difflib
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from typing import Any, get_args

from summarizers import checkpoint
from summarizers.corpora.corpus import Columns
from summarizers.errors import InputError
from summarizers.models.deepchannel import DeepChannel
from summarizers.models.extractor import Extractor
from summarizers.models.wordcover.network import WordCover
from summarizers.registry import checkpoint_folder
from training.data.dataset import Corpus
from training.recipes import (
    DOMAINS,
    GENRES,
    HEADLINES,
    RECIPES,
    WITHOUT_MAIN_POINTS,
    Recipe,
    find_corpora,
    matching_folders,
    recipe_for,
)
from training.settings import Settings

_LEAST = {"size": 2, "vocabulary_size": 20}  # the minimum of any other integer setting is 1
_LEAST |= dict.fromkeys(["seed", "shortest", "word_counts", "bert_depth", "main_point_size"], 0)
_ABOVE_ZERO = {"epochs", "pretrain_epochs", "main_point_epochs", "learning_rate", "clip", "temperature"}
_SHARES = {"dropout", "word_dropout", "warm_up", "final_rate", "averaging", "reweight", "discount", "halve_after"}
_CHOICES = {"bert_unit": ("tokens", "sentences"), "bert_context": ("article", "sentence")}


@dataclass(frozen=True)
class Plan:
    name: str
    preset: str
    recipe: Recipe
    settings: Settings
    config: Any
    corpora: list[Corpus]
    pretraining: list[Corpus]
    parent: "Plan | None"  # trained first, for this one to start from
    main_points: list[Corpus]  # for the main-point head, if the network has one


def plans(
    names: Sequence[str],
    data: Sequence[Path],
    preset: str,
    overrides: Sequence[str] = (),
    columns: Columns | None = None,
) -> list[Plan]:
    """Build and check all plans before any runs. An override applies to each model with its key, and its parents."""
    names = list(dict.fromkeys(name for given in names for name in (RECIPES if given == "all" else [given])))
    types = {key: kind for name in names for key, kind in settable(recipe_for(name)).items()}
    changes = dict(parse_override(override, types) for override in overrides)
    return [_plan(name, data, preset, changes, columns) for name in names]


def settable(recipe: Recipe) -> dict[str, Any]:
    """Return the keys that --set takes for the recipe, with their types."""
    own = (*fields(recipe.objective.settings_type), *fields(recipe.network.config_type))
    inherited = settable(recipe_for(recipe.parent)) if recipe.parent else {}
    return inherited | {field.name: field.type for field in own if field.name not in (*recipe.fixed, "bert_width")}


def _plan(name: str, data: Sequence[Path], preset: str, changes: dict[str, Any], columns: Columns | None) -> Plan:
    recipe = recipe_for(name)
    values = recipe.presets[preset] | changes | recipe.fixed
    parent = None
    if recipe.parent and not values.get("start") and (name.endswith("-rl") or values.get("keep_words")):
        parent = _plan(recipe.parent, data, preset, changes, columns)
        values |= {"glove": None, "pretrain": None}  # the parent has used them
    if os.path.isdir(values.get("bert", "")):  # so that the checkpoint finds it from any folder
        values["bert"] = os.path.abspath(values["bert"])
    settings, config = (
        kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})
        for kind in (recipe.objective.settings_type, recipe.network.config_type)
    )
    if recipe.needs == "glove" and not settings.glove:
        raise InputError(f"{name} needs a GloVe file: add --set glove=FILE.")
    if settings.glove and not Path(settings.glove).is_file():
        raise InputError(f"No such GloVe file: {settings.glove}.")
    keeps_vectors = settings.start and recipe.network is not DeepChannel  # DeepChannel appends the file's vectors
    if settings.glove and (keeps_vectors or not getattr(config, "keep_words", True)):
        raise InputError(f"{name} has no use for a GloVe file: its vectors come from {settings.start or 'BERT'}.")
    if recipe.fixed.get("encoder") == "transformer" and config.size % config.heads:
        raise InputError(f"size ({config.size}) must be a multiple of heads ({config.heads}).")
    if settings.start:
        _check_start(name, recipe, config, checkpoint_folder(settings.start))
    corpora = [corpus for path in data for corpus in find_corpora(path, recipe.corpora, columns, recipe.left_out)]
    pretraining = _pretraining(name, recipe, settings, data)
    folders = (matching_folders(path, (HEADLINES, GENRES, DOMAINS), WITHOUT_MAIN_POINTS) for path in data)
    main_points = [Corpus.at(folder, columns) for folder in chain(*folders)] if recipe.network is WordCover else []
    return Plan(name, preset, recipe, settings, config, corpora, pretraining, parent, main_points or corpora)


def _check_start(name: str, recipe: Recipe, config: Any, folder: Path) -> None:
    start = checkpoint.load_network(folder)
    gains_bert = type(start) is Extractor and getattr(config, "keep_words", False)
    same_shape = all(getattr(start.config, key, value) == value for key, value in recipe.fixed.items())
    if not (same_shape and (gains_bert or type(start) is recipe.network)):
        raise InputError(f"{name} cannot start from {folder.name}, which is another kind of network.")


def _pretraining(name: str, recipe: Recipe, settings: Settings, data: Sequence[Path]) -> list[Corpus]:
    if settings.pretrain:
        return find_corpora(Path(settings.pretrain), ("*",), None)
    if recipe.needs != "pretrain":
        return []
    if not (others := [path for path in data if any(path.glob(DOMAINS))]):
        raise InputError(f"{name} needs a corpus to train on first: add --set pretrain=CORPUS.")
    return [corpus for path in others for corpus in find_corpora(path, (DOMAINS,), None)]


def parse_override(override: str, types: dict[str, Any]) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, not {override!r}.")
    if key not in types:
        near = difflib.get_close_matches(key, types, n=1)
        raise InputError(
            f"No setting {key!r}; " + (f"did you mean {near[0]}?" if near else f"there are {', '.join(types)}.")
        )
    kind, *optional = get_args(types[key]) or [types[key]]
    if optional and text.lower() == "none":
        return key, None
    if choices := ("true", "false") if kind is bool else _CHOICES.get(key):
        if text.lower() not in choices:
            raise InputError(f"{key} must be {' or '.join(choices)}, not {text!r}.")
        return key, text.lower() == "true" if kind is bool else text.lower()
    if kind is str:
        if not text:
            raise InputError(f"{key} needs a value.")
        return key, text
    least = _LEAST.get(key, 1 if kind is int else 0)
    try:
        value = kind(text)
    except ValueError:
        value = math.nan
    if key in _SHARES and not 0 <= value <= 1:
        raise InputError(f"{key} must be a number from 0 to 1, not {text!r}.")
    if key in _ABOVE_ZERO and not value > 0:
        raise InputError(f"{key} must be a number above 0, not {text!r}.")
    if not least <= value < 2**63:
        raise InputError(f"{key} must be a {'whole ' if kind is int else ''}number of at least {least}, not {text!r}.")
    return key, value
