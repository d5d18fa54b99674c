"""Peak memory for preparing a corpus and starting to train: on one training file, and on ten times that.

Each is a `sumlens train` with an empty cache, which prepares every article, counts the vocabulary, trains word2vec for
one epoch, takes 20 steps and validates. Each copy of the file has its long words respelled, so that the number of
different words grows faster than in real text. The measure is anonymous memory, summed over the command and its
workers, with shared pages counted once: pages of mapped files are the system's to drop. Linux only.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from summarizers.corpora.corpus import read_corpus

STEPS, BATCH, VALIDATION = 20, 32, 100
LONG_WORD = re.compile(r"\b(?=[a-z]{9})")


def write(path: Path, source: Path, most: int | None, copies: int) -> int:
    count = 0
    with path.open("w") as file:
        for copy in range(copies):
            for article in islice(read_corpus(source, unusable=[]), most):
                text, summary = (LONG_WORD.sub("q" * copy, text) for text in (article.text, article.references[0]))
                print(json.dumps({"article": text, "summary": summary, "domain": article.domain}), file=file)
                count += 1
    return count


def anonymous(pid: int) -> float:
    """In MB, of a process and its descendants."""
    with suppress(OSError):  # it has just ended
        own = re.findall(r"Pss_Anon:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return sum(map(int, own)) * 1024 / 1e6 + sum(anonymous(int(child)) for child in children)
    return 0


def measure(source: Path, most: int | None, copies: int, overrides: list[str]) -> float:
    with TemporaryDirectory() as scratch:
        count = write(Path(scratch, "train.jsonl"), source, most, copies)
        write(Path(scratch, "valid.jsonl"), source, VALIDATION, 1)
        settings = [f"epochs={STEPS * BATCH / count}", f"batch_size={BATCH}", "validations=1", "word2vec_epochs=1"]
        command = ["train", "lstm-seqlab", "--data", scratch, "--device", "cpu", "--out", f"{scratch}/runs"]
        command += [word for setting in settings + overrides for word in ("--set", setting)]
        started, peak = time.monotonic(), 0.0
        environment = os.environ | {"SUMLENS_CACHE": f"{scratch}/cache"}
        with subprocess.Popen([sys.executable, "-m", "sumlens", *command], env=environment, stdout=sys.stderr) as run:
            while run.poll() is None:
                peak = max(peak, anonymous(run.pid))
                time.sleep(0.1)
        if run.returncode:
            sys.exit(run.returncode)
        disk = sum(file.stat().st_size for file in Path(scratch, "cache", "corpora").glob("*/*")) / 1e6
    seconds = time.monotonic() - started
    print(f"{count:9,} articles: peak {peak:,.0f} MB, {disk:,.0f} MB prepared on disk, {seconds:,.0f} s", flush=True)
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--articles", type=int, help="only the file's first; default: all")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="glove=FILE skips word2vec")
    arguments = parser.parse_args()
    once, tenfold = (measure(arguments.file, arguments.articles, copies, arguments.set) for copies in (1, 10))
    print(f"Ten times the articles took {tenfold / once:.2f} times the memory.")


if __name__ == "__main__":
    main()
