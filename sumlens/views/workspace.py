"""The user's work: an article with all that belongs to it, and the settings. It knows nothing of widgets."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from sumlens.samples import samples
from summarizers.registry import DEFAULT_MODEL

# The papers' four architectures, DeepChannel and ours. Their variants are on offer too.
_COMPARED = ("wordcover", "lstm-seqlab", "lstm-pointer", "transformer-seqlab", "transformer-pointer", "deepchannel")
TEXTS = ("article", "reference", "written")
BETWEEN_SUMMARIES = "\n---\n"


@dataclass(frozen=True)
class Article:
    text: str = ""
    reference: str = ""
    file: str = ""  # the name of the file or link that it was read from, or those of several
    notices: tuple[str, ...] = ()  # from reading that file
    written: str = ""  # other systems' summaries of it, which the user pasted

    @classmethod
    def sample(cls, genre: str) -> "Article":
        return cls(samples()[genre].article, samples()[genre].reference)

    @property
    def is_users_own(self) -> bool:
        """Whether the article is neither empty nor an unedited sample, so that replacing it would lose work."""
        return self not in (Article(), *map(Article.sample, samples()))


@dataclass
class Workspace:
    article: Article = field(default_factory=Article)
    earlier: Article | None = None  # what undo brings back
    refusal: str = ""  # why the latest upload or link was not read, until the user goes on without it
    uploads: int = 0  # how many have been read or refused
    settings: dict[str, Any] = field(
        default_factory=lambda: {
            "model": DEFAULT_MODEL,
            "models": list(_COMPARED),
            "unit": "Auto",
            "sentences": 3,
            "words": 60,
            "percent": 20,
            "query": "",
            "outline": False,
            "skip": True,
            "block": False,
        }
    )

    def open(self, article: Article, **settings: Any) -> None:
        """Put another article in place of this one, which undo can bring back."""
        if self.article.is_users_own and article != self.article:
            self.earlier = self.article
        self.article, self.refusal = article, ""
        self.settings |= settings

    def undo(self) -> None:
        if earlier := self.earlier:
            self.earlier = None
            self.open(earlier)

    def value(self, name: str) -> Any:
        """What the input of this name shows: one of TEXTS, or a setting."""
        texts = self.article.text, self.article.reference, self.article.written
        return (dict(zip(TEXTS, texts, strict=True)) | self.settings)[name]

    def edit(self, name: str, value: Any) -> None:
        """Apply the user's change to an input. An edited text keeps its reference and file; a new one doesn't."""
        if value == self.value(name):
            return
        self.refusal = ""
        if name in ("reference", "written"):
            self.article = replace(self.article, **{name: value})
        elif name != "article":
            self.settings[name] = value
        elif not self.article.text.strip() or _mostly_same(self.article.text, value):
            self.article = replace(self.article, text=value)
        else:
            self.open(Article(value))


def _mostly_same(first: str, second: str) -> bool:
    """Whether the texts share over two thirds of their word pairs."""
    one, other = set(pairwise(first.split())), set(pairwise(second.split()))
    return 3 * len(one & other) > 2 * max(len(one), len(other))
