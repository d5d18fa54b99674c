"""Inputs that would stall a careless regular expression. benchmarks/limits.py has the timings."""

import time

import pytest

from summarizers.text import tokens
from summarizers.text.document import Document

RUNS = ["[12]", "[12] ", "word ", "y", "A", "A-", "A/ ", "1.", "a.", ".", ".*", " ", "\n", "> ", "\u0301\u0316", "字"]


def seconds(run, size):
    text = f"By Ann Orsk.{run * (size // len(run))}x ! It ended."
    started = time.process_time()
    for sentence in Document.from_text(text).sentences:
        tokens.stems(sentence.tokens)
    return time.process_time() - started


@pytest.mark.parametrize("run", RUNS, ids=ascii)
def test_a_long_run_takes_linear_time(run):
    """Twenty times the text would take 400 times as long if anything were quadratic."""
    assert seconds(run, 100_000) < 100 * seconds(run, 5_000) + 0.5


def test_giant_words_stay_out_of_the_caches():
    caches = tokens._plain, tokens._porter
    before = [cache.cache_info() for cache in caches]
    assert tokens.stems(tokens.tokenize("É" * 500 + "ing")) == ["e" * 500 + "ing"]
    assert [cache.cache_info() for cache in caches] == before
