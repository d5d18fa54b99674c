"""An article as verbatim sentences with offsets, tokens and reasons to pass them over."""

import re
import string
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from summarizers.errors import InputError
from summarizers.text import boilerplate
from summarizers.text.language import NOT_ENGLISH, looks_english
from summarizers.text.layout import QUOTE_PREFIX, blocks
from summarizers.text.sentences import Style, sentence_spans
from summarizers.text.tokens import tokenize, words

# Stamped on caches, checkpoints and results. Raise it when a corpus would give other sentences or tokens.
TEXT_VERSION = 1
MAX_CHARACTERS = 1_000_000
REPEAT, WORDLESS = "repeats an earlier sentence", "has no words"

_LONGEST_SENTENCE, _PIECE = 200, 30  # words
_SHORTEST_TRANSCRIPT = 500  # characters; three pieces would be the whole of a shorter one
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # str.lower can change a text's length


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
    guess: str | None  # how sentence ends were guessed, where the text did not show them

    @classmethod
    def from_text(cls, text: str) -> "Document":
        if not isinstance(text, str):
            raise InputError(f"Expected text, not {type(text).__name__}.")
        check_size(text)
        plain = QUOTE_PREFIX.sub(lambda prefix: " " * len(prefix[0]), text) if ">" in text else text
        if plain.isupper():  # capitals then mark neither names nor sentences
            plain = plain.translate(_LOWER_CASE)
        style = Style.of(plain)
        transcript = not style.punctuated and len(text) > _SHORTEST_TRANSCRIPT
        longest = 2 * _PIECE if transcript else _LONGEST_SENTENCE
        spans: list[list[tuple[int, int]]] = []
        cut = False
        for block in blocks(plain, transcript):
            found = sentence_spans(plain[block.start : block.end], style)
            spans.append([span for a, b in found for span in _pieces(plain, block.start + a, block.start + b, longest)])
            cut |= len(spans[-1]) > len(found)
        lines = [[" ".join(plain[a:b].split()) for a, b in block] for block in spans]
        flat = [span for block in spans for span in block]
        reasons = zip(boilerplate.in_code(text, flat), boilerplate.reasons(lines, style.punctuated), strict=True)
        sentences = tuple(
            Sentence(text[a:b], a, b, tokenize(text[a:b]), boilerplate.CODE if is_code else reason)
            for (a, b), (is_code, reason) in zip(flat, reasons, strict=True)
        )
        block_starts = frozenset(accumulate(map(len, spans[:-1]), initial=0))
        return cls(text, sentences, block_starts, _guess(plain, style, longest if cut else None))

    @cached_property
    def notices(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.guess, None if looks_english(self.text) else NOT_ENGLISH]))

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


def _guess(text: str, style: Style, cut_past: int | None) -> str | None:
    if cut_past:
        return f"Passages of over {cut_past} words without a stop were cut into pieces of about {_PIECE}."
    if not style.punctuated:
        return "The text has hardly any punctuation, so each line or paragraph was taken for a sentence."
    if text.islower() and not style.tokenized and re.search(r"[a-z]\.\s+[a-z]", text):
        return "The text is all in one case, so sentence ends were guessed from its stops alone."
    return None


def _pieces(text: str, start: int, end: int, longest: int) -> list[tuple[int, int]]:
    if end - start <= 2 * longest or len(text[start:end].split()) <= longest:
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
