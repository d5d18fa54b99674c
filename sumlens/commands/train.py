"""sumlens train: build checkpoints."""

import logging
from argparse import Namespace

from summarizers.checkpoint import check_replaceable
from training.plan import plans
from training.run import make_accelerator, train


def run(arguments: Namespace) -> None:
    planned = plans(arguments.models, arguments.data, arguments.preset, arguments.set)
    for plan in planned:
        check_replaceable(arguments.out / plan.name)
    accelerator = make_accelerator(arguments.device)
    log, handler = logging.getLogger("training"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        for plan in planned:
            print(train(plan, arguments.out, accelerator, arguments.typed), flush=True)
    finally:
        log.removeHandler(handler)
