"""Sharing a batch between threads. Each runs the same entry, without the GIL, claiming work as it goes."""

import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from queue import SimpleQueue
from typing import Any

import numpy as np

from .compiler import inlined
from .compiler.scalars import fetch_and_add
from .cores import usable_cores
from .simd.workspace import own_workspace
from .state.records import Array

NO_JOB = -1
_JOBS_A_CLAIM = 16
_SHOTS_WORTH_A_THREAD = 128  # Waking one costs about as much as 40 shots.


@inlined
def next_job(cursor: Array, job: int) -> int:
    """A thread's job after this one, or after NO_JOB. Jobs are claimed a few at a time."""
    return job + 1 if (job + 1) % _JOBS_A_CLAIM else fetch_and_add(cursor, _JOBS_A_CLAIM)


@inlined
def next_single_job(cursor: Array) -> int:
    """For jobs that are long enough to be claimed one at a time."""
    return fetch_and_add(cursor, 1)


class ThreadPool:
    """The calling thread and its helpers, which start on first need. A copy or a fork gets its own.

    Python's `ThreadPoolExecutor` refuses work, and even to be imported, once the main thread has ended.
    """

    def __init__(self, threads: int | None = 1) -> None:
        self._asked_for = threads
        self._helpers: list[threading.Thread] = []
        self._tasks: SimpleQueue[Any] = SimpleQueue()

    @cached_property
    def threads(self) -> int:
        return self._asked_for or usable_cores()

    def run(self, entry: Any, shots: int, *args: Any) -> None:
        """Calls `entry(workspace, cursor, *args)` on as many threads as so many shots are worth."""
        cursor, worth = np.zeros(1, np.int64), shots // _SHOTS_WORTH_A_THREAD
        if worth < 2 or self.threads < 2 or not entry.signatures:  # Compile here, where Ctrl-C is heard.
            entry(own_workspace(), cursor, *args)
            return
        self._start_helpers(wanted := min(self.threads, worth) - 1)
        outcomes: list[Future[None]] = [Future() for _ in self._helpers[:wanted]]
        try:
            for outcome in outcomes:
                self._tasks.put((outcome, entry, cursor, args))
            entry(own_workspace(), cursor, *args)
            _wait_for(outcomes)
        except BaseException:  # Also Ctrl-C during the wait: no helper may go on behind the caller's back.
            _wait_for(outcomes)
            raise

    def close(self) -> None:
        self._tasks.put(None)
        for helper in self._helpers:
            helper.join()
        self._forget_helpers()

    def _start_helpers(self, wanted: int) -> None:
        while len(self._helpers) < wanted:
            helper = threading.Thread(target=_help, args=(self._tasks,), name="pegenv", daemon=True)
            try:
                helper.start()
            except RuntimeError:  # The system has no more threads, or Python is shutting down.
                return
            if not self._helpers:
                weakref.finalize(self, self._tasks.put, None).atexit = False
                _with_helpers.add(self)
            self._helpers.append(helper)

    def _forget_helpers(self) -> None:
        self._helpers, self._tasks = [], SimpleQueue()

    def __reduce__(self) -> tuple[type["ThreadPool"], tuple[int]]:
        return ThreadPool, (self.threads,)


def _wait_for(outcomes: list[Future[None]]) -> None:
    for outcome in outcomes:
        if not outcome.cancel():  # One that never got a core is not waited for.
            outcome.result()


def _help(tasks: SimpleQueue[Any]) -> None:
    while _carry_out(tasks.get()):
        pass
    tasks.put(None)  # For the next helper.


def _carry_out(task: tuple[Future[None], Callable[..., None], Array, tuple[Any, ...]] | None) -> bool:
    """Returns False at the order to stop. On its own, so that an idle helper holds on to no arrays."""
    if task is not None and task[0].set_running_or_notify_cancel():
        outcome, entry, cursor, args = task
        try:
            outcome.set_result(entry(own_workspace(), cursor, *args))
        except BaseException as error:  # The calling thread raises it.
            outcome.set_exception(error)
    return task is not None


def _forget_all_helpers() -> None:
    for pool in _with_helpers:
        pool._forget_helpers()


_with_helpers: weakref.WeakSet[ThreadPool] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_all_helpers)
