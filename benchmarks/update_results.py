"""Measure again whatever is out of date in the shipped results, and write the docs' tables from them.

Usage: python -m benchmarks.update_results [DATA [MODEL ...]]

Name a MODEL if its code has changed. Without DATA it only writes the tables.
Experiments that train their own models take hours, and are left as they are.
"""

import sys
from pathlib import Path

from benchmarks.doc_tables import PAGES, rewritten
from summarizers import InputError, registry
from summarizers.evaluation.results import SHIPPED, read_results, write_results
from training.experiments.catalogue import EXPERIMENTS
from training.experiments.update import updated


def measure(data: Path, recoded: list[str]) -> None:
    if unknown := set(recoded) - (set(registry.available()) - set(registry.BASELINES)):
        raise InputError(f"No shipped checkpoint is named {' or '.join(sorted(unknown))}.")
    for name in (name for name, experiment in EXPERIMENTS.items() if not experiment.trains):
        old = read_results(name)
        if not EXPERIMENTS[name].in_all:
            print(f"{name} downloads a large model, so it is left to: {old.command}")
        elif (new := updated(old, data, recoded)) is old:
            print(f"{name} is up to date.")
        else:
            print(f"Measured {write_results(new, SHIPPED)} again.", flush=True)


def write_tables() -> None:
    for page in PAGES:
        if (new := rewritten(old := page.read_text(encoding="utf-8"))) != old:
            page.write_text(new, encoding="utf-8")
            print(f"Rewrote the tables in {page}. Check the text around them.")


if __name__ == "__main__":
    try:
        if sys.argv[1:]:
            measure(Path(sys.argv[1]), sys.argv[2:])
    except InputError as error:
        sys.exit(str(error))
    finally:
        write_tables()
