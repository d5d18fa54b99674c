"""The share of each model's three picks that people labelled as belonging in a summary.

Usage: python benchmarks/human_labels.py FILE, gzipped JSON Lines whose `human_labels` has a 0 or 1 for each line of
`article`. A pick takes the label of the line that it starts on.
"""

import gzip
import json
import sys

import numpy as np

import summarizers
from summarizers.evaluation.bootstrap import interval


def main(path: str) -> None:
    with gzip.open(path) as lines:
        rows = [json.loads(line) for line in lines]
    for name in ("wordcover", "lead", "lexrank"):
        model, shares = summarizers.load(name), []
        for row in rows:
            summary = model.summarize(row["article"], sentences=3)
            starts = [summary.document.sentences[index].start for index in summary.indices]
            shares.append(100 * np.mean([row["human_labels"][row["article"].count("\n", 0, at)] for at in starts]))
        low, high = interval(np.array(shares)[:, None])[0]
        print(f"{name}: {np.mean(shares):.1f} [{low:.1f}, {high:.1f}]")


if __name__ == "__main__":
    main(sys.argv[1])
