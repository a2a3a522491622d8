"""Several players' games at once. A fifth of a player's time is Python's, in which other cores would idle."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from pegenv.difficulty.sampling import Sampling
from pegenv.evaluation.games import Progress
from pegenv.kernel.cores import usable_cores

Result = TypeVar("Result")


def side_by_side(
    job: Callable[[str, Sampling, Progress], Result], names: Sequence[str], sampling: Sampling
) -> dict[str, Result]:
    """Runs `job(name, sampling, progress)` for each name, the last first, with half the threads for each."""
    threads, stop = sampling.num_threads or usable_cores(), threading.Event()

    def go_on(_games: int) -> None:
        if stop.is_set():
            raise CancelledError

    if threads == 1 or len(names) < 2:
        return {name: job(name, sampling, go_on) for name in names}
    # A third job fills the core of one that waits for the GIL, but would overstep a limit on threads.
    pool = ThreadPoolExecutor(3 if threads >= usable_cores() else 2, "pegenv")
    share = replace(sampling, num_threads=threads // 2)
    try:
        results = {name: pool.submit(job, name, share, go_on) for name in reversed(names)}
        return {name: results[name].result() for name in names}
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
