"""sumlens experiment: rebuild the papers' tables, and measure those that the app shows."""

import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from sumlens.commands.train import training_log
from summarizers import InputError
from summarizers.evaluation.published import originals
from summarizers.evaluation.results import SHIPPED, Results, Row, read_results, result_names, write_results
from training.experiments.catalogue import EXPERIMENTS, chosen, lacking, run_experiment
from training.experiments.lab import Lab

ELSEWHERE = Path("runs", "results")


def run(arguments: Namespace) -> None:
    names = chosen(arguments.names)
    if arguments.set and not any(EXPERIMENTS[name].trains for name in names):
        raise InputError(f"--set changes training, and {names[0]} trains nothing: it measures the shipped checkpoints.")
    folder = arguments.out or ELSEWHERE
    for name in set(names) & set(result_names(folder)):
        read_results(name, folder)  # raises now if an unrelated file has that name, so it is not overwritten
    lab = Lab(arguments.data, arguments.preset, arguments.device, arguments.set)
    for name in _runnable(names, arguments.names, lab):
        with training_log():
            results = run_experiment(name, lab)
        if text := report(results):
            print(text, file=sys.stderr)
        renews = arguments.out is None and _replaces_shipped(results)
        if not renews and arguments.out is None:
            print(f"The app's {name} tables stay as they are: this run has other settings or data.", file=sys.stderr)
        print(write_results(results, SHIPPED if renews else folder), flush=True)


def _runnable(names: list[str], named: list[str], lab: Lab) -> list[str]:
    """Drop the experiments whose data is missing. It is an error if one of those was named, not implied by `all`."""
    causes = {name: cause for name in names if (cause := lacking(name, lab))}
    if refused := [cause for name, cause in causes.items() if name in named]:
        raise InputError(refused[0])
    for cause in causes.values():
        print(f"Skipped: {cause}", file=sys.stderr)
    return [name for name in names if name not in causes]


def _replaces_shipped(results: Results) -> bool:
    """Whether the run may replace the shipped file: it must have the same preset and corpora, and no --set."""

    def hashes(of: Results) -> dict[str, list[str]]:
        return {corpus["corpus"]: corpus["sha256"] for corpus in of.data}

    shipped = results.command.endswith("--preset cpu") and results.name in result_names(SHIPPED)
    return shipped and hashes(results) == hashes(read_results(results.name, SHIPPED))


def report(results: Results) -> str | None:
    """Format our scores and verdicts beside the paper's, or return None if the experiment rebuilds no paper's table."""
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
