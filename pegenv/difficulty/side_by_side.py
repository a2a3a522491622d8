"""Several players' games at once. A fifth of a player's time is Python's, in which other cores would idle."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import TypeVar

from pegenv.difficulty.play import Progress
from pegenv.difficulty.sampling import Sampling
from pegenv.kernel.cores import usable_cores

Result = TypeVar("Result")


class _Stopped(Exception): ...


def side_by_side(
    job: Callable[[str, Sampling, Progress], Result], names: Sequence[str], sampling: Sampling
) -> dict[str, Result]:
    """Runs `job(name, sampling, progress)` for each name, the last first, with half the threads for each."""
    threads, waiting, stop = sampling.num_threads or usable_cores(), deque(names), threading.Event()
    results: dict[str, Future[Result]] = {name: Future() for name in names}

    def go_on(_games: int) -> None:
        if stop.is_set():
            raise _Stopped

    def work(share: Sampling, caught: type[BaseException]) -> None:
        while not stop.is_set():
            try:
                name = waiting.pop()
            except IndexError:
                return
            try:
                results[name].set_result(job(name, share, go_on))
            except caught as error:
                results[name].set_exception(error)

    if threads > 1 and len(names) > 1:
        helper = replace(sampling, num_threads=threads // 2)
        # A third job fills the core of one that waits for the GIL, but would overstep a limit on threads.
        for _ in range(2 if threads >= usable_cores() else 1):
            # A daemon, so that Ctrl-C never waits for it.
            threading.Thread(target=work, args=(helper, BaseException), name="pegenv", daemon=True).start()
        sampling = replace(sampling, num_threads=threads - threads // 2)
    try:
        work(sampling, Exception)
        return {name: result.result() for name, result in results.items()}
    finally:
        stop.set()
