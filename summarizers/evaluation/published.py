"""The papers' own figures, which are kept in a file apart from ours."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from summarizers.evaluation.metrics.rouge import ROUGE_KEYS
from summarizers.evaluation.results import SHIPPED, Results, Row


@dataclass(frozen=True)
class Paper:
    name: str
    note: str
    figures: list[Row]


@dataclass(frozen=True)
class Original:
    """The table of a paper that an experiment rebuilds."""

    source: str
    claims: dict[str, float]
    tables: dict[str, dict[str, dict[str, list[float]]]]

    def beside(self, key: str, rows: Sequence[Row]) -> list[Row]:
        """Add the paper's figures to the rows of our table `key`, under keys that start with published_."""
        if key == "claims":
            return [row | {"published_difference": self.claims.get(row["claim"])} for row in rows]
        found = (self.tables.get(key, {}).get(row["corpus"], {}).get(row["model"], []) for row in rows)
        return [
            row | {f"published_{metric}": value for metric, value in zip_longest(ROUGE_KEYS, figures)}
            for row, figures in zip(rows, found, strict=True)
        ]


def _read() -> dict[str, Any]:
    return tomllib.loads((SHIPPED / "published.toml").read_text("utf-8"))


def published() -> list[Paper]:
    return [Paper(**paper) for paper in _read()["papers"]]


def originals() -> dict[str, Original]:
    """Return the papers' tables, keyed by the name of the experiment that rebuilds each."""
    return {name: Original(**values) for name, values in _read()["experiments"].items()}


def beside(main: Results) -> list[Row]:
    """Return our rows that a paper has figures for at the same sentence count, with those added as published_*."""
    scores = main.tables["scores"].rows
    ours = {(row["model"], row["sentences"]): row for row in scores if row["corpus"] == scores[0]["corpus"]}
    training = {row["model"]: row["training"] for row in main.tables["models"].rows} | {"oracle": 0}
    return [
        row
        | {"training": training.get(row["model"]), "paper": paper.name, "published_training": figure.get("training")}
        | {f"published_{metric}": value for metric, value in zip(ROUGE_KEYS, figure["rouge"], strict=True)}
        for paper in published()
        for figure in paper.figures
        if (row := ours.get((figure["model"], figure["sentences"])))
    ]
