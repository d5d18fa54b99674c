"""Bring a results file up to date, by measuring again only the rows whose checkpoint or text version has changed."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from summarizers import InputError, registry
from summarizers.corpora.corpus import corpus_files
from summarizers.evaluation.results import Results, Row, Table, replaced_checkpoints
from summarizers.text.document import TEXT_VERSION
from training.cache import file_hash
from training.experiments.catalogue import EXPERIMENTS, run_experiment
from training.experiments.lab import Lab
from training.experiments.trials import recipe_hash
from training.recipes import RECIPES

_ROW_KEYS = ("corpus", "sentences", "model", "against", "pick")  # Together they tell a table's rows apart.


def changed_models(results: Results) -> list[str]:
    """The models whose checkpoint or preset is not the one measured, and the shipped ones that the file lacks."""
    shipped = registry.available() if EXPERIMENTS[results.name].every_model else []
    added = [name for name in shipped if name not in results.checkpoints and name not in registry.BASELINES]
    presets = [name for name, stamp in results.recipes.items() if stamp != recipe_hash(name, results.preset)]
    return [*replaced_checkpoints(results), *added, *presets]


def updated(old: Results, data: Path, recoded: Collection[str] = ()) -> Results:
    """Return the results brought up to date, or `old` itself if it is current. Unchanged rows need no cache.

    `recoded` names the shipped models whose code has changed, which no stamp shows.
    """
    changed = {*changed_models(old), *(name for name in recoded if name in old.checkpoints)}
    same_text = old.text_version == TEXT_VERSION
    if same_text and not changed:
        return old
    _check_data(old, data)
    lab = Lab(data, old.preset)
    if not (same_text and EXPERIMENTS[old.name].every_model):
        return run_experiment(old.name, lab)

    # A paired difference needs both models' scores of each article, so a changed model's partners rerun too.
    touched = [row for table in old.tables.values() for row in table.rows if _models(row) & changed]
    parents = {RECIPES[name].parent or name for name in changed & RECIPES.keys()}  # A new variant has no rows yet.
    lab.only = changed.union(parents, *map(_models, touched))
    new = run_experiment(old.name, lab)
    tables = {key: _merged(table, new.tables.get(key), changed) for key, table in old.tables.items()}
    kept = {name: stamp for name, stamp in old.checkpoints.items() if name not in changed}
    return replace(old, checkpoints=kept | new.checkpoints, tables=new.tables | tables)


def _check_data(old: Results, data: Path) -> None:
    for corpus in old.data:
        path = data / corpus["corpus"]
        if not path.exists() or [file_hash(file)[:16] for file in corpus_files(path)] != corpus["sha256"]:
            raise InputError(
                f"{path} is missing, or is not what {old.name} was measured on. To measure on other data, run "
                f"sumlens experiment {old.name}."
            )


def _models(row: Row) -> set[str]:
    return {row[key] for key in ("model", "against") if key in row}


def _merged(old: Table, new: Table | None, changed: Collection[str]) -> Table:
    """Replace a changed model's rows in place, or drop them if it no longer ships. New rows come last.

    A table of times is replaced whole, so that they are all from one machine.
    """
    if new is None or "model" not in new.columns or "ms" in new.columns:
        return new or old
    fresh = {tuple(map(row.get, _ROW_KEYS)): row for row in new.rows if not _models(row).isdisjoint(changed)}
    rows = [
        row if _models(row).isdisjoint(changed) else fresh.pop(tuple(map(row.get, _ROW_KEYS)), None) for row in old.rows
    ]
    return replace(new, rows=[*filter(None, rows), *fresh.values()])
