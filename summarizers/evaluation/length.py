"""The length of the k-th sentence that a model picks (Zhong et al. 2019, Figure 1c)."""

from summarizers.summary import Summary
from summarizers.text.tokens import words


def pick_lengths(summary: Summary) -> list[int]:
    """In the order picked. Words are counted as ROUGE counts them, so tokenized and ordinary text agree."""
    return [len(words(summary.document.sentences[step.index].tokens)) for step in summary.steps]
