"""The rate of `sumlens batch` against a loop of summarize over the same articles, and its memory as the corpus grows.

Usage: python -m benchmarks.batch CORPUS [ARTICLES]
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from joblib import cpu_count

import summarizers
from summarizers.corpora.corpus import read_corpus
from summarizers.models.base import Summarizer

NAMES = ("wordcover", "lstm-pointer")
ARTICLES, TRIAL = 5000, 100
# The first text whose language is in doubt loads the identifier, once. A large corpus has one, and a small one may not.
DOUBTFUL = "Le pont restera fermé pendant les travaux, qui dureront jusqu'au printemps."


class Run(NamedTuple):
    seconds: float  # from the command's start to its end
    megabytes: float  # the peak of its largest process
    summaries: list[str]


def batch(name: str, texts: Sequence[str]) -> Run:
    with TemporaryDirectory() as folder:
        corpus, output = Path(folder, "corpus.jsonl"), Path(folder, "out.jsonl")
        with corpus.open("w") as file:
            file.writelines(json.dumps({"article": text}) + "\n" for text in texts)
        command = [sys.executable, "-m", "sumlens", "batch", str(corpus), "-o", str(output), "-m", name]
        started = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen([*command, "--device", "cpu"]).pid, 0)
        seconds = time.perf_counter() - started
        if status:
            raise SystemExit(f"batch failed for {name}.")
        summaries = [json.loads(line)["summary"] for line in output.read_text().splitlines()]
    return Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, summaries)


def loop(model: Summarizer, texts: Sequence[str], threads: int) -> tuple[float, list[str]]:
    import torch  # only after every batch: a child's peak memory starts from its parent's

    torch.set_num_threads(threads)
    started = time.perf_counter()
    summaries = [model.summarize(text).text for text in texts]
    return time.perf_counter() - started, summaries


def main(corpus: Path, count: int) -> None:
    texts = [article.text for article in islice(read_corpus(corpus, need_references=False), count)]
    tenth = texts[: len(texts) // 10]
    runs = {name: (batch(name, tenth), batch(name, [DOUBTFUL, *tenth]), batch(name, texts)) for name in NAMES}
    print(f"{len(texts):,} articles, {cpu_count()} cores. Rates are articles a second.")
    for name, (small, doubtful, large) in runs.items():
        model = summarizers.load(name)
        loop(model, texts[:TRIAL], 1)  # to warm up
        _, threads = min((loop(model, texts[:TRIAL], threads)[0], threads) for threads in {1, cpu_count()})
        seconds, summaries = loop(model, texts, threads)
        single, whole = len(texts) / seconds, len(texts) / large.seconds
        steady = (len(texts) - len(tenth)) / (large.seconds - small.seconds)
        print(name)
        print(f"  one at a time, loaded and warm, on its best number of threads ({threads}): {single:.0f}")
        print(f"  batch, after its first {len(tenth):,} articles: {steady:.0f} ({steady / single:.2f} times)")
        print(f"  batch, start-up included: {whole:.0f} ({whole / single:.2f} times)")
        print(f"  summaries that differ: {sum(a != b for a, b in zip(summaries, large.summaries, strict=True))}")
        print(f"  peak MB of the largest process, on a tenth of the articles: {small.megabytes:.0f}")
        print(f"  the same with the language identifier loaded: {doubtful.megabytes:.0f}")
        print(f"  on all the articles: {large.megabytes:.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else ARTICLES)
