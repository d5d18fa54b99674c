"""CPU seconds for ever more sentences of one generated text of 300,000 characters, which is already split.

It also times a second query on a shorter text.

Usage: python -m benchmarks.long_summaries [MODEL]...   (default: one of each kind of search)
"""

import sys
from functools import partial

import summarizers
from benchmarks.limits import prose, seconds
from summarizers.text.document import Document

NAMES = ("wordcover", "lstm-pointer", "lstm-pointer-rl", "deepchannel", "lexrank")
COUNTS = (3, 250, 1000, 999_999)


def main(names: list[str]) -> None:
    document = Document.from_text(prose(300_000))
    print(f"| Model | {' | '.join(f'{min(count, len(document.sentences)):,}' for count in COUNTS)} |")
    print("|---" * (len(COUNTS) + 1) + "|")
    for name in names:
        summarize = summarizers.load(name).summarize
        summarize(document)  # to warm up
        times = [f"{seconds(partial(summarize, document, count)):.1f}" for count in COUNTS]
        print(f"| `{name}` | {' | '.join(times)} |", flush=True)
    document, summarize = Document.from_text(prose(60_000)), summarizers.load().summarize
    first, second = (" ".join(sentence.text.split()[:5]) for sentence in document.sentences[10:12])
    summarize(document, query=first)
    again = seconds(partial(summarize, document, query=second))
    print(f"\nA second query on {len(document.text.split()):,} words takes {again:.2f} s.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(NAMES))
