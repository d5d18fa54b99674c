"""The one process pool, which shares work on a corpus among this machine's cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.context import BaseContext
from typing import Any, TypeVar

from summarizers.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 8  # Each can take hundreds of MB, so more are started only when they are asked for.
_AHEAD = 4  # How many items a worker may be ahead of the reader, which keeps memory flat.
_function: Callable[[Any], Any]  # A worker gets this once, so what it loads for one item serves the next.


def training_workers(spare_cores: int) -> int:
    """Return how many forked processes should prepare training data. $SUMLENS_WORKERS overrides the number."""
    asked = os.environ.get("SUMLENS_WORKERS")
    if asked and not asked.isdecimal():
        raise InputError(f"SUMLENS_WORKERS must be a whole number, not {asked!r}.")
    if "fork" not in multiprocessing.get_all_start_methods():
        return 0
    return int(asked) if asked else max(0, min(spare_cores, MOST_WORKERS))


def pool_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int, context: BaseContext | None = None
) -> Generator[tuple[Item, Result], None, None]:
    """Yield each item with its result, in order. Closing the generator ends the workers, even busy ones."""
    gc.collect()  # A forked worker that freed inherited CUDA tensors would crash.
    others = set(multiprocessing.active_children())
    pending: deque[tuple[Item, Future[Result]]] = deque()
    with ProcessPoolExecutor(workers, context, _start_worker, (function,)) as pool:
        try:
            for item in items:
                pending.append((item, pool.submit(_call, item)))
                while pending and (len(pending) >= _AHEAD * workers or pending[0][1].done()):
                    yield pending[0][0], pending.popleft()[1].result()
            yield from ((item, future.result()) for item, future in pending)
        except BrokenProcessPool:
            raise ChildProcessError("A worker was killed, perhaps for lack of memory; try fewer workers.") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:  # The pool would wait for them to finish.
                worker.kill()
            # A worker may have died halfway through a result. The pool waits for the rest until every writer is closed.
            pool._result_queue._writer.close()  # type: ignore[attr-defined]
            raise


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C for all workers.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _call(item: Any) -> Any:
    return _function(item)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
