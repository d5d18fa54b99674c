"""Time from text to summary. It is measured afresh each time, with no summary or encoding cached."""

import platform
import re
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import torch

from summarizers.corpora.corpus import Article
from summarizers.models.base import Summarizer
from summarizers.text.document import Document
from summarizers.text.tokens import stems

# Models with the same pretrained encoder share a cache of 4,000 sentences. The sample is larger, so none gets a hit.
SENTENCES = 4500


def sample(articles: Sequence[Article]) -> list[str]:
    texts, sentences = [], 0
    for article in articles:
        document = Document.from_text(article.text)
        for sentence in document.sentences:  # warm the stemmer's cache, or the first model alone would pay for it
            stems(sentence.tokens)
        texts.append(article.text)
        if (sentences := sentences + len(document.sentences) - len(document.skipped())) > SENTENCES:
            break
    return texts


def median_milliseconds(model: Summarizer, texts: Sequence[str]) -> float:
    threads, times = torch.get_num_threads(), []
    torch.set_num_threads(1)  # CPU time would count other threads' waiting
    try:
        for text in texts:
            started = time.process_time()
            model.summarize(text, 3)
            times.append(1000 * (time.process_time() - started))
    finally:
        torch.set_num_threads(threads)
    return statistics.median(times)


def processor() -> str:
    linux = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", linux.read_text()) if linux.exists() else None
    return named[1] if named else platform.processor() or platform.machine()
