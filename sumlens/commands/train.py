"""sumlens train: build checkpoints."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from sumlens.commands.corpus_options import named_columns
from training import ranks
from training.plan import plans
from training.run import make_accelerator, train


def run(arguments: Namespace) -> None:
    accelerator = make_accelerator(arguments.device)
    planned = ranks.on_each(
        lambda: plans(arguments.models, arguments.data, arguments.preset, arguments.set, named_columns(arguments))
    )
    if not accelerator.is_main_process:
        logging.disable(logging.WARNING)
    with training_log():
        for folder in train(planned, arguments.out, accelerator, arguments.typed):
            if accelerator.is_main_process:
                print(folder, flush=True)
    accelerator.end_training()


@contextmanager
def training_log() -> Iterator[None]:
    log, handler = logging.getLogger("training"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
