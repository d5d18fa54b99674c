"""Wall time of whole commands, each in a new process, against that of importing torch.

Usage: python benchmarks/cold_start.py

The commands take turns. The first turn isn't counted, so the files are in the system's cache.
"""

import statistics
import subprocess
import sys
import time

from sumlens.samples import samples

TURNS = 7
TORCH = 'python -c "import torch"'
COMMANDS = {
    TORCH: ["-c", "import torch"],
    **{
        f"sumlens {arguments}": ["-m", "sumlens", *arguments.split()]
        for arguments in ("--help", "summarize -", "summarize - -m lead")
    },
}


def seconds(arguments: list[str]) -> float:
    article = samples()["News"].article.encode()
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], input=article, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def main() -> None:
    _, *turns = [{name: seconds(arguments) for name, arguments in COMMANDS.items()} for _ in range(1 + TURNS)]
    medians = {name: statistics.median(turn[name] for turn in turns) for name in COMMANDS}
    print("| Command | Median (s) | Against importing torch |\n|---|---|---|")
    for name, median in medians.items():
        print(f"| `{name}` | {median:.2f} | {median / medians[TORCH]:.2f} |")


if __name__ == "__main__":
    main()
