"""Train the experiments' models. Each is cached under everything that determines it, so experiments share them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from summarizers.cards import read_card
from summarizers.registry import checkpoint_folder
from training.cache import cache_folder, file_hash, fill_under_locks, text_hash
from training.plan import Plan, parse_override, plans, settable
from training.presets import Values
from training.recipes import RECIPES, recipe_for
from training.run import make_accelerator, train

_TRIAL_VERSION = 2  # raise it when a change to the code, or to a default, changes what training gives
_PATHS = ("glove", "pretrain", "start", "bert")
_ONLY_FOR: dict[str, str | tuple[str, ...]] = {
    "glove": ("-glove", "deepchannel", "summarunner", "refresh"),
    "pretrain": "-transfer",
}


@dataclass(frozen=True)
class Trial:
    model: str
    corpus: Path
    setup: Values  # the experiment's changes to the preset, which --set overrides in turn
    variable: Values = field(default_factory=dict)  # what the experiment varies, which nothing overrides
    start: "Trial | None" = None
    preset: str | None = None  # overrides the experiment's preset


class Trials:
    def __init__(self, preset: str, device: str, overrides: Sequence[str]) -> None:
        types = {key: kind for recipe in RECIPES.values() for key, kind in settable(recipe).items()}
        self.overrides: Values = dict(parse_override(override, types) for override in overrides)
        self.device = str(make_accelerator(device).device)
        self._preset, self._asked_device = preset, device
        self._hash = cache(file_hash)
        self.recipes: dict[str, str] = {}  # the recipe_hash of each model that was trained, for the results file

    def changes(self, trial: Trial) -> Values:
        """Return the trial's changes to the preset, as --set would give them, except the starting checkpoint."""
        asked = {key: value for key, value in self.overrides.items() if trial.model.endswith(_ONLY_FOR.get(key, ""))}
        values = trial.setup | asked | trial.variable
        return {key: value for key, value in values.items() if key in settable(recipe_for(trial.model))}

    def plan(self, trial: Trial) -> Plan:
        """Return the trial's training plan, first training the model that it starts from, if any."""
        changes = self.changes(trial)
        if trial.start:
            changes["start"] = self.trained([trial.start])[0]
        preset = trial.preset or self._preset
        return plans([trial.model], [trial.corpus], preset, [f"{k}={v}" for k, v in changes.items()])[0]

    def trained(self, trials: Iterable[Trial]) -> list[Path]:
        """Return each trial's checkpoint folder, training those that are not cached."""
        planned = [(self._folder(plan), plan) for plan in map(self.plan, trials)]
        self.recipes |= {plan.name: recipe_hash(plan.name, self._preset) for _, plan in planned}
        fill_under_locks({folder.with_suffix(".lock"): (folder, plan) for folder, plan in planned}, self._train)
        return [folder / plan.name for folder, plan in planned]

    def _train(self, task: tuple[Path, Plan]) -> None:
        folder, plan = task
        if not (folder / plan.name).exists():
            list(train([plan], folder, make_accelerator(self._asked_device)))

    def _folder(self, plan: Plan) -> Path:
        settings = _not_default(plan.settings) | {"pretrain": None}
        if plan.settings.glove:
            settings["glove"] = self._hash(Path(plan.settings.glove))
        if plan.settings.start:
            settings["start"] = read_card(checkpoint_folder(plan.settings.start))["sha256"]
        config = _not_default(plan.config)
        if os.path.isdir(config.get("bert", "")):
            config["weights"] = [self._hash(file) for file in sorted(Path(config["bert"]).iterdir()) if file.is_file()]
        stages = [
            [[self._hash(file) for file in (*corpus.train, *corpus.valid)] for corpus in corpora]
            for corpora in (plan.corpora, plan.pretraining)
        ]
        key = plan.name, sorted(settings.items()), sorted(config.items()), stages
        return cache_folder("trials", _TRIAL_VERSION, *key)


def recipe_hash(model: str, preset: str) -> str:
    """Hash a model's preset. A results file lists only changes to the preset, so it is outdated if this changes."""
    return text_hash(sorted(recipe_for(model).presets[preset].items()))[:16]


def _not_default(values: Any) -> Values:
    """Return the fields that differ from their defaults, so that adding a field leaves earlier cache keys valid."""
    return {one.name: value for one in fields(values) if (value := getattr(values, one.name)) != one.default}


def as_typed(changes: Values) -> list[str]:
    """Format the changes as KEY=VALUE for a results file. Paths are cut to their names, to be machine-independent."""

    def shown(key: str, value: object) -> str:
        if key in _PATHS and value and os.path.exists(str(value)):
            return os.path.basename(os.path.abspath(str(value)))
        return str(value).lower() if value is None or isinstance(value, bool) else str(value)

    return [f"{key}={shown(key, value)}" for key, value in changes.items()]
