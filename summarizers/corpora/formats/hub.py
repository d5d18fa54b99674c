"""A corpus on the Hugging Face hub. The datasets library fetches it, and we read the Arrow files that it keeps."""

from functools import cache
from pathlib import Path

from summarizers.errors import InputError

_PREFIX = "hf:"
_CNN_DAILYMAIL, _CNNDM_VERSION = "abisee/cnn_dailymail", "3.0.0"
_CNNDM_NAMES = (_CNN_DAILYMAIL, "cnn_dailymail")


def hub_name(path: Path) -> str | None:
    """Return the hub dataset that the path names, or None. An existing file or folder takes precedence.

    Every corpus but CNN/DailyMail needs the hf: prefix, so that a mistyped path never reaches the network.
    """
    name = path.as_posix()
    return (
        name.removeprefix(_PREFIX) if (name.startswith(_PREFIX) or name in _CNNDM_NAMES) and not path.exists() else None
    )


@cache
def hub_splits(name: str) -> dict[str, list[Path]]:
    """The files of each split of NAME or NAME:CONFIG."""
    try:
        import datasets
    except ImportError:
        raise InputError(f"Reading {name} from the hub needs the datasets library: pip install datasets") from None
    repository, _, config = (name, "", "") if Path(name).is_dir() else name.partition(":")
    if repository in _CNNDM_NAMES:
        repository, config = _CNN_DAILYMAIL, config or _CNNDM_VERSION
    try:
        splits = datasets.load_dataset(repository, config or None)
    except Exception as error:  # errors from the network, the hub, Arrow and datasets share no base class
        cause = next(iter(str(error).splitlines()), type(error).__name__)
        raise InputError(f"Cannot load {name} with the datasets library: {cause}") from None
    return {str(split): [Path(file["filename"]) for file in part.cache_files] for split, part in splits.items()}
