"""Wall time from text to summary: each shipped model, against sumy and against one forward pass of DistilBERT.

Usage: python -m benchmarks.speed CORPUS [SYSTEM]...   (default: all)

sumy needs NLTK's sentence model: python -m nltk.downloader punkt_tab

Each system has a process of its own, so that none reads another's caches. They take turns, a few articles at a time,
so that a change in the machine's speed falls on all alike.
"""

import os
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from importlib.metadata import version
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import summarizers
from summarizers.text.tokens import stems, tokenize

ARTICLES, EARLIER_ARTICLES, TURN = 200, 300, 10
SLOW_TURN = 2  # of a turn's articles, for the systems that run a BERT
LEXRANK, TEXTRANK, DISTILBERT = "sumy-lexrank", "sumy-textrank", "distilbert"
SYSTEMS = [*(name for name in summarizers.available() if name != "oracle"), LEXRANK, TEXTRANK, DISTILBERT]


def sumy(name: str) -> Callable[[str], object]:
    """As in its README, with whatever can be made once made beforehand."""
    from sumy.nlp.stemmers import Stemmer
    from sumy.nlp.tokenizers import Tokenizer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.summarizers.text_rank import TextRankSummarizer
    from sumy.utils import get_stop_words

    tokenizer = Tokenizer("english")
    summarizer = (LexRankSummarizer if name == LEXRANK else TextRankSummarizer)(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return lambda text: "\n".join(map(str, summarizer(PlaintextParser.from_string(text, tokenizer).document, 3)))


def distilbert() -> Callable[[str], object]:
    """The forward pass alone, whatever the text: a floor for any extractor that is built on it."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModel.from_pretrained("distilbert/distilbert-base-uncased").eval()
    pieces = torch.arange(2000, 2512)[None]
    return torch.inference_mode()(lambda text: model(pieces))


@cache
def system(name: str) -> Callable[[str], object]:
    if name in (LEXRANK, TEXTRANK):
        return sumy(name)
    if name == DISTILBERT:
        return distilbert()
    model = summarizers.load(name)
    return lambda text: model.summarize(text).text


def warm_up(name: str, texts: Sequence[str]) -> None:
    """Our caches of words are then as in a process that has been at work. They have met no timed article."""
    milliseconds(name, texts[:SLOW_TURN])
    if name in summarizers.available():
        for text in texts:
            stems(tokenize(text))


def milliseconds(name: str, texts: Sequence[str]) -> list[float]:
    summarize, times = system(name), []
    for text in texts:
        started = time.perf_counter()
        summarize(text)
        times.append(1000 * (time.perf_counter() - started))
    return times


def measure(names: Sequence[str], texts: Sequence[str], earlier: Sequence[str]) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in names}
    with ExitStack() as stack:
        processes = {name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for name in names}
        for name, process in processes.items():
            process.submit(warm_up, name, earlier).result()
        for start in range(0, len(texts), TURN):
            for name, process in processes.items():
                turn = texts[start : start + (SLOW_TURN if "bert" in name else TURN)]
                times[name] += process.submit(milliseconds, name, turn).result()
    return times


def main(corpus: Path, names: Sequence[str]) -> None:
    import torch  # not at the top, which every system's process runs

    from summarizers.corpora.corpus import read_corpus
    from training.experiments.speed import processor

    texts = [each.text for each in islice(read_corpus(corpus, need_references=False), ARTICLES + EARLIER_ARTICLES)]
    if len(texts) <= ARTICLES:
        raise SystemExit(f"The corpus needs over {ARTICLES} articles: those after them warm the systems up.")
    print(f"{processor()}, {os.cpu_count()} cores, {torch.get_num_threads()} torch threads")
    print(", ".join(f"{package} {version(package)}" for package in ("torch", "nltk", "sumy", "transformers")))
    print(f"The median article has {np.median([len(text.split()) for text in texts[:ARTICLES]]):.0f} words.\n")

    times = measure(names, texts[:ARTICLES], texts[ARTICLES:])
    medians = {name: np.median(found) for name, found in times.items()}
    print("| System | Articles | Median (ms) | 90th percentile (ms) |\n|---|---|---|---|")
    for name, found in times.items():
        print(f"| `{name}` | {len(found)} | {medians[name]:.1f} | {np.percentile(found, 90):.1f} |")
    for rival in (LEXRANK, TEXTRANK, DISTILBERT):
        if {"wordcover", rival} <= medians.keys():
            print(f"wordcover is {medians[rival] / medians['wordcover']:.2f} times as fast as {rival}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or SYSTEMS)
