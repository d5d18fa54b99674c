"""Sample articles with reference summaries. All are fictional, written by a language model for this project."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    article: str
    reference: str


@cache
def samples() -> dict[str, Sample]:
    """Return the samples, keyed by genre."""
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {genre: Sample(entry["article"].strip(), entry["reference"].strip()) for genre, entry in table.items()}
