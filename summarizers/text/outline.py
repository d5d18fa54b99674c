"""Combine the boilerplate rules to classify a document's blocks and to find its title and headings."""

from collections.abc import Sequence
from typing import NamedTuple

from summarizers.text import apparatus, boilerplate, mail, reasons
from summarizers.text.layout import TABLE_ROW, is_finished
from summarizers.text.structure import Heading, stated_title, title_block


class Outline(NamedTuple):
    lines: list[str]  # each block's text, singly spaced
    title: str | None
    headings: dict[int, Heading]  # the section headings, by block index
    reasons: list[list[str | None]]  # for each sentence of each block, the reason to skip it or None


def outline(
    text: str, spans: Sequence[Sequence[tuple[int, int]]], sentences: list[list[str]], punctuated: bool
) -> Outline:
    """Classify the blocks. For each, `spans` has its sentences' offsets and `sentences` their singly spaced text."""
    edges = [(block[0][0], block[-1][1]) for block in spans]
    lines = [" ".join(text[start:end].split()) for start, end in edges]
    # These reasons apply to a whole block, and take precedence over those of its sentences.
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
