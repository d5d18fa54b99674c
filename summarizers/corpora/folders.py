"""A folder of article files as a corpus without references."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from summarizers.corpora.corpus import Article, Columns, read_corpus, split_files
from summarizers.errors import InputError
from summarizers.text.files import SUFFIXES, UNREAD_SUFFIXES
from summarizers.text.reading import extract

_CORPUS_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".parquet", ".xlsx", ".gz", ".arrow")


def is_corpus(folder: Path, columns: Columns) -> bool:
    """Whether the folder has a split. A name such as testimony.txt counts only if the file has rows of articles."""
    sources = [source for split in ("train", "valid", "test") for source in split_files(folder, split)]
    if any(source.is_dir() or source.suffix.lower() in _CORPUS_SUFFIXES for source in sources):
        return True
    with suppress(InputError):
        return bool(next(read_corpus(folder, need_references=False, columns=columns, unusable=[])))
    return any(source.name.startswith("all_") for source in sources)  # a URL list whose .story files are missing


def files_in(folder: Path) -> tuple[list[str], int]:
    """Return the sorted relative paths of all article files under the folder, and the number of other files."""
    names: list[str] = []
    others = 0
    for place, subfolders, files in os.walk(folder, onerror=_raise):
        subfolders[:] = [name for name in subfolders if not _is_hidden(name)]
        paths = [Path(place, name) for name in files if not _is_hidden(name)]
        own = [path for path in paths if path.suffix.lower() in (*SUFFIXES, *UNREAD_SUFFIXES)]
        names += [path.relative_to(folder).as_posix() for path in own]
        others += len(paths) - len(own)
    if not names:
        raise InputError(f"{folder} has no test* file, and no article file ({', '.join(SUFFIXES)}).")
    return sorted(names), others


def read_files(folder: Path, names: Sequence[str], unreadable: list[str], notices: list[str]) -> Iterator[Article]:
    """Yield an article for each file, with its name as the id. Each failure's cause is added to `unreadable`."""
    for name in names:
        path = folder / name
        try:
            if not path.is_file():  # opening a pipe would wait for ever
                raise InputError(f"{path} is not a plain file.")
            found = extract(path)
            if not any(map(str.isalnum, found.text)):
                raise InputError(f"{path} has no words.")
        except InputError as error:
            unreadable.append(str(error))
        else:
            notices += [notice if name in notice else f"{path}: {notice}" for notice in found.notices]
            yield Article(name, found.text, (), None, str(path))
    if len(unreadable) == len(names):
        raise InputError(f"{folder} has no file that can be read, of {len(names):,}. {unreadable[0]}")


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # Word names its lock files ~$...


def _raise(error: OSError) -> None:
    raise error
