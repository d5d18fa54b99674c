"""Time from text to summary for each model without BERT, and the app's peak memory with all models in use.

Usage: python benchmarks/speed.py CORPUS
"""

import resource
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
from streamlit.testing.v1 import AppTest

import summarizers
from summarizers.evaluation.corpus import read_corpus

ARTICLES, APP_ARTICLES = 200, 30
NAMES = [name for name in summarizers.available() if name != "oracle"]


def main(corpus: Path) -> None:
    texts = [article.text for article in islice(read_corpus(corpus, need_references=False), ARTICLES)]
    for name in (name for name in NAMES if "-bert" not in name):  # the main experiment times those
        model, times = summarizers.load(name), []
        for text in texts:
            started = time.perf_counter()
            model.summarize(text)
            times.append(1000 * (time.perf_counter() - started))
        median, slow = np.percentile(times, [50, 99])
        print(f"{name}: median {median:.1f} ms, 99th percentile {slow:.1f} ms")

    page = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=60).run()
    page.switch_page("pages/compare.py").run()
    page.multiselect(key="models").set_value(NAMES)
    for text in texts[:APP_ARTICLES]:
        page.text_area(key="article").set_value(text).run()
        if page.exception:
            raise SystemExit(page.exception[0].message)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Peak memory after Compare ran every model on {APP_ARTICLES} articles: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
