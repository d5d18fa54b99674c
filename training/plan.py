"""A model's name, a preset and KEY=VALUE overrides, checked and turned into what one run needs."""

import difflib
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_args

from summarizers.errors import InputError
from training.data import Corpus
from training.recipes import RECIPES, Recipe, recipe_for
from training.settings import Settings

_LEAST = {"seed": 0, "shortest": 0, "word_counts": 0, "size": 2, "vocabulary_size": 20}  # 1 for other whole numbers
_ABOVE_ZERO = {"epochs", "learning_rate", "clip", "temperature"}
_SHARES = {"dropout", "word_dropout", "warm_up", "final_rate", "averaging", "reweight"}


@dataclass(frozen=True)
class Plan:
    name: str
    preset: str
    recipe: Recipe
    settings: Settings
    config: Any
    corpora: list[Corpus]


def plans(names: Sequence[str], data: Sequence[Path], preset: str, overrides: Sequence[str] = ()) -> list[Plan]:
    """All checked before any is run. An override applies to each model that has its key."""
    recipes = {name: recipe_for(name) for given in names for name in (RECIPES if given == "all" else [given])}
    types = {
        field.name: field.type
        for recipe in recipes.values()
        for field in (*fields(recipe.objective.settings_type), *fields(recipe.network.config_type))
        if field.name not in recipe.fixed
    }
    changes = dict(_parse(override, types) for override in overrides)
    return [_plan(name, recipe, data, preset, changes) for name, recipe in recipes.items()]


def _plan(name: str, recipe: Recipe, data: Sequence[Path], preset: str, changes: dict[str, Any]) -> Plan:
    values = recipe.presets[preset] | changes | recipe.fixed
    settings, config = (
        kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})
        for kind in (recipe.objective.settings_type, recipe.network.config_type)
    )
    if name.endswith("-glove") and not settings.glove:
        raise InputError(f"{name} needs a GloVe file: add --set glove=FILE.")
    if settings.glove and not Path(settings.glove).is_file():
        raise InputError(f"No such GloVe file: {settings.glove}.")
    if recipe.fixed.get("encoder") == "transformer" and config.size % config.heads:
        raise InputError(f"size ({config.size}) must be a multiple of heads ({config.heads}).")
    corpora = [corpus for path in data for corpus in recipe.find_corpora(path)]
    return Plan(name, preset, recipe, settings, config, corpora)


def _parse(override: str, types: dict[str, Any]) -> tuple[str, Any]:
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
    if kind is str:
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
