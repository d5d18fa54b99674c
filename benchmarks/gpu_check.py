"""Trains each model briefly on generated articles, and records its throughput and its agreement with the CPU.

It needs no corpus and no network. `make gpu-check` runs the CUDA tests and then this.
"""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import summarizers
from summarizers.cards import read_card
from summarizers.checkpoint import load_network
from summarizers.evaluation.results import Column, Results, Row, Table, write_results
from summarizers.models.network import TrainedSummarizer
from summarizers.text.document import TEXT_VERSION
from training.plan import plans
from training.recipes import RECIPES
from training.run import make_accelerator, train

MODELS = [name for name in RECIPES if "-bert" not in name]  # The tests cover those, with an encoder of their own.
_WORDS = [f"{a}{b}{c}{d}" for a in "bdfgklmnprstvz" for b in "aeiou" for c in "bdfgklmnprstvz" for d in "aou"]
_SENTENCES, _SENTENCE_WORDS, _COMPARED = 30, 22, 20  # An article is about as long as one of CNN/DailyMail.
_COLUMNS = {
    "model": Column("Model"),
    "hardware": Column("Hardware"),
    "articles_per_second": Column("Articles a second", 1),
    "same_picks": Column("Same picks as on the CPU (%)", 0),
    "largest_difference": Column("Largest difference in a score", 6),
}


def generated(count: int, random: np.random.Generator) -> list[dict[str, str]]:
    """Articles of made-up words, whose summaries are three of their sentences."""
    chances = 1 / np.arange(1, len(_WORDS) + 1)
    drawn = random.choice(_WORDS, (count, _SENTENCES, _SENTENCE_WORDS), p=chances / chances.sum())
    articles = [[" ".join(words).capitalize() + "." for words in article] for article in drawn]
    return [{"article": " ".join(lines), "summary": "\n".join(lines[:5:2])} for lines in articles]


def agreement(folder: Path, device: str, texts: list[str]) -> Row:
    """Torch on the device, against what `load` gives on a CPU, which for wordcover is ONNX Runtime."""
    models = TrainedSummarizer(folder.name, load_network(folder).to(device)), summarizers.load(folder)
    pairs = list(zip(*(model.summarize_many(texts, 3) for model in models), strict=True))
    return {
        "same_picks": 100 * sum(one.indices == other.indices for one, other in pairs) / len(pairs),
        "largest_difference": max(float(np.abs(np.subtract(one.scores, other.scores)).max()) for one, other in pairs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--articles", type=int, help="to train on; default: 2000 on a GPU, and 100 on a CPU")
    parser.add_argument("--out", type=Path, default=Path("runs"), help="writes OUT/gpu-check.json; default: runs")
    arguments = parser.parse_args()
    count = arguments.articles or (2000 if arguments.device == "cuda" else 100)
    accelerator, random = make_accelerator(arguments.device), np.random.default_rng(0)
    texts, rows = [row["article"] for row in generated(_COMPARED, random)], []
    with TemporaryDirectory() as scratch:
        os.environ["SUMLENS_CACHE"] = str(Path(scratch, "cache"))
        corpus = Path(scratch, "generated.jsonl")
        corpus.write_text("".join(json.dumps(row) + "\n" for row in generated(count, random)))
        brief = ["epochs=1", "main_point_epochs=1", "validations=1", "valid_limit=4", "word2vec_epochs=1"]
        for folder in train(plans(MODELS, [corpus], "cpu", brief), Path(scratch, "runs"), accelerator):
            card = read_card(folder)
            trained = {"model": card["name"], **{key: card[key] for key in ("hardware", "articles_per_second")}}
            rows.append(trained | agreement(folder, str(accelerator.device), texts))
            print(*rows[-1].values(), sep="  ", flush=True)
    method = (
        f"One epoch of the cpu preset on {count:,} generated articles of {_SENTENCES * _SENTENCE_WORDS} words, with "
        f"any warming up counted. Agreement is on {_COMPARED} others, at three sentences."
    )
    command = shlex.join(["python", "-m", "benchmarks.gpu_check", *sys.argv[1:]])
    tables = {"models": Table("Training speed, and agreement with the CPU", method, _COLUMNS, rows)}
    results = Results("gpu-check", f"A check of {arguments.device}", command, "cpu", TEXT_VERSION, [], {}, tables)
    print(write_results(results, arguments.out))


if __name__ == "__main__":
    try:
        main()
    except summarizers.InputError as error:
        sys.exit(str(error))
