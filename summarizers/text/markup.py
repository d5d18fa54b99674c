"""Blank out the markup in a text: the > of quoted mail, subtitle timings, and citation marks.

Marks are replaced with spaces and not deleted, so that offsets into the blanked text hold for the original.
"""

import re
from itertools import groupby

from summarizers.text import abbreviations
from summarizers.text.layout import SPEAKER, is_finished

_QUOTE_PREFIX = re.compile(r"(?:> ?)*")
VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>\n]{1,60})>")  # how WebVTT names a speaker
_QUANTITY = re.compile(r"[=$£€.-]? ?\d")

_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[.,]\d{1,3}"
_TIMING = re.compile(rf"[ \t]*{_TIME} --> {_TIME}")
_CUE_MARKS = re.compile(r"</?(?:[bciuv]|font|lang|\d\d:)[^<>\n]{0,80}>|\{\\[^{}\n]{0,40}\}|\[[^\[\]\n]{1,30}\]|♪")
_BLANK_LINES = re.compile(r"((?:\r?\n[ \t]*+){2,}+)")

_NUMBERS = r"[1-9]\d{0,2}(?: ?[,;–-] ?\d{1,3}){0,12}"
BRACKETED = (
    rf"\[(?:{_NUMBERS}|\^[\w-]{{1,20}}|(?:note|nb) \d+|[a-z ]{{4,20}} needed|edit|(?<=[.,;\]]\[)[a-z])\]"
    r"(?::\s?\d+(?:[–-]\d+)?(?=\[|\s+[A-Z]|\s*$))?"  # Wikipedia puts a page number after a colon
)
_CITATION = re.compile(rf" ?{BRACKETED}(?:(?: ?[,–-]? ?){BRACKETED})*+(?!\()")
# After these words the mark is a part of the sentence, as in "shown in [3]". After one letter it is an index: x[1].
_NEEDS_MARK = re.compile(
    r"(?:^|\b(?i:in|of|by|to|at|from|with|see|and|paras?|paragraphs?|refs?|following|unlike|[a-z])\.?)$"
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FOOTNOTE_NUMBER = re.compile(
    rf"""[.!?](?:(?<=[a-z]{{2}}.)|(?<=[)%”].))["'”’)]?({_NUMBERS}|[{_RAISED}][{_RAISED},⁻˒]*+)(?=\s+["“]?[A-Z]|\s*$)"""
)
_LAST_WORD = re.compile(r"[A-Za-z]*$")


def blank_markup(text: str) -> str:
    """Blank the > of quoted mail or, in a subtitle file, everything except the spoken words."""
    if ">" not in text:
        return text
    return _blank_cues(text) if _TIMING.search(text, 0, 2000) else _blank_quote_prefixes(text)


def blank_citations(sentence: str) -> str:
    for start, end in _citations(sentence):
        sentence = sentence[:start] + " " * (end - start) + sentence[end:]
    return sentence


def drop_citations(sentence: str) -> str:
    for start, end in reversed(_citations(sentence)):
        sentence = sentence[:start] + sentence[end:]
    return sentence


def footnote_numbers(text: str) -> list[tuple[int, int]]:
    """The spans of numbers that follow a sentence's stop, as in "the coast.12", but not of the 12 in "No.12"."""
    return [
        match.span(1)
        for match in _FOOTNOTE_NUMBER.finditer(text)
        if _LAST_WORD.findall(text[max(0, match.start() - 12) : match.start()])[0].lower() not in abbreviations.ALL
    ]


def _citations(sentence: str) -> list[tuple[int, int]]:
    marks = _CITATION.finditer(sentence) if "[" in sentence else ()
    spans = [mark.span() for mark in marks if not _NEEDS_MARK.search(sentence, max(0, mark.start() - 12), mark.start())]
    return spans + footnote_numbers(sentence)[-1:] if sentence[-1:].isdigit() and not spans else spans


def _blank_quote_prefixes(text: str) -> str:
    """Blank the > that opens quoted lines, except where the sign means "greater than"."""
    blanked: list[str] = []
    for quoted, group in groupby(text.splitlines(keepends=True), key=lambda line: line.startswith(">")):
        lines = list(group)
        if quoted:
            bodies = [_QUOTE_PREFIX.sub("", line, count=1) for line in lines]
            above = blanked[-1].strip() if blanked else ""
            interrupts = len(lines) == 1 and above and not is_finished(above) and bodies[0][:1].islower()
            if above.endswith("wrote:") or not (interrupts or all(map(_QUANTITY.match, bodies))):
                lines = [body.rjust(len(line)) for line, body in zip(lines, bodies, strict=True)]
        blanked += lines
    return "".join(blanked)


def _blank_cues(text: str) -> str:
    """Join the cues into running text, with a line break only where another speaker begins."""
    blanked: list[str] = []
    last_said, last_voice = "", None
    for cue in _BLANK_LINES.split(text):
        lines = cue.splitlines(keepends=True)
        timing = next((index for index, line in enumerate(lines) if _TIMING.match(line)), len(lines))
        blanked.append(" " * sum(map(len, lines[: timing + 1])))
        for line in lines[timing + 1 :]:
            said = _CUE_MARKS.sub(lambda mark: " " * len(mark[0]), line).rstrip()
            voice = found[1] if (found := VOICE.match(line)) else last_voice
            if voice != last_voice or SPEAKER.match(said) or said.startswith("- "):
                blanked[-1] = blanked[-1][:-1] + "\n"
            is_rolled = said.split() == last_said.split()  # automatic captions show each line in two cues
            blanked.append(("" if is_rolled else said).ljust(len(line)))
            last_said, last_voice = said or last_said, voice
    return "".join(blanked)
