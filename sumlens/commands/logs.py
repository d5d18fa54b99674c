"""Training's progress on standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def training_log() -> Iterator[None]:
    log, handler = logging.getLogger("training"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
