"""The papers' own figures, which are kept in a file apart from ours."""

import tomllib
from dataclasses import dataclass

from summarizers.evaluation.results import SHIPPED, Results, Row
from summarizers.evaluation.rouge import METRICS


@dataclass(frozen=True)
class Paper:
    name: str
    note: str
    figures: list[Row]


def published() -> list[Paper]:
    return [Paper(**paper) for paper in tomllib.loads((SHIPPED / "published.toml").read_text("utf-8"))["papers"]]


def beside(main: Results) -> list[Row]:
    """Our rows that a paper has a figure for, at the same sentence count. Its keys start with published_."""
    scores = main.tables["scores"].rows
    ours = {(row["model"], row["sentences"]): row for row in scores if row["corpus"] == scores[0]["corpus"]}
    training = {row["model"]: row["training"] for row in main.tables["models"].rows} | {"oracle": 0}
    return [
        row
        | {"training": training.get(row["model"]), "paper": paper.name, "published_training": figure.get("training")}
        | {f"published_{metric}": value for metric, value in zip(METRICS, figure["rouge"], strict=True)}
        for paper in published()
        for figure in paper.figures
        if (row := ours.get((figure["model"], figure["sentences"])))
    ]
