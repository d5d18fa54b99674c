"""A document's title and section headings, from Markdown's marks or from lines that stand alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from summarizers.text.layout import MARKDOWN_HEADING
from summarizers.text.markup import drop_citations

_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.|[A-Z](?:\.\d+)*\.|[A-Z](?:\.\d+)+)\s+"
_CLOSING_MARKS = re.compile(r" #{1,6}$")
_NUMBERED = re.compile(_NUMBER)
_USUAL_HEADING = re.compile(
    r"""abstract | (?:executive\ )?summary | introduction | background | overview | (?:materials\ and\ )?methods?
    | results | discussion | conclusions? | references | bibliography | works\ cited | literature\ cited
    | (?:foot|end)notes | acknowledge?ments? | (?:table\ of\ )?contents | external\ links | further\ reading
    | see\ also | appendix(?:\ \w{1,3})? | supplementary\ (?:materials?|information)""",
    re.VERBOSE,
)
_FRONT_MATTER_TITLE = re.compile(r"""\A---\r?\n(?:[^\n]*\n){0,30}?title:[ \t]*["']?([^\n]*?)["']?\r?$""", re.MULTILINE)
_SUBJECT = re.compile(r"subject: (?:(?:re|fwd?|aw): ?)*(.+)", re.IGNORECASE)
_LONGEST_USUAL = 50  # characters


@dataclass(frozen=True)
class Heading:
    text: str  # without Markdown's marks
    level: int  # 1 for the outermost
    marked: bool  # True if Markdown marks it as a heading, False if it was guessed from the layout

    @classmethod
    def of(cls, line: str) -> "Heading":
        marks = MARKDOWN_HEADING.match(line)
        text = drop_citations(line[marks.end() :] if marks else line)
        text = _CLOSING_MARKS.sub("", text).strip(" *_=")
        if marks:
            return cls(text, marks[0].count("#"), True)
        number = _NUMBERED.match(text)
        return cls(text, 2 + (number[0].strip(". ").count(".") if number else 0), False)

    @property
    def name(self) -> str:
        return heading_name(self.text)


def heading_name(text: str) -> str:
    """A heading without its number, its case and a final colon: "7. References:" is "references"."""
    number = _NUMBERED.match(text)
    return text[number.end() if number else 0 :].lower().strip(" :.*_#")


def is_usual_heading(line: str) -> bool:
    """Whether a line is a heading by its words alone, whatever stands around it."""
    return len(line) < _LONGEST_USUAL and not line.islower() and bool(_USUAL_HEADING.fullmatch(Heading.of(line).name))


def title_block(headings: dict[int, Heading], first_prose: int) -> int | None:
    """Return the block index of the title, chosen among the headings above the first paragraph, or None."""
    above = {index: heading for index, heading in headings.items() if index < first_prose}
    named = {index: heading for index, heading in above.items() if not _USUAL_HEADING.fullmatch(heading.name)}
    if marked := [index for index, heading in above.items() if heading.marked and heading.level == 1]:
        is_alone = sum(heading.marked and heading.level == 1 for heading in headings.values()) == 1
        return marked[0] if is_alone or marked[0] in named else None
    first_section = min(above.keys() - named.keys(), default=first_prose)
    plain = [i for i, one in named.items() if i < first_section and not (one.marked or _NUMBERED.match(one.text))]
    # A site's name or a kicker can stand above the headline, but it is short.
    return next((index for index in plain if named[index].text.count(" ") >= 2), plain[0] if plain else None)


def stated_title(text: str, mail_headers: Sequence[str]) -> str | None:
    """The title in Markdown's front matter, or a mail's subject."""
    found = _FRONT_MATTER_TITLE.match(text) or next(filter(None, map(_SUBJECT.fullmatch, mail_headers)), None)
    return found[1] or None if found else None
