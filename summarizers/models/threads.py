"""Small inputs run on one thread. More gain nothing there, and on a busy machine each step waits for the slowest."""

from contextlib import AbstractContextManager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    """For the calling thread alone, where torch.set_num_threads would reach the whole process."""
    torch.get_num_threads()  # a thread's first call sets torch's own count, which would undo the limit
    return _openmp().limit(limits=1)


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
