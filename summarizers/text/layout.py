"""Cut text into blocks (paragraphs, headings, list items), joining lines that were only wrapped."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

LIST_MARKER = re.compile(r"(?:[-*+•‣◦▪●–—]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.)\s+(?=\S)")
MARKDOWN_HEADING = re.compile(r"#{1,6}\s")
_LINE = re.compile(r"\S[^\n\r\v\f\x85\u2028\u2029]*")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\x85\u2028]")
OTHER_STOPS = "。！？｡।॥؟۔։።။។"  # the full stops of other scripts
EMOJI = "\u200c\u200d\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff"  # for a regex character class
_FINISHED = re.compile(
    rf"""[.!?…:{OTHER_STOPS}](?:\s?["'”’»)\]*_{EMOJI}]|\s?\[[\w ,^–-]{{1,16}}\]){{0,6}}$"""
    r"""|[a-z][.!?]["”]?[\d¹²³⁰-⁹][\d,¹²³⁰-⁹]{0,6}$"""
)
_DANGLING = re.compile(r"(?:,|\b(?:the|an?|of|and|or|to|in|for|by|with|from|at|that|its|their|is|was))$")
SPEAKER = re.compile(r"(?:[\[(]?\d\d?:\d\d[\d: APMapm]{0,6}[\])]? )?(\w[\w .'’-]{0,30}?)(?: ?\([^()]{1,20}\))?:(?: |$)")
MAIL_HEADER = re.compile(
    r"(?:From|To|B?[Cc][Cc]|Subject|Date|Sent|Reply-To|Attachments|Importance|FROM|TO|SUBJECT|DATE):\s"
)
FOOTNOTE = re.compile(r"\[\^[\w-]{1,20}\]:|(?:[•*-] |\d{1,3}\. )?(?:Jump up (?:to: ?)?)?[↑^] ")
TABLE_ROW = re.compile(r"\|.*\|$|[^\t]++(?:\t++[^\t]++){2,}+(?<![.!?])$")
CONTENTS_LINE = re.compile(r"(?:[.·…_] ?){4}\s*(?:\d{1,4}|[ivx]{1,6})$")  # dots that lead to a page number
_RULE = re.compile(r"(?:[-=_*] ?){2,}+$")  # a horizontal rule, as under a heading or above a signature
_SUBTITLE = re.compile(r"[a-z]++(?!:)|I\b|\d+:\d\d")  # a subtitle line that continues the one above, or a timestamp
_WIDEST_WRAP, _WIDEST_SUBTITLE = 160, 50


@dataclass(frozen=True)
class Block:
    start: int
    end: int


def is_finished(text: str) -> bool:
    """Whether text ends in a stop or a colon, looking past closing quotes, citations, footnote numbers and emoji."""
    return bool(_FINISHED.search(text[-40:]))


def blocks(text: str, transcript: bool = False) -> list[Block]:
    """Split the text into blocks: the paragraphs, headings and list items that no sentence crosses."""
    lines = [Block(m.start(), m.start() + len(m[0].rstrip())) for m in _LINE.finditer(text)]
    pairs = {below: (text[above.start : above.end], text[below.start : below.end]) for above, below in pairwise(lines)}
    neighbours = {
        below: pairs[below] for above, below in pairwise(lines) if not _is_paragraph_gap(text[above.end : below.start])
    }
    cased = not text.islower()
    width = _wrap_width(list(neighbours.values()))
    joined: list[Block] = []
    for line in lines:
        if line in pairs and _stands_apart(*pairs[line]):
            wrapped = False
        elif line in neighbours:
            in_list = bool(LIST_MARKER.match(text, joined[-1].start))
            wrapped = (transcript and _is_subtitle(*pairs[line])) or _is_wrap(*pairs[line], width, cased, in_list)
        else:  # text copied from a PDF can have a blank line inside a sentence
            wrapped = cased and line in pairs and _is_cut(*pairs[line])
        if wrapped:
            joined[-1] = Block(joined[-1].start, line.end)
        else:
            joined.append(line)
    return joined


def _is_paragraph_gap(space: str) -> bool:
    return "\u2029" in space or len(_LINE_BREAK.findall(space)) > 1


def _stands_apart(above: str, below: str) -> bool:
    """Whether either line is of a kind, such as a heading or a table row, that is never joined to the other."""
    whole = (MARKDOWN_HEADING, MAIL_HEADER, TABLE_ROW, _RULE)
    if any(pattern.match(line) for pattern in whole for line in (above, below)):
        return True
    return bool(FOOTNOTE.match(below) or CONTENTS_LINE.search(above[-80:]))


def _runs_on(above: str, below: str) -> bool:
    """Whether the words on either side of a line break show that it falls inside a sentence."""
    if is_finished(above) or LIST_MARKER.match(below):
        return False
    return below.split(maxsplit=1)[0].islower() or bool(_DANGLING.search(above[-8:]))


def _is_cut(above: str, below: str) -> bool:
    """Whether a sentence continues across a blank line. This needs stronger evidence than _runs_on."""
    opening = below.split(maxsplit=1)[0].rstrip(",.")
    return len(above) >= 40 and opening.isalpha() and opening.islower() and _runs_on(above, below)


def _is_subtitle(above: str, below: str) -> bool:
    return len(above) <= _WIDEST_SUBTITLE and bool(_SUBTITLE.match(below))


def _wrap_width(neighbours: list[tuple[str, str]]) -> float | None:
    """The usual length of a wrapped line, or None if the text is not hard-wrapped."""
    lengths = [len(above) for above, below in neighbours if _runs_on(above, below)]
    if not lengths or len(lengths) < 0.15 * len(neighbours):
        return None
    width = median(lengths)
    return width if 20 <= width <= _WIDEST_WRAP else None


def _is_wrap(above: str, below: str, width: float | None, cased: bool, in_list: bool) -> bool:
    with_next_word = len(above) + 1 + len(below.split(maxsplit=1)[0])
    full = width is not None and with_next_word > 0.92 * width and len(above) < 1.4 * width
    if LIST_MARKER.match(below):  # a dash or a number can also land at the start of a wrapped line
        return full and not in_list and not is_finished(above)
    return full or (cased and (len(above) >= 20 or below[0] == ">") and _runs_on(above, below))
