"""Wall time and peak memory of whole commands, each in a new process, against importing torch. Linux only.

Usage: python -m benchmarks.cold_start

The commands take turns. The first turn isn't counted, so the files are in the system's cache.
"""

import os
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


def measure(arguments: list[str]) -> tuple[float, float]:
    """Return the command's seconds, and its peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        process.stdin.write(samples()["News"].article.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"python {' '.join(arguments)} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    _, *turns = [{name: measure(arguments) for name, arguments in COMMANDS.items()} for _ in range(1 + TURNS)]
    medians = {name: statistics.median(turn[name][0] for turn in turns) for name in COMMANDS}
    print("| Command | Median (s) | Against importing torch | Peak memory (MB) |\n|---|---|---|---|")
    for name, median in medians.items():
        print(f"| `{name}` | {median:.2f} | {median / medians[TORCH]:.2f} | {turns[-1][name][1]:.0f} |")


if __name__ == "__main__":
    main()
