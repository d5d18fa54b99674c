"""REP-n (Zhong et al. 2019, equation 1): distinct n-grams over all n-grams, so higher means less repetition."""

from summarizers.summary import Summary
from summarizers.text.tokens import words

SENTENCES = 6  # what the paper's Figures 1a and 1c extract
ORDERS = (1, 2, 3)


def repetition(summary: Summary) -> list[float]:
    """REP-1, -2 and -3 over lower-cased words. No n-gram spans two sentences; with none at all, nothing repeats."""
    sentences = [words(summary.document.sentences[index].tokens) for index in summary.indices]
    grams = ([tuple(one[i : i + n]) for one in sentences for i in range(len(one) - n + 1)] for n in ORDERS)
    return [len(set(found)) / len(found) if found else 1.0 for found in grams]
