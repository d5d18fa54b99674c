"""Find the sentences of a block with Punkt (Kiss and Strunk 2006).

Punkt reads a copy of the block, of the same length, in which what would mislead it is masked, so the offsets that it
finds hold for the original.

Patterns that scan a whole text open on a rare character and then look behind it. `re` skips straight to such a
character, where it would try a leading lookbehind at every position.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from summarizers.text import abbreviations
from summarizers.text.layout import LIST_MARKER, OTHER_STOPS

_PLAIN = str.maketrans("“”„«»‘’\xa0\u2009\u202f\u200b\n\r\f\t", '"""""\'\'        ')
_INNER_STOP = re.compile(
    r"(?<!\w)(?=\w*+\.)(?:"  # true of every branch, and quick to rule out
    rf"(?<![\w.'])(?!(?<=\d )ms\.)(?i:{'|'.join(map(re.escape, sorted(abbreviations.LEADING)))})\."
    rf"|(?<![\w.'])(?i:{'|'.join(sorted(abbreviations.BEFORE_NUMBER))})\.(?= *\(?[A-Z]?\d)"
    r"|(?<!\.)\b[A-Z]\.(?= [A-Z]\.)|^\d(?:\.\d+)+\.|(?<= )v\.|(?<= )\.(?=\w))"
)
_ATTACHED_STOP = re.compile(r"\.(?:(?<=\S\.)|(?=\S))")
_CITATIONS = re.compile(r"""(?<=[.!?"')])(?: ?\[(?:\d[\d, –-]{0,20}|[a-z]|citation needed|note \d+)\])+""")
_CLOSING_EMPHASIS = re.compile(r"[*_](?<=[.!?].)[*_]*(?!\S)")
_FINAL_ELLIPSIS = re.compile(r"…(?= [A-Z][a-z])")
_AFTER_NUMBER = re.compile(r"(?<=\d\. )[a-z]")
_MISSING_SPACE = re.compile(
    rf"[.!?{OTHER_STOPS}](?:(?<![.!?])[{OTHER_STOPS}]*[」』）]*"
    r"""|(?:(?<=[a-z]{2}.)|(?<=\d\d.)|(?<=[)"?%].))["')]?(?=(?:[A-Z][a-z]+|[AI])[ ,']))"""
)
_LOWER_WORD = re.compile(r"[(]?[a-z]+\b|[,;:)\]]")
_SPEECH_TAG = re.compile(r"(?:\w+ ){1,2}(?:said|asked|says|asks|wrote|added|shouted|replied) ?[.,]")
_LOOSE_CLOSER = re.compile(r"""(?:[)\]]|''|["'])(?: +|$)""")
_PAUSE = re.compile(rf"[.!?,;{OTHER_STOPS}](?:(?!\w)|(?<![.!?,;]))")
_WORDS_TO_A_PAUSE, _SHORTEST_UNPUNCTUATED = 70, 25  # words
_STOPS = f".!?…{OTHER_STOPS}"
_ONE_SENTENCE = re.compile(rf"""[^{_STOPS}]*+(?:[{_STOPS}]["'”’)]?)?\s*+""")  # as most paragraphs of news are
_WORD_CHARACTER = re.compile(r"\w")


@cache
def _punkt() -> Any:
    from summarizers.text.punkt import Punkt  # NLTK takes most of a second to import

    return Punkt()


@dataclass(frozen=True)
class Style:
    """How a whole text is written, which decides what a stop means in it."""

    cased: bool  # sentences start with capitals
    tokenized: bool  # a sentence's stop stands alone, so a stop on a word marks an abbreviation
    punctuated: bool  # false for a transcript, which has hardly a stop or a comma

    @classmethod
    def of(cls, text: str) -> "Style":
        capitals = len(re.findall(r"[.!?\n](?:(?<=\n)|(?<!\n) )\W{0,3}[A-Z]", "\n" + text))
        words = len(text.split())
        return cls(
            cased=capitals >= max(1, 2 * len(re.findall(r" [a-z]{3,20}+ ?\. (?=[a-z]+\b)", text))),
            tokenized=len(re.findall(r"\.(?<=[^.] \.)(?!\S| \.)", text))
            > len(re.findall(r"\.(?<=\w{4}\.)(?!\S)", text)),
            punctuated=words <= _SHORTEST_UNPUNCTUATED or words <= _WORDS_TO_A_PAUSE * len(_PAUSE.findall(text)),
        )


def sentence_spans(block: str, style: Style) -> list[tuple[int, int]]:
    """Ordered, disjoint spans that cover everything in the block but white space."""
    if _ONE_SENTENCE.fullmatch(block):
        return [_trim(block, 0, len(block))]
    masked = _mask(block, style)
    candidates = {start for start, _ in _punkt().span_tokenize(masked, realign_boundaries=not style.tokenized)}
    candidates.update(match.end() for match in _MISSING_SPACE.finditer(masked))
    starts = sorted(candidates - {0, len(block)})
    if style.tokenized:
        starts = _past_loose_closers(masked, starts)
    kept = [0]
    for start, end in pairwise([*starts, len(block)]):
        has_words = _WORD_CHARACTER.search(masked, start, end) and _WORD_CHARACTER.search(masked, kept[-1], start)
        if has_words and not _continues(masked, start, style):
            kept.append(start)
    return [_trim(block, start, end) for start, end in pairwise([*kept, len(block)])]


def _mask(block: str, style: Style) -> str:
    masked = block.translate(_PLAIN)
    if "[" in masked:
        masked = _CITATIONS.sub(lambda match: " " * len(match[0]), masked)
    if marker := LIST_MARKER.match(masked):
        masked = marker[0].replace(".", "_") + masked[marker.end() :]
    if style.tokenized:
        return _ATTACHED_STOP.sub("_", masked)
    masked = _CLOSING_EMPHASIS.sub(lambda match: ")" * len(match[0]), _FINAL_ELLIPSIS.sub("!", masked))
    if not style.cased:  # Punkt takes a number with a stop, before lower case, for an ordinal
        masked = _AFTER_NUMBER.sub(lambda match: match[0].upper(), masked)
    return _INNER_STOP.sub(lambda match: match[0].replace(".", "_"), masked.replace(". . .", "....."))


def _continues(masked: str, start: int, style: Style) -> bool:
    """Whether what follows a stop is the rest of the same sentence, as in: "Who pays?" she asked."""
    if style.cased:
        return bool(_LOWER_WORD.match(masked, start))
    after_exclamation = masked[max(0, start - 5) : start].rstrip(" \"'").endswith(("?", "!"))
    return masked[start] in ",;:" or (after_exclamation and bool(_SPEECH_TAG.match(masked, start)))


def _past_loose_closers(masked: str, starts: list[int]) -> list[int]:
    """In tokenized text a closing quote or bracket stands apart from its stop: give it back to its sentence."""
    moved: list[int] = []
    quoting = {'"': False, "'": False}
    previous = 0
    for start, end in pairwise([*starts, len(masked)]):
        before, after = masked[previous:start].split(), masked[start:end].split()
        for quote in quoting:
            quoting[quote] = (quoting[quote] and before[:1] != [quote]) != bool(before.count(quote) % 2)
        if closer := _LOOSE_CLOSER.match(masked, start):
            mark = after[0]
            opens_next = after.count(mark) % 2 == 0 and after[1:2] != [mark]
            if mark not in quoting or (quoting[mark] and not opens_next):
                quoting[mark if mark in quoting else '"'] = False
                start = closer.end()
        if start < len(masked):
            moved.append(start)
        previous = start
    return moved


def _trim(block: str, start: int, end: int) -> tuple[int, int]:
    piece = block[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
