"""Put the rules together: what each block of a document is, and the title and headings that are left."""

from collections.abc import Sequence
from typing import NamedTuple

from summarizers.text import apparatus, boilerplate, mail, reasons
from summarizers.text.layout import TABLE_ROW, is_finished
from summarizers.text.structure import Heading, stated_title, title_block


class Outline(NamedTuple):
    lines: list[str]  # each block's text, singly spaced
    title: str | None
    headings: dict[int, Heading]  # of the sections, by block
    reasons: list[list[str | None]]  # for each sentence of each block, why it is not the document's text


def outline(
    text: str, spans: Sequence[Sequence[tuple[int, int]]], sentences: list[list[str]], punctuated: bool
) -> Outline:
    """`spans` has the place in `text` of each sentence of each block, and `sentences` their words, singly spaced."""
    edges = [(block[0][0], block[-1][1]) for block in spans]
    lines = [" ".join(text[start:end].split()) for start, end in edges]
    # These reasons hold for a whole block, and come before those of its sentences.
    whole = mail.find(lines)
    whole |= {index: reasons.TABLE for index, (start, end) in enumerate(edges) if TABLE_ROW.match(text[start:end])}
    whole |= {index: reasons.CODE for index, is_code in enumerate(boilerplate.in_code(text, edges)) if is_code}
    worded = [boilerplate.by_wording(block) for block in sentences]
    named = [index in whole or all(found) for index, found in enumerate(worded)]
    layout = boilerplate.by_layout(lines, list(map(len, sentences)), named, punctuated)

    headings = {
        index: Heading.of(line)
        for index, line in enumerate(lines)
        if layout[index] == reasons.HEADING and index not in whole and (line[0] == "#" or not named[index])
    }
    headings = {index: heading for index, heading in headings.items() if any(map(str.isalnum, heading.text))}
    around = apparatus.find(lines, headings)
    whole = around | whole
    headings = {index: heading for index, heading in headings.items() if index not in around}

    prose = (i for i, line in enumerate(lines) if is_finished(line) and not (i in whole or named[i] or layout[i]))
    first_prose = next(prose, len(lines))
    headers = [lines[index] for index in range(first_prose) if whole.get(index) == reasons.MAIL_HEADER]
    title = stated_title(text, headers)
    if title is None and (block := title_block(headings, first_prose)) is not None:
        title = headings.pop(block).text
    if any(heading.marked for heading in headings.values()):  # other short lines are then labels, and not headings
        headings = {index: heading for index, heading in headings.items() if heading.marked}
    found = [[whole.get(index) or reason or layout[index] for reason in block] for index, block in enumerate(worded)]
    return Outline(lines, title, headings, found)
