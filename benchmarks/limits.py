"""Time and memory on long and awkward texts, how quickly oversized input is refused, and memory over many articles.

Usage: python -m benchmarks.limits [MODEL]...   (default: all that download nothing)

Times are CPU seconds. Each model is measured in a process of its own, so that the peak memory is its own too.
"""

import io
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from typing import Any

import docx

import summarizers
from sumlens.samples import samples
from summarizers.text.document import MAX_CHARACTERS, Document
from summarizers.text.files import MAX_UPLOAD_BYTES, read_article

SIZES = (300_000, MAX_CHARACTERS)
RUNS = {"[12]": "[12]", "no stop": "so it went on ", "one word": "y", "no space": "字", "accents": "\u0301\u0316"}
ARTICLES = 500
WORDS = [word for sample in samples().values() for word in sample.article.lower().split() if word.isalpha()]


def prose(size: int, seed: int = 0) -> str:
    """Distinct sentences of 20 words, each with a name that no other has, five to a paragraph."""
    chance = random.Random(seed)
    lines = (
        f"{''.join(chance.choices('abdeiklmnorstu', k=8)).title()} {' '.join(chance.choices(WORDS, k=19))}."
        + (" " if index % 5 else "\n\n")
        for index in range(size // 60)
    )
    return "".join(lines)[:size]


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def peak() -> str:
    return f"{getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == 'darwin' else 1024) / 1e6:,.0f} MB"


def long_texts(name: str) -> str:
    options: dict[str, Any] = {"reference": prose(400, seed=1)} if name == "oracle" else {}
    summarize = summarizers.load(name).summarize
    summarize(prose(400), **options)
    cells = [f"{seconds(partial(summarize, prose(size), **options)):.1f} s, {peak()}" for size in SIZES]
    return f"{name}: {'; '.join(cells)}"


def awkward_texts() -> str:
    summarize = summarizers.load().summarize
    summarize("Die Fähre fährt heute nicht.")  # loads the language identifier
    rows = []
    for label, run in RUNS.items():
        texts = ("It began." + run * ((size - 9) // len(run)) for size in SIZES)
        rows.append(f"{label}: " + "; ".join(f"{seconds(partial(summarize, text)):.1f} s" for text in texts))
    return "\n".join(rows)


def refusal(work: Callable[[], object]) -> None:
    with suppress(summarizers.InputError):
        work()
        raise SystemExit("An oversized input was accepted.")


def refusals() -> str:
    text = prose(2 * MAX_CHARACTERS)
    document, word_file = docx.Document(), io.BytesIO()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(word_file)
    files = {
        "long.txt": text.encode(),
        "long.html": ("<html><p>" + text.replace("\n\n", "<p>")).encode(),
        "long.docx": word_file.getvalue(),
        "heavy.pdf": bytes(MAX_UPLOAD_BYTES + 1),
    }
    cases: dict[str, Callable[[], object]] = {"pasted": partial(Document.from_text, text)}
    cases |= {name: partial(read_article, io.BytesIO(content), name) for name, content in files.items()}
    return "; ".join(f"{name} {seconds(partial(refusal, work)):.2f} s" for name, work in cases.items())


def many_articles() -> str:
    from streamlit.testing.v1 import AppTest  # kept out of the models' processes

    page = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=120).run()
    page.switch_page("pages/summarize.py").run()
    peaks = []
    for count in range(1, ARTICLES + 1):
        page.text_area(key="article").set_value(prose(4_000, seed=count)).run()
        if page.exception:
            raise SystemExit(page.exception[0].message)
        if count % 100 == 0:
            peaks.append(f"{peak()} after {count}")
    return ", ".join(peaks)


def main(names: list[str]) -> None:
    sizes = " and ".join(f"{size:,}" for size in SIZES)
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print(f"Time and peak memory on {sizes} characters", flush=True)
        for row in pool.map(long_texts, names):
            print(row, flush=True)
        print(f"\nwordcover on {sizes} characters of one kind\n{pool.submit(awkward_texts).result()}", flush=True)
        print(f"\nRefusals: {pool.submit(refusals).result()}", flush=True)
        print(f"\nThe Summarize page's peak memory: {pool.submit(many_articles).result()}")


if __name__ == "__main__":
    main(sys.argv[1:] or [name for name in summarizers.available() if "-bert" not in name])
