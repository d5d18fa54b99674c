"""What a folder of corpora holds: cnndm/, domains/NAME/, genres/NAME/, headlines/NAME/, readers/ and glove/."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from summarizers.corpora.corpus import Article, corpus_files, read_corpus, split_files
from summarizers.errors import InputError
from summarizers.models.length import DEFAULT_SENTENCES
from training.cache import file_hash
from training.recipes import can_train

NEWS = "CNN/DailyMail"
NEWS_PARTS = {"cnn": "CNN", "dailymail": "Daily Mail"}  # by the articles' domain label
# A folder's title, and how many sentences to extract there.
_DOMAINS = {
    "indiatoday": ("India Today", 2),
    "hindustantimes": ("Hindustan Times", 3),
    "guardian": ("The Guardian", 3),
    "bbc": ("BBC", 1),
    "reddit": ("Reddit posts", 1),
    "scitldr": ("SciTLDR abstracts", 1),
    "aclsum": ("ACL papers", 3),
    "pubmed": ("PubMed trials", 8),
    "earnings": ("Earnings calls", 2),
    "meetings": ("Meetings", 7),
    # The papers' own, for those who have them.
    "nytimes": ("NYTimes", 2),
    "washingtonpost": ("WashingtonPost", 1),
    "foxnews": ("FoxNews", 1),
    "theguardian": ("TheGuardian", 1),
    "nydailynews": ("NYDailyNews", 1),
    "wsj": ("WSJ", 1),
    "usatoday": ("USAToday", 1),
    "duc2007": ("DUC 2007", 3),
}
_GENRES = {
    "wikipedia": ("Wikipedia", 3),
    "elife": ("eLife papers", 6),
    "scisumm": ("ScisummNet papers", 4),
    "science-essays": ("Science essays", 1),
    "blogs": ("Blog posts", 1),
    "howtos": ("How-to guides", 1),
    "uk-judgments": ("UK judgments", 8),
}
_HEADLINES = {"bbc": ("Uncut BBC", 1), "reuters": ("Reuters", 1), "usnews": ("US news", 1), "wikinews": ("Wikinews", 1)}


@dataclass(frozen=True)
class HeldOut:
    """A corpus's test split."""

    folder: Path
    title: str
    sentences: int

    @cached_property
    def hashes(self) -> list[str]:
        return [file_hash(file)[:16] for file in corpus_files(self.folder)]

    @property
    def can_train(self) -> bool:
        return can_train(self.folder)

    @cached_property
    def articles(self) -> list[Article]:
        return list(read_corpus(self.folder))


def news(data: Path) -> HeldOut:
    if not _has_tests(data / "cnndm"):
        raise InputError(
            f"{data} is not a folder of corpora: it needs cnndm/test*, and may have domains/NAME/test*. "
            "To score one corpus, use sumlens evaluate."
        )
    return HeldOut(data / "cnndm", NEWS, DEFAULT_SENTENCES)


def domains(data: Path) -> list[HeldOut]:
    return _held_out(data / "domains", _DOMAINS)


def genres(data: Path) -> list[HeldOut]:
    return _held_out(data / "genres", _GENRES)


def headlines(data: Path) -> list[HeldOut]:
    """News whose summary is its headline."""
    return _held_out(data / "headlines", _HEADLINES)


def _held_out(parent: Path, table: dict[str, tuple[str, int]]) -> list[HeldOut]:
    """The corpora in a folder: those that the table knows, in its order, and then any others."""
    found = {folder.name: folder for folder in sorted(parent.glob("*")) if _has_tests(folder)}
    known = table | {name: (name, DEFAULT_SENTENCES) for name in found if name not in table}
    return [HeldOut(found[name], *facts) for name, facts in known.items() if name in found]


def glove_file(data: Path) -> Path | None:
    found = sorted(data.glob("glove/[!.]*.txt*"))
    return found[0] if len(found) == 1 else None


def _has_tests(folder: Path) -> bool:
    return folder.is_dir() and bool(split_files(folder, "test"))
