"""Sharing a batch between threads. Each runs the same entry, without the GIL, claiming work as it goes."""

import os
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numba import types

from .jit import inlined, primitive
from .layout import Array
from .storage import own_bench

NO_JOB = -1
_JOBS_A_CLAIM = 16
_SHOTS_WORTH_A_THREAD = 128  # Waking one costs about as much as 40 shots.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@inlined
def next_job(cursor: Array, job: int) -> int:
    """A thread's job after this one, or after NO_JOB. Jobs are claimed a few at a time."""
    return job + 1 if (job + 1) % _JOBS_A_CLAIM else _claim(cursor, _JOBS_A_CLAIM)


def _claim(cursor: Array, count: int) -> int:
    """Takes the next `count` items from a cursor that threads share, and returns the first."""
    first = int(cursor[0])
    cursor[0] += count
    return first


@primitive(_claim, lambda cursor, count: types.int64(cursor, types.int64))
def _compiled_claim(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cursor = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.atomic_rmw("add", cursor.data, args[1], "monotonic")


class Crew:
    """The calling thread and its helpers, which start on first need. A copy or a fork gets its own."""

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads
        self._pool: ThreadPoolExecutor | None = None

    def run(self, entry: Callable[..., None], shots: int, *args: Any) -> None:
        """Calls `entry(bench, cursor, *args)` on as many threads as so many shots are worth."""
        cursor = np.zeros(1, np.int64)
        alone = self.threads == 1 or shots < 2 * _SHOTS_WORTH_A_THREAD
        if alone or not getattr(entry, "overloads", None):  # Compile here, where Ctrl-C is heard.
            entry(own_bench(), cursor, *args)
            return
        helpers = min(self.threads, shots // _SHOTS_WORTH_A_THREAD) - 1
        if self._pool is None:
            self._pool = ThreadPoolExecutor(self.threads - 1, "pegenv")
            _crews.add(self)
        jobs = [self._pool.submit(lambda: entry(own_bench(), cursor, *args)) for _ in range(helpers)]
        try:
            entry(own_bench(), cursor, *args)
        finally:
            for job in jobs:
                if not job.cancel():  # One that never got a core is not waited for.
                    job.result()

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None

    def __reduce__(self) -> tuple[type["Crew"], tuple[int]]:
        return Crew, (self.threads,)


def _forget_threads() -> None:
    for crew in _crews:
        crew._pool = None


_crews: weakref.WeakSet[Crew] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)
