"""Name the parts of a pasted page that are not its article. Every rule is here, and each gives its reason."""

import re
from bisect import bisect
from collections.abc import Sequence

from summarizers.text.layout import LIST_MARKER, MARKDOWN_HEADING, is_finished

HEADING, MENU, BYLINE, DATE = "heading", "menu", "byline", "date line"
CREDIT, PROMOTION, LEGAL = "photo credit or caption", "call to subscribe, share or read on", "advert or legal notice"
CODE = "code or front matter"

_LONGEST_HEADING, _LONGEST_MENU_ITEM, _LONGEST_NOTICE = 20, 4, 45  # words
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_DATE_PART = rf"(?:\d+(?:st|nd|rd|th|am|pm)?|{_MONTH}|{_DAY}|[ap]\.?m|[ecmp][sd]?t|gmt|bst|utc|ist|at|on)\b\W*+"
_NAME = r"(?-i:[A-ZÀ-Þ])[\w.'’-]*+"
_LINK = r"(?:and|for|in|on|via|of|the|de|van|von|by|editing|correspondent|reporter|editor|staff|writer|\d+)\b"
_ONLY_NAMES = rf"{_NAME}(?:\W++(?:{_NAME}|{_LINK}))*+\W*$"  # no verb follows, so this is no sentence of the article
_PICTURE = r"(?:photo(?:graph)?|image|picture|illustration)s?"
_AGENCY = r"(?:getty\ images|ap\ photo|shutterstock|reuters(?=/))"
_PLATFORM = r"(?:twitter|facebook|instagram|youtube|tiktok|whatsapp|linkedin|x)\b"

# Each pattern is tried at the first letter or digit of a sentence. Two of them find a space and then look behind it,
# since `re` scans quickly only for a character that has no case.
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
            | (?:image|media)\ (?:caption|copyright|source,) | (?:figure|fig\.)\ \d+\ ?[:.](?!\d)
            | (?={_ONLY_NAMES})(?:.*{_AGENCY}|[^/]+\ [^/]+/.*\)$)""",
        ),
        (
            PROMOTION,
            rf"""(?:please\ )?(?:
              (?:subscribe|sign[ -]up)(?:\W*$|\ (?:now|today|here|for\ free)\b)
            | subscribe\ (?:to|for|and)\b | to\ unsubscribe\b | sign\ up\ (?:for|to)\ (?:our|the|get|receive)\b
            | (?:sign\ up|register|get|join|receive|enter)\b.{{0,80}}\b(?:newsletters?|inbox|mailing\ list)\b
            | (?:log|sign)\ in\ to\ (?:continue|read|comment) | you\ have\ .{{0,30}}\bfree\ articles?\b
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
            | copyright\ (?:©|\(c\)|\d{4}) | .{0,103}\ (?<=\ball\ )rights\ reserved
            | this\ material\ may\ not\ be\ published
            | (?:we|this\ (?:web)?site)\ uses?\ cookies | accept\ (?:all\ )?cookies
            | we\ may\ earn\ (?:an?\ )?(?:affiliate\ )?commission | your\ browser\ does\ not\ support""",
        ),
    ]
]
_LEADING_MARKS = re.compile(r"""[^\w"“'‘]*""")  # words in quotes are someone's speech, not the page's
_MENU_SEPARATOR = re.compile(r" [|·•›»>] ")
_SHORT_QUESTION = re.compile(r"(?i:what|why|how|who|where|when|which)\S*(?: \S+){0,7}\?")
_SPEAKER = re.compile(r"\w[\w .'-]{0,30}: \S")
_FENCED = re.compile(r"\A---\r?\n\w+:.*?^---|^ {0,3}(```|~~~)[^`\n]*+\n.*?^ {0,3}\1[`~]*", re.MULTILINE | re.DOTALL)


def in_code(text: str, spans: Sequence[tuple[int, int]]) -> list[bool]:
    """Whether each span lies inside Markdown's fenced code or front matter."""
    if not (text.startswith("---") or "```" in text or "~~~" in text):
        return [False] * len(spans)
    edges = [edge for match in _FENCED.finditer(text) for edge in match.span()]
    return [bisect(edges, start) % 2 == 1 and end <= edges[bisect(edges, start)] for start, end in spans]


def reasons(blocks: Sequence[Sequence[str]], punctuated: bool = True) -> list[str | None]:
    """For each sentence of each block, why it is not part of the article, or None. Their spaces must be single."""
    found: list[str | None] = []
    for sentences, by_layout in zip(blocks, _by_layout(blocks, punctuated), strict=True):
        named = [_by_wording(sentence) for sentence in sentences]
        if named[-1] == CREDIT and len(named) <= 3:  # a caption, and then its credit
            named = [CREDIT] * len(named)
        for index, sentence in enumerate(sentences[:-1]):
            if sentence.lower() == "by ." and len(sentences[index + 1].split()) <= _LONGEST_HEADING:
                named[index + 1] = BYLINE  # tokenized news puts a stop between "by" and the name
        found += [reason or by_layout for reason in named]
    return found


def _by_wording(sentence: str) -> str | None:
    if sentence.count(" ") >= _LONGEST_NOTICE:
        return None
    if sentence.startswith("©"):
        return LEGAL
    body = sentence if sentence[0].isalnum() else _LEADING_MARKS.sub("", sentence, count=1)
    for reason, pattern in _RULES:
        if pattern.match(body):
            return reason
    return None


def _by_layout(blocks: Sequence[Sequence[str]], punctuated: bool) -> list[str | None]:
    """Headings and menus: short lines that stand alone without a stop, in a text whose prose has stops."""
    lines = [" ".join(sentences) for sentences in blocks]
    sizes = [line.count(" ") + 1 for line in lines]
    bare = [size <= _LONGEST_HEADING and not is_finished(line) for line, size in zip(lines, sizes, strict=True)]
    prose = sum(size for size, is_bare in zip(sizes, bare, strict=True) if not is_bare)
    notes = sum(size for size, is_bare in zip(sizes, bare, strict=True) if is_bare and size > _LONGEST_MENU_ITEM)
    items = [bool(LIST_MARKER.match(line)) for line in lines]
    tiny = [bare[index] and not items[index] and size <= _LONGEST_MENU_ITEM for index, size in enumerate(sizes)]
    turns = [bool(_SPEAKER.match(line)) for line in lines]
    dialogue = sum(turns) >= max(3, len(lines) / 2)

    def reason(index: int, line: str) -> str | None:
        if MARKDOWN_HEADING.match(line):
            return HEADING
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
            return MENU
        titled = bare[index] and len(blocks[index]) == 1 and line[-1] not in ",;=—"
        return HEADING if not last and (titled or _SHORT_QUESTION.fullmatch(line)) else None

    return [reason(index, line) for index, line in enumerate(lines)]
