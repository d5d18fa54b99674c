"""Share chunks among this machine's cores.

concurrent.futures can't end a busy worker, and multiprocessing's Pool waits for ever on one that was killed.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from sumlens.parallel.job import Chunk, Job, Result, settled

_ALONE_SECONDS = 0.3  # a run this short starts no worker
_MOST_WORKERS = 8  # unless more are asked for; each can take hundreds of MB
_AHEAD = 4  # chunks for each worker that may wait for an earlier one


def share(job: Job[Chunk, Result], chunks: Iterator[Chunk], count: int | None) -> Iterator[tuple[Chunk, Result]]:
    """Each chunk with its result, in order. The first is done here, so that any download happens once."""
    until = time.monotonic() + _ALONE_SECONDS
    pipes: list[Connection] = []
    with ExitStack() as stack:
        for chunk in chunks:
            yield chunk, job(chunk)
            if not pipes and count != 1 and time.monotonic() >= until:
                count = count or _cores()
                pipes = [_start(job, stack) for _ in range(count)] if count > 1 else []
            if pipes and wait(pipes, 0.05):  # until then, they are still importing torch
                yield from _deal(chunks, pipes)


def _cores() -> int:
    from joblib import cpu_count  # it knows a container's quota

    return min(cpu_count(), _MOST_WORKERS)


def _start(job: Job[Any, Any], stack: ExitStack) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    worker = multiprocessing.Process(target=_serve, args=(job, theirs), daemon=True)
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, so that Ctrl-C is this process's alone
    try:
        worker.start()
    finally:
        signal.signal(signal.SIGINT, handler)
    theirs.close()
    for step in (ours.close, worker.join, worker.kill):
        stack.callback(step)
    return ours


def _deal(chunks: Iterator[Chunk], pipes: list[Connection]) -> Iterator[tuple[Chunk, Any]]:
    dealt: deque[tuple[Chunk, list[Any]]] = deque()  # each with a list that its outcome is put in
    busy: dict[Any, list[Any]] = {pipe: [] for pipe in pipes}  # a worker's first message says that it is ready
    idle: list[Connection] = []
    chunk = next(chunks, None)
    while chunk is not None or dealt:
        try:
            if chunk is not None and idle and len(dealt) < _AHEAD * len(pipes):
                idle[-1].send(chunk)
                dealt.append((chunk, busy.setdefault(idle.pop(), [])))
                chunk = None
            else:
                ready: list[Any] = wait(list(busy))
                for pipe in ready:
                    busy.pop(pipe).append(pipe.recv())
                idle += ready
        except (EOFError, OSError):
            raise ChildProcessError("A worker was killed, perhaps for lack of memory; try fewer --workers.") from None
        if chunk is None:
            chunk = next(chunks, None)
        while dealt and dealt[0][1]:
            done, (outcome,) = dealt.popleft()
            yield done, settled(outcome)


def _serve(job: Job[Any, Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows doesn't pass that on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(Exception):  # the first chunk will meet the same error, and report it
        job.models  # noqa: B018
    with suppress(EOFError, OSError):
        pipe.send(None)
        while True:
            pipe.send(job.attempt(pipe.recv(), "A worker"))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
