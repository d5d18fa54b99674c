"""Write files and folders so that a kill never leaves one half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to make a file or folder at; it replaces the target if the block ends without an error."""
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        draft = Path(scratch, "draft")
        yield draft
        if draft.is_dir() and target.is_dir():  # a folder cannot be renamed over one that has files
            shutil.move(target, Path(scratch, "replaced"))
        draft.replace(target)
