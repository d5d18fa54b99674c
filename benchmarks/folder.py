"""The time and peak memory of `sumlens batch` on folders of small generated files, in one process.

Usage: python -m benchmarks.folder [FILES]...   (default: 100 1000 3000)
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sumlens.samples import samples

COUNTS = (100, 1000, 3000)


def measure(count: int) -> str:
    articles = [sample.article for sample in samples().values()]
    with TemporaryDirectory() as folder:
        for number in range(count):
            Path(folder, f"{number}.txt").write_text(
                f"{articles[number % len(articles)]} It is copy {number}.", "utf-8"
            )
        output = Path(folder, "out.jsonl")
        command = [sys.executable, "-m", "sumlens", "batch", folder, "-o", str(output), "--workers", "1"]
        _, status, usage = os.wait4(subprocess.Popen([*command, "--device", "cpu"]).pid, 0)
        if status or len(output.read_bytes().splitlines()) != count:
            raise SystemExit(f"batch failed on {count} files.")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return f"{count:,} files: {usage.ru_utime + usage.ru_stime:.1f} CPU seconds, {megabytes:.0f} MB"


if __name__ == "__main__":
    for files in map(int, sys.argv[1:] or COUNTS):
        print(measure(files), flush=True)
