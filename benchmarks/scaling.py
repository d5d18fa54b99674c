"""What ten times the text costs, for each model, on generated prose.

Usage: python -m benchmarks.scaling [MODEL]...   (default: all)

Times are CPU time on one thread. Sizes take turns, and no text is read twice.
"""

import statistics
import sys
from functools import partial
from itertools import count, pairwise
from typing import Any

import torch

import summarizers
from benchmarks.limits import prose, seconds
from summarizers.text.document import MAX_CHARACTERS

SIZES = (1_000, 10_000, 100_000, MAX_CHARACTERS)
REPEATS = (5, 5, 3, 1)  # in a turn
TURNS = 3
SEEDS = count(2)


def medians(name: str) -> list[float]:
    options: dict[str, Any] = {"reference": prose(400, seed=1)} if name == "oracle" else {}
    summarize = summarizers.load(name).summarize
    summarize(prose(SIZES[1]), **options)
    plan = dict(zip(SIZES, REPEATS[1:] if "-bert" in name else REPEATS, strict=False))  # the last is too slow
    times: dict[int, list[float]] = {size: [] for size in plan}
    for _ in range(TURNS):
        for size, repeats in plan.items():
            times[size] += [seconds(partial(summarize, prose(size, next(SEEDS)), **options)) for _ in range(repeats)]
    return [statistics.median(found) for found in times.values()]


def main(names: list[str]) -> None:
    torch.set_num_threads(1)  # CPU time would count other threads' waiting
    print(f"| Model | {' | '.join(f'{small:,} to {large:,}' for small, large in pairwise(SIZES))} |")
    print("|---" * len(SIZES) + "|")
    for name in names:
        ratios = [f"{large / small:.1f}" for small, large in pairwise(medians(name))]
        print(f"| `{name}` | {' | '.join(ratios + [''] * (len(SIZES) - 1 - len(ratios)))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or summarizers.available())
