"""Measure what a summary gives a reader, using people's annotations of its document."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from summarizers.errors import InputError
from summarizers.summary import Summary


class Mention(NamedTuple):
    start: int  # in the document's text
    end: int
    entity: int
    is_pronoun: bool  # third-person pronouns only


@dataclass(frozen=True)
class Annotated:
    text: str
    main_point: tuple[int, int]  # the span of the sentence at the root of the discourse tree
    mentions: list[Mention]
    salience: dict[int, int]  # for an entity, how many summaries mention it


class ReaderScores(NamedTuple):
    """All are percentages, except `words`, which is a count."""

    main_point: float
    stray_pronouns: float
    salient_entities: float
    words: float


def read_annotated(path: Path) -> list[Annotated]:
    """Read gzipped JSON Lines whose rows have `article`, `main_point`, `mentions` and `salience`."""
    try:
        with gzip.open(path) as lines:
            return [
                Annotated(
                    row["article"],
                    tuple(row["main_point"]),
                    list(map(Mention._make, row["mentions"])),
                    {int(entity): count for entity, count in row["salience"].items()},
                )
                for row in map(json.loads, lines)
            ]
    except (OSError, EOFError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path} is not gzipped JSON Lines with article, main_point, mentions and salience in every row."
        ) from None


def reader_scores(summary: Summary, document: Annotated) -> ReaderScores:
    picks = [summary.document.sentences[index] for index in summary.indices]
    start, end = document.main_point
    has_main_point = any(
        2 * (min(end, pick.end) - max(start, pick.start)) > min(end - start, pick.end - pick.start) for pick in picks
    )
    picked = [one for one in document.mentions if any(pick.start <= one.start < pick.end for pick in picks)]
    in_article, in_summary = _first_mentions(document.mentions), _first_mentions(picked)
    has_stray = any(
        one.is_pronoun and in_article.get(one.entity, one.start) < one.start <= in_summary.get(one.entity, one.start)
        for one in picked
    )
    salient = sum(document.salience.get(entity, 0) for entity in in_summary) / max(1, sum(document.salience.values()))
    return ReaderScores(100 * has_main_point, 100 * has_stray, 100 * salient, len(summary.text.split()))


def _first_mentions(mentions: list[Mention]) -> dict[int, int]:
    """Return the offset of each entity's first mention that is not a pronoun."""
    return {one.entity: one.start for one in sorted(mentions, reverse=True) if not one.is_pronoun}
