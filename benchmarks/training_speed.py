"""Articles a second in training, for each objective: on one thread and on all cores, or on a GPU.

Each figure is the one that `sumlens train` puts in its card, from one epoch on the corpus's first articles. It counts
preparing batches, the loss, its gradient and the optimizer, and not preprocessing, word2vec, validation or saving.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from joblib import cpu_count

from summarizers.cards import read_card
from training.plan import plans
from training.run import make_accelerator, train

MODELS = ["lstm-seqlab", "lstm-pointer", "transformer-pointer", "lstm-pointer-rl", "deepchannel", "wordcover"]
BRIEF = ["epochs=1", "validations=1", "valid_limit=4", "word2vec_epochs=1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-m", "--model", action="append", help=f"repeatable; default: {', '.join(MODELS)}")
    parser.add_argument("--articles", type=int, default=1024, help="default: 1024; a GPU needs several times that")
    parser.add_argument("--preset", choices=["cpu", "paper"], default="cpu")
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    overrides = [*BRIEF, f"train_limit={arguments.articles}"]
    planned = plans(arguments.model or MODELS, [arguments.corpus], arguments.preset, overrides)
    accelerator = make_accelerator(arguments.device)
    on_cpu = accelerator.device.type == "cpu"
    if on_cpu:
        os.environ["SUMLENS_WORKERS"] = "0"  # so that one thread is one core
    for threads in sorted({1, cpu_count()}) if on_cpu else [torch.get_num_threads()]:
        torch.set_num_threads(threads)
        with TemporaryDirectory() as out:
            for card in map(read_card, train(planned, Path(out), accelerator)):
                rate = f"{card['articles_per_second']:7.1f} articles a second"
                print(f"{card['name']:22} {rate}  ({arguments.preset} preset; {card['hardware']})", flush=True)


if __name__ == "__main__":
    main()
