"""sumlens train: build checkpoints."""

import logging
from argparse import Namespace

from sumlens.commands.corpus_options import named_columns
from sumlens.commands.logs import training_log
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
