"""Find a document's front and back matter: reference lists, contents pages, acknowledgements and the like.

A heading alone never decides. "References" in a guide to C++ and "Notes" in a meeting's minutes head real text, so the
blocks under the heading must also look like such matter.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from summarizers.text import reasons
from summarizers.text.layout import CONTENTS_LINE, FOOTNOTE, is_finished
from summarizers.text.structure import Heading, is_usual_heading

_REFERENCES = re.compile(
    r"(?:(?:selected|main|general) )?(?:references?(?: list| cited| and \w+(?: \w+)?)?|bibliography|sources|citations)"
    r"|(?:works|literature) cited|notes and references|further reading|related publications"
)
_LINKS = re.compile(r"external links|see also")
_NOTES = re.compile(r"(?:foot|end ?|explanatory )?notes")
_CONTENTS = re.compile(r"(?:table of )?contents|(?:list of )?(?:figures|tables)")
_THANKS = re.compile(
    r"acknowledge?ments?(?: and .*)?|author(?:s'?)? contributions|(?:competing|conflicts? of) interests?(?: statement)?"
    r"|funding(?: information| statement)?"
)
_THANKING = re.compile(
    r"\b(?:thank|grateful|acknowledg|indebted|(?:supported|funded|sponsored)(?: in part| partly)? (?:by|under)"
    r"|authors?\b)",
    re.IGNORECASE,
)
_ABOUT = re.compile(r"(?:About|ABOUT) (?:the |THE )?([A-Z][\w&’'-]*|authors?|company|us)(?:[ ,.]+[\w&’'()-]+){0,7}\.?")
_AUTHORS = re.compile(r"authors|about the authors?|author biograph(?:y|ies)")
_SMALL_PRINT = re.compile(
    r"(?:cautionary .{0,30})?forward[- ]looking (?:statements?|information)|safe harbou?r(?: statement)?|notices"
    r"|(?:media|press|investor)(?: relations)? (?:contacts?|[ei]nquiries)|notes? (?:to|for) editors|trademarks"
)

_DATED = re.compile(
    r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|www\.|\b(?:doi|isbn|ibid|op\. cit|pp?\. ?\d)", re.IGNORECASE
)
_SURNAME = r"[A-Z][\w'’-]++"
_ENTRY = re.compile(  # authors with initials and then a year, which no sentence opens with
    rf"""(?:[•*-]\ )?(?:\[\d+\]\ ?|\d+\.\ )?
    (?: {_SURNAME},\ [A-Z]\.(?:[ ,&.-]++(?:and\b|et\ al|{_SURNAME}|[A-Z]\b))*+[ ,.]*\(?(?:19|20)\d\d[a-z]?[).,]
      | {_SURNAME}\ [A-Z]{{1,3}}[,.]\ .{{10,400}}\b(?:19|20)\d\d[^;]{{0,8}};\ ?\d
      | (?<=\]\ )(?:[A-Z]\.[ -]?)+{_SURNAME}(?:,|\ and\ |\.).{{10,400}}\b(?:19|20)\d\d\b )""",
    re.VERBOSE,
)
_NOTE_NUMBER = re.compile(r"(?:[•*-] )?(?:\[\w{1,3}\]|\d{1,3}\.?|[¹²³⁴-⁹]+) ?\D")
_PROSE_WORDS = re.compile(r" (?:is|are|was|were|has|have|had|we|it|that|this|which|can|will|be|not|they|you)(?= )")
_PROSE_SHARE = 0.04  # Those words make up about 0.1 of the words in prose, and about 0.01 in titles of works.
_MOST_AUTHOR_LINES, _LONGEST_ABOUT, _LONGEST_THANKS = 40, 400, 600  # blocks, words, words


def find(lines: Sequence[str], headings: dict[int, Heading]) -> dict[int, str]:
    """Map each block of front or back matter to its skip reason. `lines` and `headings` are indexed by block."""
    found = dict.fromkeys(_author_lines(lines, headings), reasons.BYLINE)
    for start, heading in headings.items():
        if start not in found:
            found |= _skip_reasons(heading, start, lines, headings)
    found |= dict.fromkeys(_about(lines, headings, found), reasons.ABOUT)
    for first, second in pairwise(index for index, line in enumerate(lines) if _ENTRY.match(line)):
        if second - first <= 2:  # a list without a heading
            found |= dict.fromkeys(range(first, second + 1), reasons.REFERENCE)
    for index, line in enumerate(lines):
        if FOOTNOTE.match(line):
            found.setdefault(index, reasons.FOOTNOTE)
        elif CONTENTS_LINE.search(line[-80:]):
            found[index] = reasons.CONTENTS
    return found


def _skip_reasons(heading: Heading, start: int, lines: Sequence[str], headings: dict[int, Heading]) -> dict[int, str]:
    """Map the blocks under a heading to their skip reason, if they are front or back matter."""
    name = heading.name
    if _CONTENTS.fullmatch(name):
        return dict.fromkeys(_contents(start, lines, headings), reasons.CONTENTS)
    if _REFERENCES.fullmatch(name) or _NOTES.fullmatch(name) or _LINKS.fullmatch(name):
        blocks = range(start + 1, _end_of_list(start, lines, headings))
        entries = [lines[index] for index in blocks if index not in headings]
        dated = sum(len(entry) for entry in entries if _DATED.search(entry)) > sum(map(len, entries)) / 3
        listed = not _is_prose(" ".join(entries)) and (dated or bool(_LINKS.fullmatch(name)))
        numbered = 2 * sum(bool(_NOTE_NUMBER.match(entry)) for entry in entries) > len(entries)
        if not _NOTES.fullmatch(name):
            return dict.fromkeys(blocks if listed or (numbered and dated) else (), reasons.REFERENCE)
        is_late = sum(map(len, lines[:start])) > sum(map(len, entries))
        return dict.fromkeys(blocks if name != "notes" or (is_late and (listed or numbered)) else (), reasons.FOOTNOTE)
    if start and _AUTHORS.fullmatch(name):
        return dict.fromkeys(_section(start, lines, headings), reasons.ABOUT)
    if _THANKS.fullmatch(name) or _SMALL_PRINT.fullmatch(name):
        blocks = _section(start, lines, headings)
        text = " ".join(lines[index] for index in blocks)
        if _SMALL_PRINT.fullmatch(name):
            is_small_print = name != "notices" or "warrant" in text
            return dict.fromkeys(blocks if is_small_print else (), reasons.SMALL_PRINT)
        if start and text.count(" ") < _LONGEST_THANKS and _THANKING.search(text):
            return dict.fromkeys(blocks, reasons.ACKNOWLEDGEMENT)
    return {}


def _section(start: int, lines: Sequence[str], headings: dict[int, Heading]) -> range:
    """The blocks from a heading to the next."""
    return range(start + 1, next((index for index in range(start + 1, len(lines)) if index in headings), len(lines)))


def _is_prose(text: str) -> bool:
    return len(_PROSE_WORDS.findall(text)) > _PROSE_SHARE * text.count(" ")


def _end_of_list(start: int, lines: Sequence[str], headings: dict[int, Heading]) -> int:
    """Return the block where text resumes after a list, which may have subheadings or entries that look like one."""
    for index in range(start + 1, len(lines)):
        if not (heading := headings.get(index)):
            continue
        if heading.marked and heading.level <= headings[start].level:
            return index
        if is_usual_heading(heading.text) or heading.name.startswith(("appendix", "supplement", "annex")):
            return index
        below = lines[index + 1] if index + 1 < len(lines) else ""
        if not _DATED.search(heading.text) and _is_prose(below) and is_finished(below) and not _ENTRY.match(below):
            return index
    return len(lines)


def _contents(start: int, lines: Sequence[str], headings: dict[int, Heading]) -> range:
    """Return the blocks of a table of contents: all up to the first paragraph, except that paragraph's heading."""
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if index in headings and headings[index].marked and not line[-1].isdigit():
            return range(start + 1, index)
        if is_finished(line) and not line.endswith("?") and not CONTENTS_LINE.search(line[-80:]):
            own_heading = not lines[index - 1][-1].isdigit()
            return range(start + 1, index - own_heading)
    return range(start + 1, len(lines))


def _author_lines(lines: Sequence[str], headings: dict[int, Heading]) -> Iterator[int]:
    """Yield the blocks between a paper's title and its abstract, except those that are prose."""
    for end, line in enumerate(lines[:_MOST_AUTHOR_LINES]):
        if (end in headings and headings[end].name == "abstract") or line.startswith(("Abstract:", "Abstract—")):
            title = min(headings, default=end)
            yield from (i for i in range(title + 1, end) if not (_is_prose(lines[i]) and is_finished(lines[i])))
            return


def _about(lines: Sequence[str], headings: dict[int, Heading], found: dict[int, str]) -> Iterator[int]:
    """Yield the blocks of the "About" blurbs on companies and authors that follow a press release's own text."""
    first_prose = next((index for index, line in enumerate(lines) if is_finished(line)), len(lines))
    below: list[int] = []
    for index in range(len(lines) - 1, first_prose, -1):
        label = headings[index].text if index in headings else lines[index][:80].partition(":")[0]
        if _ABOUT.fullmatch(label) and (index in headings or label != lines[index][:80]):
            yield from (*below, *([] if index in headings else [index]))
            below = []
        elif index in headings and any(is_finished(lines[i]) and _is_prose(lines[i]) for i in below):
            return
        elif index not in found and index not in headings:
            below.append(index)
            if sum(lines[i].count(" ") + 1 for i in below) > _LONGEST_ABOUT:
                return
