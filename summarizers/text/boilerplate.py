"""Detect boilerplate, the lines and sentences of a page that are not its article, by wording and by layout."""

import re
from bisect import bisect
from collections.abc import Sequence

from summarizers.text.layout import LIST_MARKER, MARKDOWN_HEADING, SPEAKER, TABLE_ROW, is_finished
from summarizers.text.reasons import (
    BANNER,
    BYLINE,
    CAPTION,
    CITATION,
    CREDIT,
    DATE,
    DISCLAIMER,
    FORMULA,
    HEADING,
    KEYWORDS,
    LEGAL,
    MENU,
    PROMOTION,
    TABLE,
)
from summarizers.text.structure import is_usual_heading

FORMULA_GAP = "[formula]"  # what a file's reader writes in place of a formula that has no plain text

_LONGEST_HEADING, _LONGEST_MENU_ITEM, _LONGEST_NOTICE = 20, 4, 45  # words
_LONGEST_NOTE = 10  # sentences, in a paragraph that is all one caption or disclaimer
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_DATE_PART = rf"(?:\d+(?:st|nd|rd|th|am|pm)?|{_MONTH}|{_DAY}|[ap]\.?m|[ecmp][sd]?t|gmt|bst|utc|ist|at|on)\b\W*+"
_NAME = r"(?-i:[A-ZÀ-Þ])[\w.'’-]*+"
_LINK = r"(?:and|for|in|on|via|of|the|de|van|von|by|editing|correspondent|reporter|editor|staff|writer|\d+)\b"
_ONLY_NAMES = rf"{_NAME}(?:\W++(?:{_NAME}|{_LINK}))*+\W*$"  # no verb follows, so it is not a sentence of the article
_PICTURE = r"(?:photo(?:graph)?|image|picture|illustration)s?"
_AGENCY = r"(?:getty\ images|ap\ photo|shutterstock|reuters(?=/))"
_MAIL = r"(?:e-?mail|message|communication|transmission)"
_CITING = r"(?:\d\w*+|(?:[a-z]|v|at|also|and|of|for|in|re|the|to|generally|supra|ante|post|slip|op|et|al|seq)\b)"
_PLATFORM = r"(?:twitter|facebook|instagram|youtube|tiktok|whatsapp|linkedin|x)\b"

# Each pattern is matched at the first letter or digit of a sentence. Two of them match a space and then look behind
# it, because under IGNORECASE `re` can skip ahead quickly only to a character that has no case.
_RULES = [
    (reason, re.compile(pattern, re.IGNORECASE | re.VERBOSE))
    for reason, pattern in [
        (
            BYLINE,
            rf"""(?:(?:written|posted|story|words|(?:additional\ )?reporting|editing)\ )?
                by:?\ (?!(?:{_MONTH}|{_DAY})\W*$){_ONLY_NAMES}
            | by\W*$ | posted\ by\ \S+\ on\ (?:{_DATE_PART})++$ | authors?\ ?:
            | additional\ reporting\ by\b | reporting\ by\ .*;\ editing\ by\b
            | .{{0,161}}\ (?<=\bcontributed\ )to\ this\ (?:report|story)""",
        ),
        (
            DATE,
            rf"""(?:(?:first\ |last\ )?(?:published|updated|posted|modified)\W*+(?:{_DATE_PART})*+
            | (?={_DATE_PART})(?=.*\d{{4}})(?:{_DATE_PART}){{3,}}+
            | \d+\ min(?:ute)?s?\ read\W* )$""",
        ),
        (
            CREDIT,
            rf"""(?:file\ )?(?:{_PICTURE}|videos?|credits?|caption)(?:\ (?:credit|source|caption|copyright))?\ ?[:|©]
            | {_PICTURE}\ (?:courtesy|credit)\b | (?:{_PICTURE}\ (?:by|via)\ |credit\.\.\.){_ONLY_NAMES}
            | (?:image|media)\ (?:caption|copyright|source,)
            | (?={_ONLY_NAMES})(?:.*{_AGENCY}|[^/]+\ [^/]+/.*\)$)""",
        ),
        (
            PROMOTION,
            rf"""(?:please\ )?(?:
              (?:subscribe|sign[ -]up)(?:\W*$|\ (?:now|today|here|for\ free)\b)
            | subscribe\ (?:to|for|and)\b | to\ unsubscribe\b | sign\ up\ (?:for|to)\ (?:our|the|get|receive)\b
            | (?:sign\ up|register|get|join|receive|enter)\b.{{0,80}}\b(?:newsletters?|inbox|mailing\ list)\b
            | (?:log|sign)\ in\ to\ (?:continue|read|comment) | you\ have\ .{{0,30}}\bfree\ articles?\b
            | have\ a\ (?:news\ )?tip\? | .{{0,120}}\b(?:straight\ |delivered\ )(?:in)?to\ your\ inbox\W*$
            | already\ a\ (?:subscriber|member) | become\ a\ (?:subscriber|supporter|member\ (?:today|now))
            | support\ (?:our|independent|local)\ journalism | to\ continue\ reading
            | download\ (?:our|the)\ .{{0,30}}app\b
            | follow\ (?:us\b|@|.{{1,40}}\ on\ {_PLATFORM}) | (?:like\ us|share)\ on\ {_PLATFORM}
            | share\ this(?:\ (?:article|story|page|post)|\W*$)
            | (?:click|tap)\ here\b | scroll\ down\ for\b | skip\ to\ (?:main\ )?content
            | (?:read\ (?:more|next|also)|also\ (?:read|watch)|see\ also|related(?:\ \w+)?|read|watch)\ ?[:|]
            | (?:read\ (?:more|next)|e-?mail\ to\ a\ friend)\W*$ )""",
        ),
        (
            LEGAL,
            r"""(?:advertisement|sponsored(?:\ content)?)\W*$ | (?:story|article)\ continues\ (?:below|after)
            | this\ (?:\S+\ ){0,3}(?:podcast|episode|newsletter|post|article)\ is\ (?:sponsored|brought\ to\ you)\ by
            | copyright\ (?:©|\(c\)|\d{4}) | .{0,103}\ (?<=\ball\ )rights\ reserved
            | this\ material\ may\ not\ be\ published
            | (?:we|this\ (?:web)?site)\ uses?\ cookies | accept\ (?:all\ )?cookies
            | we\ may\ earn\ (?:an?\ )?(?:affiliate\ )?commission | your\ browser\ does\ not\ support""",
        ),
        (
            CAPTION,
            r"""(?:table|figure|fig\.|chart|exhibit|listing|algorithm)\ (?:[a-z]?\d++(?:[.-]\d++)*+[a-z]?|[ivx]+\b)
                (?:\ ?[:.|—–](?!\d)|\ -\ |\ (?-i:[A-Z][a-zA-Z]))""",
        ),
        (KEYWORDS, r"(?:key\ ?words|index\ terms|general\ terms|categories\ and\ subject\ descriptors)\ ?[:—–]"),
        (
            BANNER,
            rf"""(?:(?:caution|warning|external(?:\ \w+)?|attention)\W+)?
              (?: this\ {_MAIL}\ (?:originated|came|comes|is|was\ sent)\ from\ (?:outside|an\ external)
                | do\ not\ (?:click|open)\ .{{0,50}}\battachments?\b.{{0,20}}\bunless\b
                | you\ don.t\ often\ get\ e-?mail\ from | learn\ why\ this\ is\ important\W*$ )""",
        ),
        (
            DISCLAIMER,
            rf"""(?:confidentiality\ (?:notice|note|statement)|disclaimer\W+this\ {_MAIL})
            | (?:the\ (?:information|contents?)\ (?:\w+\ ){{1,3}})?this\ {_MAIL}\b.{{0,100}}\b(?:is|are|contains?|be)
              \ (?:\w+\ )?(?:confidential|privileged|intended\ (?:solely|only|exclusively))
            | if\ you\ (?:are\ not\ the\ (?:intended|named)\ (?:recipient|addressee)
                        |(?:have\ )?received?\ (?:it|this\ {_MAIL})\ (?:in\ error|by\ mistake))
            | please\ consider\ the\ environment\ before\ printing | you\ (?:are\ receiving|received)\ this\ {_MAIL}""",
        ),
        (
            CITATION,
            rf"""(?: (?:ibid|id)\.(?:,?\ at\ [\d, –-]+\.?)?
            | (?=(?-i:See|Cf\.|Accord|E\.g\.|Ante|Supra|Id\.|Pp\.|App\.|\d+\ [A-Z]\w{{0,5}}\.|.{{1,60}}\ v\.\ ))(?=.*\d)
              (?:(?:{_NAME}|{_CITING})\W*+)++ )$""",
        ),
    ]
]
_LEADING_MARKS = re.compile(r"""[^\w"“'‘]*""")  # opening quotes are kept: quoted words are speech, not boilerplate
_MENU_SEPARATOR = re.compile(r" [|·•›»>] ")
_SHORT_QUESTION = re.compile(r"(?i:what|why|how|who|where|when|which)\S*(?: \S+){0,7}\?")
# These words show that a line is a sentence, even if it lacks a stop.
_CLAUSE = re.compile(r"\b(?:I|[Ww]e|[Ii]t|[Tt]his|is|are|was|were|has|have|had)\b")
_FIGURE = re.compile(r"(?<!\S)[-−+($£€]*\d[\d.,]*[%)*]*(?!\S)")
_FENCED = re.compile(r"\A---\r?\n\w+:.*?^---|^ {0,3}(```|~~~)[^`\n]*+\n.*?^ {0,3}\1[`~]*", re.MULTILINE | re.DOTALL)


def in_code(text: str, spans: Sequence[tuple[int, int]]) -> list[bool]:
    """Whether each span lies inside Markdown's fenced code or front matter."""
    if not (text.startswith("---") or "```" in text or "~~~" in text):
        return [False] * len(spans)
    edges = [edge for match in _FENCED.finditer(text) for edge in match.span()]
    return [bisect(edges, start) % 2 == 1 and end <= edges[bisect(edges, start)] for start, end in spans]


def by_wording(sentences: Sequence[str]) -> list[str | None]:
    """Return the skip reason, or None, for each sentence of a block, from its words. Spaces must be single."""
    named = [_by_wording(sentence) for sentence in sentences]
    if named[-1] == CREDIT and len(named) <= 3:  # a caption, and then its credit
        named = [CREDIT] * len(named)
    if named[0] in (CAPTION, BANNER, DISCLAIMER) and len(named) <= _LONGEST_NOTE:
        named = [named[0]] * len(named)
    for index, sentence in enumerate(sentences[:-1]):
        if sentence.lower() == "by ." and len(sentences[index + 1].split()) <= _LONGEST_HEADING:
            named[index + 1] = BYLINE  # tokenized news puts a stop between "by" and the name
    return named


def _by_wording(sentence: str) -> str | None:
    if FORMULA_GAP in sentence:
        return FORMULA
    is_long = sentence.count(" ") >= _LONGEST_NOTICE
    if sentence.startswith("©") and not is_long:
        return LEGAL
    body = sentence if sentence[0].isalnum() else _LEADING_MARKS.sub("", sentence, count=1)
    for reason, pattern in _RULES:
        if (not is_long or reason in (CAPTION, DISCLAIMER)) and pattern.match(body):
            return reason
    return None


def by_layout(lines: Sequence[str], counts: Sequence[int], named: Sequence[bool], punctuated: bool) -> list[str | None]:
    """Find headings, menus and table rows: short lines that stand alone without a stop, where the prose has stops.

    Each block has its text in `lines` and its number of sentences in `counts`. `named` marks the blocks that another
    rule has already flagged; a short line next to one of those is not taken for a menu because of it.
    """
    sizes = [line.count(" ") + 1 for line in lines]
    bare = [size <= _LONGEST_HEADING and not is_finished(line) for line, size in zip(lines, sizes, strict=True)]
    prose = sum(size for size, is_bare in zip(sizes, bare, strict=True) if not is_bare)
    notes = sum(size for size, is_bare in zip(sizes, bare, strict=True) if is_bare and size > _LONGEST_MENU_ITEM)
    items = [bool(LIST_MARKER.match(line)) for line in lines]
    usual = [is_usual_heading(line) for line in lines]
    tiny = [
        bare[i] and sizes[i] <= _LONGEST_MENU_ITEM and not (items[i] or named[i] or usual[i] or line[0] in "#=-|")
        for i, line in enumerate(lines)
    ]
    turns = [bool(SPEAKER.match(line)) and line[-1] != ":" for line in lines]
    marks_headings = sum(line.startswith("##") for line in lines) > 1
    dialogue = sum(turns) >= max(3, len(lines) / 2)

    def is_stacked(index: int) -> bool:
        """Whether this block is a heading directly above its first subheading, with a paragraph on each side."""
        return index > 0 and bare[index - 1 : index + 3] == [False, True, True, False]

    def reason(index: int, line: str) -> str | None:
        if MARKDOWN_HEADING.match(line) or usual[index]:
            return HEADING
        if _is_table_row(line, [*lines[max(0, index - 1) : index], *lines[index + 1 : index + 2]]):
            return TABLE
        separators = len(_MENU_SEPARATOR.findall(line))
        if separators >= 2 and sizes[index] <= 5 * separators and not is_finished(line):
            return MENU
        if not punctuated or prose <= notes / 2 or (dialogue and turns[index]):
            return None
        last = index == len(lines) - 1
        if items[index]:  # "2. Methods" is a heading when no other item is next to it
            alone = sum(items[max(0, index - 1) : index + 2]) == 1
            return HEADING if alone and bare[index] and line[0].isdigit() else None
        if tiny[index] and (last or sum(tiny[max(0, index - 1) : index + 2]) > 1):
            leads_in = line[0].isdigit() and not last and not bare[index + 1]
            return HEADING if leads_in or is_stacked(index) or is_stacked(index - 1) else MENU
        titled = bare[index] and counts[index] == 1 and line[-1] not in ",;=—"
        if marks_headings and _CLAUSE.search(line):
            return None
        return HEADING if not last and (titled or _SHORT_QUESTION.fullmatch(line)) else None

    return [reason(index, line) for index, line in enumerate(lines)]


def _is_table_row(line: str, neighbours: Sequence[str]) -> bool:
    """Whether the line has cells separated by bars or tabs, or is mostly numbers."""
    if TABLE_ROW.match(line):
        return True
    if is_finished(line):
        return False
    if bars := line.count(" | "):
        return any(other.count(" | ") == bars or other.count("-|-") == bars for other in neighbours)
    figures = len(_FIGURE.findall(line))
    return figures >= 3 and 2 * figures > line.count(" ") + 1
