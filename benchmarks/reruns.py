"""Time a rerun of each page after a change to each of its widgets, on a news article. The target is 0.5 s.

Usage: python -m benchmarks.reruns [ARTICLE.txt]

Each widget is changed to another value and back. The first change can run or load a model, and so is shown apart
from the repeats. The browser's drawing is not timed.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from streamlit.testing.v1 import AppTest

from sumlens.samples import samples

ROOT = Path(__file__).parents[1]
REPEATS, TARGET = 4, 0.5


def changes(app: AppTest) -> Iterator[tuple[str, str, Any, Any]]:
    """For each widget that the page opens with: its kind, its key, its value and another."""
    for kind in ("selectbox", "radio", "segmented_control", "multiselect", "toggle", "checkbox", "slider"):
        for widget in getattr(app, kind):
            value = widget.value
            if kind in ("toggle", "checkbox"):
                other: Any = not value
            elif kind == "multiselect":
                other = value[:-1] or widget.options[:1]
            elif kind == "slider":
                other = type(value)(widget.min if value == widget.max else widget.max)
            elif isinstance(value, int):  # a step
                other = value + 1
            else:  # the last is never a model that downloads
                other = next((option for option in reversed(widget.options) if option != value), value)
            if widget.key and other != value:
                yield kind, widget.key, value, other


def timed(app: AppTest, kind: str, key: str, value: object) -> float:
    getattr(app, kind)(key=key).set_value(value)
    started = time.perf_counter()
    if app.run().exception:
        raise SystemExit(app.exception[0].message)
    return time.perf_counter() - started


def main(text: str) -> None:
    print(f"{'Page':12}{'Widget':24}{'First change':>14}{'Median after':>14}")
    worst = 0.0
    for page in sorted((ROOT / "pages").glob("*.py")):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        app.session_state["article"] = text
        app.run().switch_page(f"pages/{page.name}").run()
        if not (found := list(changes(app))):
            print(f"{page.stem:12}opens with no widget to change")
        for kind, key, value, other in found:
            first, *later = (timed(app, kind, key, each) for each in (other, value) * REPEATS)
            worst = max(worst, median(later))
            print(f"{page.stem:12}{key:24}{first:12.2f} s{median(later):12.2f} s")
    print(f"The slowest median is {worst:.2f} s, against a target of {TARGET} s.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_text(encoding="utf-8") if sys.argv[1:] else samples()["News"].article)
