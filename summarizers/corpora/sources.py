"""Where a corpus's splits are, and their rows.

A source is a path that holds rows: a file, a folder of stories or of DUC topics, or a list of the URLs of stories.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from summarizers.corpora.columns import Columns
from summarizers.corpora.formats import duc, stories
from summarizers.corpora.formats.files import file_rows
from summarizers.corpora.formats.hub import hub_name, hub_splits
from summarizers.corpora.formats.rows import Row
from summarizers.errors import InputError

# Patterns for the start of a split's name. The first pattern that matches anything is used.
_SPLIT_NAMES = {"train": ["train"], "valid": ["valid", "(dev|val)(?![a-z])"], "test": ["test"]}
_FORMAT = re.compile(r"(\.(jsonl?|[ct]sv|parquet|txt|xlsx))?(\.gz)?$", re.IGNORECASE)


def has_splits(path: Path) -> bool:
    return hub_name(path) is not None or path.is_dir()


def split_files(folder: Path, split: str) -> list[Path]:
    """The sources of "train", "valid" or "test" in a folder, or under a name on the hub."""
    if (name := hub_name(folder)) is not None:
        splits = hub_splits(name)
        return [path for found in _named(list(map(Path, splits)), split) for path in splits[found.name]]
    if own := _named_sources(folder, split):
        return _distinct(own)
    if any(_named_sources(folder, other) for other in _SPLIT_NAMES):
        return []
    if stories.holds_stories(folder):
        return stories.story_split(folder, split)
    if duc.topics(folder):
        return [] if split == "valid" else [folder]
    versions = sorted(folder.glob("[0-9]*.[0-9]*.[0-9]*"), reverse=True)  # a copy of a repository on the hub
    inner = next((place for place in [*versions, folder / "data"] if any(place.glob("*-of-*.parquet"))), None)
    return _named_sources(inner, split) if inner else []


def corpus_files(path: Path) -> list[Path]:
    """Return the sources of the path's test split, or the path itself if it is a single file."""
    files = split_files(path, "test") if has_splits(path) else [path]
    if not files:
        raise InputError(f"{path} has no test* file; name the file to use.")
    return files


def source_rows(source: Path, columns: Columns, need_references: bool = True) -> Iterator[Row]:
    try:
        if stories.is_story_source(source):
            yield from stories.story_rows(source)
        elif source.is_dir():
            yield from duc.duc_rows(source, need_references)
        else:
            with source.open("rb") as file:
                yield from file_rows(file, str(source), columns)
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or source}: {error.strerror}.") from None


def source_files(source: Path) -> list[Path]:
    """Return the files that a source's rows are read from."""
    if stories.is_story_source(source):
        return stories.story_files(source)
    return duc.duc_files(source) if source.is_dir() else [source]


def _named(paths: list[Path], split: str) -> list[Path]:
    found = ([path for path in paths if re.match(name, path.name, re.IGNORECASE)] for name in _SPLIT_NAMES[split])
    return sorted(next(filter(None, found), []))


def _named_sources(folder: Path, split: str) -> list[Path]:
    """Return the files named for the split, or else such a folder of stories, or the Arrow files in such a folder.

    The datasets library saves each split as a folder of Arrow files.
    """
    entries = [path for path in folder.iterdir() if path.suffix != ".story"]
    if files := _named([path for path in entries if path.is_file()], split):
        return files
    inner = _named([path for path in entries if path.is_dir()], split)
    return [
        file for path in inner for file in ([path] if stories.holds_stories(path) else sorted(path.glob("*.arrow")))
    ]


def _distinct(files: list[Path]) -> list[Path]:
    """Refuse a split that is there in two formats, which would count each article twice."""
    seen: dict[str, Path] = {}
    for path in files:
        if (twin := seen.setdefault(_FORMAT.sub("", str(path), count=1), path)) != path:
            raise InputError(f"{path.parent} has both {twin.name} and {path.name}; keep one, or name the file to use.")
    return files
