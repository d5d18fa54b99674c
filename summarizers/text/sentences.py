"""Find the sentences of a block with Punkt (Kiss and Strunk 2006).

Punkt reads a copy of the block in which misleading characters are masked. The copy has the same length, so the
offsets that Punkt finds hold for the original.

Patterns that scan a whole text start with a rare character and then look behind it. `re` skips straight to such a
character, whereas it would try a leading lookbehind at every position.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from typing import Any

from summarizers.text import abbreviations
from summarizers.text.layout import EMOJI, LIST_MARKER, OTHER_STOPS
from summarizers.text.markup import BRACKETED, footnote_numbers

_PLAIN = str.maketrans("“”„«»‘’\xa0\u2009\u202f\u200b\u200c\u200e\u200f\u2060\ufeff\n\r\f\t", '"""""\'\'' + " " * 13)
_INNER_STOP = re.compile(
    r"(?<!\w)(?=\w*+\.)(?:"  # every branch needs this, and it fails fast
    rf"(?<![\w.'])(?!(?<=\d )ms\.)(?i:{'|'.join(map(re.escape, sorted(abbreviations.LEADING)))})\."
    rf"|(?<![\w.'])(?i:{'|'.join(sorted(abbreviations.BEFORE_NUMBER))})\.(?= *\(?[A-Z]?\d)"
    r"|(?<!\.)\b[A-Z]\.(?= [A-Z]\.)|^\d(?:\.\d+)+\.|(?<= )v\.|(?<= )\.(?=\w))"
)
_ATTACHED_STOP = re.compile(r"\.(?:(?<=\S\.)|(?=\S))")
_CITATIONS = re.compile(rf"""(?<=[.!?"')])(?: ?{BRACKETED}| ?\[(?:\d{{1,4}}|[a-z])\])+|(?<=[.!?])\]\([^()\s]*+\)""")
_EMOJI = re.compile(f"(?<=[.!?])[{EMOJI}]+")
_SHORT = r"(?:[A-Z][A-Za-z']{0,6}\. ?)"
_LEGAL_STOPS = re.compile(  # each of these is followed by a number or a section sign
    rf"(?<![\w.])(?:(?:[A-Z]\. ?){{2,5}}+"
    rf"|(?!(?i:{'|'.join(sorted(abbreviations.LEADING))})\. [A-Z][a-z]+\. \d){_SHORT}{{2,6}}+"
    rf"|(?=[A-Z])(?i:{'|'.join(sorted(abbreviations.LEGAL))})\. |(?<=\d )[A-Z]\. )(?=[\d§¶]|(?:to|for|of) )"
    r"|\w\. (?=[§¶]|\d{4}\))"
)
_BEFORE_FIGURE = re.compile(r"\. [\d§¶]")
_NAME_EXCLAIMED = re.compile(
    r"!(?=,? (?:Inc|Corp|Co|Ltd|LLC|plc)\b)|!(?<=Yahoo!)(?= [A-Z][a-z]+ [a-z])(?! (?:The|It|In) )"
)
_LETTER_LABEL = re.compile(
    rf"(?<!\w)((?:{'|'.join(sorted(abbreviations.LABELLED))}|[a-z]{{3,20}}ase) )(?-i:[A-Z](?=\. [A-Z][a-z]))",
    re.IGNORECASE,
)
_DATELINE = re.compile(r"\A[^.,]{2,30}, [A-Z]\w{0,5}\.(?= ?(?:\(\w+\) )?[—–-])")  # Dekalb, Ill. —
_LONE_CAPITAL = re.compile(r"\.(?<= [A-Z]\.)")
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
_MAX_WORDS_PER_PAUSE, _SHORTEST_UNPUNCTUATED = 70, 25  # words
_STOPS = f".!?…{OTHER_STOPS}"
_ONE_SENTENCE = re.compile(rf"""[^{_STOPS}]*+(?:[{_STOPS}]["'”’)]?)?\s*+""")  # matches most paragraphs of news
_WORD_CHARACTER = re.compile(r"\w")


@cache
def _punkt() -> Any:
    from summarizers.text.punkt import Punkt  # Listing the models or painting a page doesn't need NLTK.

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
            punctuated=words <= _SHORTEST_UNPUNCTUATED or words <= _MAX_WORDS_PER_PAUSE * len(_PAUSE.findall(text)),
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
        masked = _CITATIONS.sub(_spaces, masked)
    if not masked.isascii():
        masked = _EMOJI.sub(_spaces, masked)
    if marker := LIST_MARKER.match(masked):
        masked = marker[0].replace(".", "_") + masked[marker.end() :]
    if style.tokenized:
        return _ATTACHED_STOP.sub("_", masked)
    if style.cased:
        masked = _mask_cased(masked, footnote_numbers(block))
    masked = _CLOSING_EMPHASIS.sub(lambda match: ")" * len(match[0]), _FINAL_ELLIPSIS.sub("!", masked))
    if not style.cased:  # Punkt takes a number with a stop, before lower case, for an ordinal
        masked = _AFTER_NUMBER.sub(lambda match: match[0].upper(), masked)
    return _INNER_STOP.sub(_without_stops, masked.replace(". . .", "....."))


def _mask_cased(masked: str, footnotes: list[tuple[int, int]]) -> str:
    """Mask the stops that only capitalization shows to belong to an abbreviation or a name, and footnote numbers."""
    if footnotes:
        edges = [0, *chain.from_iterable(footnotes), len(masked)]
        masked = "".join(" " * (b - a) if i % 2 else masked[a:b] for i, (a, b) in enumerate(pairwise(edges)))
    if _BEFORE_FIGURE.search(masked):
        masked = _LEGAL_STOPS.sub(_without_stops, masked)
    if _LONE_CAPITAL.search(masked):
        masked = _LETTER_LABEL.sub(lambda match: match[1] + ")", masked)  # Punkt would take the letter for an initial
    return _NAME_EXCLAIMED.sub("_", _DATELINE.sub(_without_stops, masked))


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _without_stops(match: re.Match[str]) -> str:
    return match[0].replace(".", "_")


def _continues(masked: str, start: int, style: Style) -> bool:
    """Whether what follows a stop is the rest of the same sentence, as in: "Who pays?" she asked."""
    if style.cased:
        return bool(_LOWER_WORD.match(masked, start))
    after_exclamation = masked[max(0, start - 5) : start].rstrip(" \"'").endswith(("?", "!"))
    return masked[start] in ",;:" or (after_exclamation and bool(_SPEECH_TAG.match(masked, start)))


def _past_loose_closers(masked: str, starts: list[int]) -> list[int]:
    """Move each start past a closing quote or bracket, which tokenized text separates from its sentence's stop."""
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
