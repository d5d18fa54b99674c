"""An article as verbatim sentences with offsets, tokens and reasons to pass them over."""

import re
from dataclasses import dataclass
from itertools import accumulate

from summarizers.errors import InputError
from summarizers.text import boilerplate
from summarizers.text.layout import QUOTE_PREFIX, blocks
from summarizers.text.sentences import Style, sentence_spans
from summarizers.text.tokens import tokenize, words

# Stamped on caches, checkpoints and results. Raise it when the same text would give other sentences or tokens.
TEXT_VERSION = 1
MAX_CHARACTERS = 1_000_000
REPEAT, WORDLESS = "repeats an earlier sentence", "has no words"

_LONGEST_SENTENCE, _PIECE = 200, 30  # words


@dataclass(frozen=True)
class Sentence:
    text: str  # exactly Document.text[start:end]
    start: int
    end: int
    tokens: tuple[str, ...]
    boilerplate: str | None  # why it looks like no part of the article

    @property
    def line(self) -> str:
        """The text on one line, with single spaces, and without the > that opened its later lines."""
        first, line_break, rest = self.text.partition("\n")
        return " ".join((first + line_break + QUOTE_PREFIX.sub("", rest)).split())

    @property
    def length(self) -> int:
        """In words, as a word processor counts them."""
        return len(self.text.split())


@dataclass(frozen=True)
class Document:
    text: str
    sentences: tuple[Sentence, ...]
    block_starts: frozenset[int]  # the sentences that open a paragraph, heading or list item
    notices: tuple[str, ...]

    @classmethod
    def from_text(cls, text: str) -> "Document":
        if not isinstance(text, str):
            raise InputError(f"Expected text, not {type(text).__name__}.")
        check_size(text)
        plain = QUOTE_PREFIX.sub(lambda prefix: " " * len(prefix[0]), text)
        style = Style.of(plain)
        spans: list[list[tuple[int, int]]] = []
        guessed = False
        for block in blocks(plain):
            found = sentence_spans(plain[block.start : block.end], style)
            spans.append([piece for a, b in found for piece in _pieces(plain, block.start + a, block.start + b)])
            guessed |= len(spans[-1]) > len(found)
        reasons = boilerplate.reasons([[" ".join(plain[a:b].split()) for a, b in block] for block in spans])
        flat = (span for block in spans for span in block)
        sentences = tuple(
            Sentence(text[a:b], a, b, tokenize(text[a:b]), reason) for (a, b), reason in zip(flat, reasons, strict=True)
        )
        notice = f"Passages of over {_LONGEST_SENTENCE} words without a stop were cut into pieces of about {_PIECE}."
        block_starts = frozenset(accumulate(map(len, spans[:-1]), initial=0))
        return cls(text, sentences, block_starts, (notice,) if guessed else ())

    def skipped(self, skip_boilerplate: bool = True) -> dict[int, str]:
        """The sentences that no model reads or picks, each with its reason."""
        reasons: dict[int, str] = {}
        seen: set[tuple[str, ...]] = set()
        for index, sentence in enumerate(self.sentences):
            key = tuple(words(sentence.tokens))
            if skip_boilerplate and sentence.boilerplate:
                reasons[index] = sentence.boilerplate
            elif not key or key in seen:
                reasons[index] = REPEAT if key else WORDLESS
            else:
                seen.add(key)
        return reasons


def check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    if len(text[start:end].split()) <= _LONGEST_SENTENCE:
        return [(start, end)]
    spans = [match.span() for match in re.compile(r"\S+").finditer(text, start, end)]
    count = len(spans) // _PIECE
    return [(spans[i * len(spans) // count][0], spans[(i + 1) * len(spans) // count - 1][1]) for i in range(count)]


def summary_lines(summary: str) -> list[str]:
    """A summary's sentences: its own lines where it has line breaks, else as we split it."""
    lines = [line.strip() for line in summary.splitlines() if line.strip()]
    return lines if len(lines) > 1 else [sentence.line for sentence in Document.from_text(summary).sentences]


def summary_tokens(summary: str) -> list[tuple[str, ...]]:
    """The tokens of each of a summary's sentences that has a word."""
    return [tokens for tokens in map(tokenize, summary_lines(summary)) if words(tokens)]
