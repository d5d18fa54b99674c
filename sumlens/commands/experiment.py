"""sumlens experiment: measure the tables that the app shows."""

import sys
from argparse import Namespace
from pathlib import Path

from summarizers.evaluation.results import SHIPPED, Results, read_results, result_names, write_results
from training.experiments.catalogue import chosen, run_experiment
from training.experiments.lab import Lab

ELSEWHERE = Path("runs", "results")


def run(arguments: Namespace) -> None:
    names = chosen(arguments.names)
    folder = arguments.out or ELSEWHERE
    for name in set(names) & set(result_names(folder)):
        read_results(name, folder)  # some other file of that name should stop the run now, and not be replaced
    lab = Lab(arguments.data, arguments.preset)
    for name in names:
        results = run_experiment(name, lab)
        renews = arguments.out is None and _renews_shipped(results)
        if not renews and arguments.out is None:
            print(f"The app's {name} tables stay as they are: this run has another preset or data.", file=sys.stderr)
        print(write_results(results, SHIPPED if renews else folder), flush=True)


def _renews_shipped(results: Results) -> bool:
    """Only the shipped size, on the very corpora that the shipped file was measured on."""

    def hashes(of: Results) -> dict[str, list[str]]:
        return {corpus["corpus"]: corpus["sha256"] for corpus in of.data}

    shipped = results.preset == "cpu" and results.name in result_names(SHIPPED)
    return shipped and hashes(results) == hashes(read_results(results.name, SHIPPED))
