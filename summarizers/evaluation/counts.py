"""How many sentences to take from an article of a corpus."""

from dataclasses import dataclass, field

from summarizers.corpora.corpus import Article
from summarizers.errors import InputError


@dataclass(frozen=True)
class SentenceCounts:
    default: int | None = None  # none, with no domains either, leaves it to each model
    by_domain: dict[str, int] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str | None) -> "SentenceCounts":
        """From "3", "cnn=2,dailymail=3" or "3,cnn=2"."""
        if text is None:
            return cls()
        counts = {}
        for part in text.split(","):
            domain, _, number = (piece.strip() for piece in part.rpartition("="))
            if not number.isdecimal() or int(number) < 1:
                raise InputError(f"A sentence count is a number of at least 1, or DOMAIN=NUMBER; not {part!r}.")
            counts[domain.casefold()] = int(number)
        return cls(counts.pop("", None), counts)

    def of(self, article: Article) -> int | None:
        count = self.by_domain.get((article.domain or "").casefold(), self.default)
        if count is None and self.by_domain:
            raise InputError(f"{article.where}: no sentence count for the domain {article.domain!r}; add one to -n.")
        return count

    def __str__(self) -> str:
        parts = [f"{domain}={count}" for domain, count in sorted(self.by_domain.items())]
        return ",".join([str(self.default), *parts] if self.default else parts) or "own"
