"""Several players on one board: their games side by side, and the mean of their results."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.sampling import Sampling, seed_stream
from pegenv.difficulty.tally import Tally
from pegenv.evaluation.games import Progress
from pegenv.evaluation.intervals import Estimate, average
from pegenv.evaluation.lineup import Players
from pegenv.kernel.cores import usable_cores

Result = TypeVar("Result")


def side_by_side(
    job: Callable[[str, Sampling, Progress], Result], names: Sequence[str], sampling: Sampling
) -> dict[str, Result]:
    """Runs `job(name, sampling, progress)` for each name, the last first, with half the threads for each.

    A fifth of a player's time is Python's, in which other cores would idle.
    """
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


def outcomes(
    board: Board, players: Players, sampling: Sampling, games: range, progress: Progress | None
) -> tuple[dict[str, np.ndarray], dict[str, Tally]]:
    """`Sampling.games_won` for each player."""
    won, tallies = {}, {}
    for name, agent in players.items():
        won[name], tallies[name] = sampling.games_won(board, name, agent, games, progress)
    return won, tallies


def mean_over_players(
    results: Mapping[str, np.ndarray], estimate: Callable[[np.ndarray], Estimate]
) -> Estimate:
    """The mean of the players' results, which are given game by game.

    Players who share seeds share their luck. So they are averaged seed by seed, and count as one sample.
    """
    samples = defaultdict(list)
    for name, games in results.items():
        samples[seed_stream(name), len(games)].append(games)
    estimates = [estimate(np.mean(sample, axis=0)) for sample in samples.values()]
    return average(estimates, [len(sample) for sample in samples.values()])
