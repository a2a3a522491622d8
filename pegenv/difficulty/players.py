"""Which players share their games, and the mean of several players' results."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from pegenv.evaluation.intervals import Estimate, average
from pegenv.evaluation.lineup import RUNGS


def seed_stream(name: str) -> int:
    """A ladder's players share no games, as the difficulty's interval assumes. All other agents do."""
    return RUNGS.index(name) + 1 if name in RUNGS else 0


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
