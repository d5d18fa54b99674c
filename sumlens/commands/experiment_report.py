"""An experiment's results beside the paper's, for the terminal."""

import pandas as pd

from summarizers.evaluation.published import originals
from summarizers.evaluation.results import Results, Row


def report(results: Results) -> str | None:
    """For an experiment that rebuilds a paper's table."""
    if not (original := originals().get(results.name)):
        return None
    parts = [f"{results.title}. The paper: {original.source}."]
    for key, table in results.tables.items():
        if "rouge1_gain" in table.columns:
            rows = map(_scores, original.beside(key, table.rows))
            parts.append(f"{table.title}\n{pd.DataFrame(rows).to_string(index=False)}")
    claims = original.beside("claims", results.tables["claims"].rows)
    return "\n\n".join([*parts, "\n".join(map(_claim, claims))]) + "\n"


def _scores(row: Row) -> Row:
    def side(prefix: str) -> str:
        values = (row[prefix + metric] for metric in ("rouge1", "rouge2", "rougeLsum"))
        return " / ".join(f"{value:5.2f}" for value in values if value is not None)

    return {"Corpus": row["corpus"], "Model": row["model"], "Ours": side(""), "The paper's": side("published_")}


def _claim(row: Row) -> str:
    theirs = "" if row["published_difference"] is None else f"; the paper has {row['published_difference']:+.2f}"
    spread = "" if row["spread"] is None else f", seed spread {row['spread']:.2f}"
    return (
        f"{row['text']}: {row['verdict']}.\n  {row['measure']} {row['difference']:+.2f} [{row['difference_low']:+.2f}, "
        f"{row['difference_high']:+.2f}]{spread}{theirs}. {row['note']}"
    ).rstrip()
