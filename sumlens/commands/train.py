"""sumlens train: build checkpoints."""

import logging
from argparse import Namespace

from sumlens.commands.corpus_options import named_columns
from training.plan import plans
from training.run import make_accelerator, train


def run(arguments: Namespace) -> None:
    planned = plans(arguments.models, arguments.data, arguments.preset, arguments.set, named_columns(arguments))
    accelerator = make_accelerator(arguments.device)
    log, handler = logging.getLogger("training"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        for folder in train(planned, arguments.out, accelerator, arguments.typed):
            print(folder, flush=True)
    finally:
        log.removeHandler(handler)
