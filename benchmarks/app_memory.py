"""The app's peak memory with all models in use.

Usage: python -m benchmarks.app_memory CORPUS
"""

import sys
from itertools import islice
from pathlib import Path

from streamlit.testing.v1 import AppTest

import summarizers
from benchmarks.limits import peak
from summarizers.corpora.corpus import read_corpus

ARTICLES = 30


def main(corpus: Path) -> None:
    page = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=60).run()
    page.switch_page("pages/compare.py").run()
    page.multiselect(key="models").set_value([name for name in summarizers.available() if name != "oracle"])
    for article in islice(read_corpus(corpus, need_references=False), ARTICLES):
        page.text_area(key="article").set_value(article.text).run()
        if page.exception:
            raise SystemExit(page.exception[0].message)
    print(f"Peak memory after Compare ran every model on {ARTICLES} articles: {peak()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
