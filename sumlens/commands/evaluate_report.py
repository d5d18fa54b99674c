"""What sumlens evaluate prints, in each format, and its file with a line for each article and system."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from sumlens import exports
from summarizers import InputError
from summarizers.evaluation import bootstrap, tables
from summarizers.evaluation.metrics import columns_of
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.records import Record
from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.tables import Run
from summarizers.files import staged

LEAD = ""  # the key in a Run of the Lead baseline, which is always scored but gets no row. No system has this name.
_FIRST_KEYS, _LAST_KEYS = ["id", "model"], ["words", "summary"]


@dataclass(frozen=True)
class Evaluation:
    run: Run
    metrics: Sequence[Metric]
    settings: EvalSettings
    against: str | None = None
    unusable: int = 0

    @property
    def signature(self) -> str:
        parts = [*(metric.signature for metric in self.metrics), self.settings.signature]
        return f"{'|'.join(parts)}|bootstrap:{bootstrap.RESAMPLES}|seed:{bootstrap.SEED}"

    def versus(self, baseline: str) -> Table:
        table = tables.scores([self.run], self.metrics, baseline, baseline or "Lead")
        return Table(table.title, table.method, table.columns, [row for row in table.rows if row["model"] != LEAD])

    @cached_property
    def table(self) -> Table:
        return self.versus(self.against or LEAD)

    def lines(self, keys: Sequence[str]) -> list[list[str]]:
        return exports.lines_of(self.table.rows, {key: self.table.columns[key] for key in ["model", *keys]})

    @property
    def notes(self) -> str:
        notes = [
            f"Articles: {len(self.run.articles):,}.",
            f"Rows left out: {self.unusable:,}." if self.unusable else "",
            f"Recall at {self.settings.byte_limit} bytes." if self.settings.byte_limit else "",
            "In brackets: 95% intervals.",
            *(metric.caveat for metric in self.metrics),
        ]
        return " ".join(filter(None, notes))


def as_text(evaluation: Evaluation) -> str:
    """Format a table for each metric, since a single table would be wider than a terminal."""
    keys = [[*metric.columns, f"{next(iter(metric.columns))}_gain"] for metric in evaluation.metrics]
    keys[0].append("words")
    blocks = [exports.aligned(evaluation.lines(own)) for own in keys]
    return "\n\n".join([*blocks, f"{evaluation.notes}\n{evaluation.signature}"])


def _main_lines(evaluation: Evaluation) -> list[list[str]]:
    """Return a table that fits a page: each metric's main columns, and the first one's gain over the baseline."""
    keys = list(columns_of(evaluation.metrics, main=True))
    return evaluation.lines([*keys, f"{keys[0]}_gain", "words"])


def as_markdown(evaluation: Evaluation) -> str:
    notes = exports.markdown_text(f"{evaluation.notes} Signature: {evaluation.signature}").replace(r"\|", "&#124;")
    return f"{exports.markdown(_main_lines(evaluation))}\n\n{notes}"


def as_latex(evaluation: Evaluation) -> str:
    return f"{exports.latex(_main_lines(evaluation))}\n% {evaluation.notes}\n% {' '.join(evaluation.signature.split())}"


def as_csv(evaluation: Evaluation) -> str:
    import pandas as pd  # takes half a second, and the other formats don't need it

    table = pd.DataFrame(evaluation.table.rows).drop(columns=["corpus", "sentences", "picks"])
    return exports.csv_text(table.assign(against=evaluation.against or "lead", signature=evaluation.signature)).rstrip()


def as_json(evaluation: Evaluation) -> str:
    run, columns = evaluation.run, columns_of(evaluation.metrics)
    versus_lead = evaluation.versus(LEAD) if evaluation.against else evaluation.table
    rows = []
    for row, beside_lead in zip(evaluation.table.rows, versus_lead.rows, strict=True):
        records = run.records[row["model"]]
        against = {"against": evaluation.against, "versus": _estimate(row, columns, "_gain")}
        rows.append(
            {"model": row["model"], "articles": row["articles"], **_estimate(row, columns)}
            | {"versus_lead": _estimate(beside_lead, columns, "_gain")}
            | (against if evaluation.against else {})
            | {"words": round(fmean(record.words for record in records), 1)}
            | {"domains": _domains(run, records), "signature": evaluation.signature, "unusable": evaluation.unusable}
        )
    return json.dumps(rows, indent=2)


def _estimate(row: Row, columns: Mapping[str, Column], ending: str = "") -> Row:
    intervals = {key: [row[f"{key}{ending}_low"], row[f"{key}{ending}_high"]] for key in columns}
    return {key: row[key + ending] for key in columns} | {"intervals": intervals}


def _domains(run: Run, records: Sequence[Record]) -> dict[str, Row]:
    scores = defaultdict(list)
    for article, record in zip(run.articles, records, strict=True):
        if article.domain:
            scores[article.domain].append(record.scores)
    return {
        domain: {"articles": len(part)} | {key: round(fmean(one[key] for one in part), 4) for key in part[0]}
        for domain, part in sorted(scores.items())
    }


FORMATS: dict[str, Callable[[Evaluation], str]] = {
    "text": as_text,
    "json": as_json,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}


def write_per_article(evaluation: Evaluation, path: Path) -> None:
    run = evaluation.run
    with staged(path) as draft, draft.open("w", encoding="utf-8") as file:
        for index, article in enumerate(run.articles):
            for name, records in run.records.items():
                if name != LEAD:
                    record = records[index]
                    scores = {key: round(score, 4) for key, score in record.scores.items()}
                    first = dict(zip(_FIRST_KEYS, (article.id, name), strict=True))
                    last = dict(zip(_LAST_KEYS, (record.words, record.text), strict=True))
                    print(json.dumps(first | scores | last), file=file)
        check_replaceable(path)  # check again, since hours may have passed


def check_replaceable(path: Path) -> None:
    """Refuse to overwrite anything but an earlier --per-article file, to protect corpora and predictions."""
    if path.suffix.lower() == ".gz":
        raise InputError(f"--per-article writes plain JSON Lines; drop the .gz from {path}.")
    if path.exists():
        if not path.is_file():
            raise InputError(f"{path} is not a plain file; give --per-article a file name.")
        with path.open("rb") as file:
            if not all(map(_is_per_article_line, file)):
                raise InputError(
                    f"{path} exists and is not what --per-article writes; remove it, or give another name."
                )


def _is_per_article_line(line: bytes) -> bool:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return False
    keys = list(row) if isinstance(row, dict) else []
    middle_is_scores = len(keys) > 4 and all(isinstance(row[key], int | float) for key in keys[2:-2])
    return middle_is_scores and keys[:2] == _FIRST_KEYS and keys[-2:] == _LAST_KEYS
