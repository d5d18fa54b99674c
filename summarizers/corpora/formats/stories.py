"""CNN/DailyMail as Hermann et al. distribute it: one .story file per article, with the splits as lists of URLs."""

import hashlib
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from summarizers.corpora.formats.rows import Row, text_lines
from summarizers.errors import InputError

log = logging.getLogger(__name__)

_LISTS = "url_lists"
_LIST_NAMES = {"train": "all_train.txt", "valid": "all_val.txt", "test": "all_test.txt"}  # as See et al. have them
_SUBFOLDER = re.compile(r"(?:(cnn)|(dailymail|dm))(?:_stories\w*)?|stories", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"^ *@highlight *$", re.MULTILINE)


def holds_stories(folder: Path) -> bool:
    return next(_stories_in(folder), None) is not None


def is_story_source(path: Path) -> bool:
    """Whether the path is a .story file, a folder of them, or a list of their URLs."""
    if path.is_dir():
        return holds_stories(path)
    if path.suffix.lower() == ".txt" and path.is_file():
        with path.open("rb") as file:
            return file.read(20).removeprefix(b"\xef\xbb\xbf").startswith((b"http://", b"https://"))
    return path.suffix == ".story"


def story_split(folder: Path, split: str) -> list[Path]:
    """Return the split's URL list. A folder without lists is treated like a single file, as one unsplit corpus."""
    for place in (folder / _LISTS, folder):
        if any((place / name).is_file() for name in _LIST_NAMES.values()):
            return [path for path in [place / _LIST_NAMES[split]] if path.is_file()]
    return [] if split == "valid" else [folder]


def story_files(source: Path) -> list[Path]:
    return [path for _, path in _listed(source) if path]


def story_rows(source: Path) -> Iterator[Row]:
    if source.is_dir():
        log.warning("Reading every story in %s; the official splits need %s/all_*.txt beside them.", source, _LISTS)
    for where, path in _listed(source):
        yield _story(path) if path else Row(where, fault="there is no .story file for this URL")


def _listed(source: Path) -> list[tuple[str, Path | None]]:
    """List the stories by file name. Names are hashes, so this mixes the publishers and any prefix is a fair sample."""
    if source.is_dir():
        return [(str(path), path) for path in sorted(_stories_in(source), key=lambda path: (path.name, path))]
    if source.suffix == ".story":
        return [(str(source), source)]
    folder = source.absolute().parent.parent if source.absolute().parent.name == _LISTS else source.parent
    stories = {path.stem: path for path in _stories_in(folder)}
    if not stories:
        raise InputError(
            f"{source} lists URLs, but {folder} has no .story files, nor cnn/stories or dailymail/stories."
        )
    with source.open("rb") as file:
        urls = [(number, line.strip()) for number, line in enumerate(text_lines(file, str(source)), start=1)]
    names = sorted((hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest(), line) for line, url in urls if url)
    return [(f"{source}, line {line}", stories.get(name)) for name, line in names]


def _stories_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.suffix == ".story" and not path.name.startswith("."):
            yield path
        elif _SUBFOLDER.fullmatch(path.name) and path.is_dir():
            yield from _stories_in(path)


def _story(path: Path) -> Row:
    try:
        article, *highlights = _HIGHLIGHT.split(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        return Row(str(path), fault="not UTF-8 text")
    summary = "\n".join(" ".join(highlight.split()) for highlight in highlights)
    return Row.of(
        str(path), {"id": path.stem, "article": article.strip(), "highlights": summary, "domain": _site(path)}
    )


def _site(path: Path) -> str | None:
    """Return the story's publisher from the name of its folder, such as cnn/stories or dm_stories_tokenized."""
    for folder in path.absolute().parents[:2]:
        if (match := _SUBFOLDER.fullmatch(folder.name)) and match.lastindex:
            return "cnn" if match[1] else "dailymail"
    return None
