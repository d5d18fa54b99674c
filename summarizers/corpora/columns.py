"""Which of a corpus's columns hold the article, its summary, its id and its domain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from summarizers.errors import InputError

_USUAL = {
    "article": ("article", "text", "document"),
    "summary": ("summary", "highlights", "abstract"),
    "id": ("id",),
    "domain": ("domain",),
}
REFERENCES, TITLE, URL = "references", "title", "url"


class ColumnError(InputError):
    """A column is missing, or several columns match the same role."""

    def __init__(self, message: str, found: Sequence[str]) -> None:
        super().__init__(message)
        self.found = [name.strip() for name in found if name.strip()]


@dataclass(frozen=True)
class Columns:
    """The names of a corpus's columns. One left as None is found by its usual names. Letter case is ignored."""

    article: str | None = None
    summary: str | None = None
    id: str | None = None
    domain: str | None = None
    outputs: tuple[str, ...] = ()  # the columns that hold other systems' summaries

    def names(self, role: str) -> tuple[str, ...]:
        """Return the names that the role's column may have, excluding any that was chosen for another role."""
        if named := getattr(self, role):
            return (plain(named),)
        taken = {plain(name) for name in (self.article, self.summary, self.id, self.domain, *self.outputs) if name}
        return tuple(name for name in _USUAL[role] if name not in taken)

    def reads(self, name: str) -> bool:
        others = (REFERENCES, TITLE, URL, *map(plain, self.outputs))
        return plain(name) in others or any(plain(name) in self.names(role) for role in _USUAL)

    def roles(self, header: Sequence[str]) -> set[str]:
        """The roles for which this header has a column."""
        found = set(map(plain, header))
        return {role for role in _USUAL if found.intersection(self.names(role))}


def plain(name: str) -> str:
    return " ".join(name.split()).casefold()


@lru_cache(maxsize=64)  # a file's rows share their header
def matching(header: tuple[str, ...], names: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(index for index, name in enumerate(header) if plain(name) in names)
