"""95% confidence intervals, and how many games a narrow one takes."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

Z = NormalDist().inv_cdf(0.975)
FIRST_LOOK_RATE = 0.1  # play at least the games that this win rate would need
FEWEST_GAMES = 64
LEAST_SWING = 1000  # of a score: about one shot's


class Estimate(NamedTuple):
    """A measured value and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """The distance from the value to the farther end of the interval."""
        return max(self.value - self.low, self.high - self.value)

    def named(self, name: str, interval: str) -> dict[str, float]:
        """As three keys of a JSON object or columns of a table."""
        return {name: self.value, f"{interval}_low": self.low, f"{interval}_high": self.high}


def wilson(wins: float, games: int, distinct: int | None = None) -> Estimate:
    """A win rate with Wilson's score interval, which stays honest near 0 and 1.

    If the games repeat one another, the interval is as wide as that of the `distinct` ones.
    """
    if distinct and distinct < games:
        return wilson(wins / games * distinct, distinct)._replace(value=wins / games)
    return _wilson(wins, games, wins * (games - wins) / games)


def mean_share(shares: np.ndarray) -> Estimate:
    """The mean of values from 0 to 1: Wilson's interval, with their own variance in place of a coin's."""
    total, count = float(shares.sum()), len(shares)
    return _wilson(total, count, _squared_deviations(count, total, float(np.square(shares).sum())))


def _wilson(wins: float, games: int, squared_deviations: float) -> Estimate:
    centre = (wins + Z**2 / 2) / (games + Z**2)
    half = Z * math.sqrt(squared_deviations + Z**2 / 4) / (games + Z**2)
    low, high = max(centre - half, 0.0) if wins else 0.0, min(centre + half, 1.0) if wins < games else 1.0
    return Estimate(wins / games, low, high)


def mean_score(count: int, total: float, squares: float, distinct: int | None = None) -> Estimate:
    """Student's interval, given the sum of the scores and of their squares. `distinct` is as above.

    Few games can agree by chance, so their spread is taken as no less than if one had scored nothing.
    """
    mean, distinct = total / count, distinct or count
    deviations = max(_squared_deviations(count, total, squares) * distinct / count, mean**2, LEAST_SWING**2)
    freedom = max(distinct - 1, 1)
    half = student(freedom) * math.sqrt(deviations / freedom / distinct)
    return Estimate(mean, max(mean - half, 0.0), mean + half)


def mean_margin(count: int, total: float, squares: float, distinct: int) -> Estimate:
    """Likewise the normal interval, of values from 0 to 1. One game leaves the whole range open."""
    mean = total / count
    if distinct == 1:
        return Estimate(mean, 0.0, 1.0)
    half = Z * math.sqrt(_squared_deviations(count, total, squares) / (count - 1) / count)
    return Estimate(mean, mean - half, mean + half)


def pooled_mean(samples: Sequence[tuple[int, float, float, int]]) -> Estimate:
    """The mean of several samples' means, each given as for `mean_margin`.

    A rare loss among wins, or win among losses, may not have been seen. So each side of the normal interval
    is padded as Wilson's is where it has seen none: as if `Z²` games had come out at that end.
    """
    mean = sum(total / count for count, total, *_ in samples) / len(samples)
    variance = sum(_squared_deviations(n, *sums) / max(n - 1, 1) / distinct for n, *sums, distinct in samples)
    unseen = Z**2 / min(distinct for *_, distinct in samples)
    below, above = (math.hypot(Z * variance**0.5, unseen * room) / len(samples) for room in (mean, 1 - mean))
    return Estimate(mean, max(mean - below, 0.0), min(mean + above, 1.0))


def _squared_deviations(count: int, total: float, squares: float) -> float:
    return max(count * squares - total**2, 0) / count


def student(freedom: int) -> float:
    """What stands for `Z` where the variance is itself estimated: Fisher's expansion, from 3 degrees on."""
    if freedom < 3:
        return (12.706, 4.303)[freedom - 1]
    return Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3 + 1.5895 / freedom**4


def average(estimates: Sequence[Estimate], weights: Sequence[int] | None = None) -> Estimate:
    """The mean of independent estimates. Each side is combined apart, so lopsided intervals stay so."""
    weighted = list(zip(estimates, weights or [1] * len(estimates), strict=True))
    count = sum(weight for _, weight in weighted)
    value = sum(weight * each.value for each, weight in weighted) / count
    below = math.hypot(*(weight * (each.value - each.low) for each, weight in weighted)) / count
    above = math.hypot(*(weight * (each.high - each.value) for each, weight in weighted)) / count
    return Estimate(value, value - below, value + above)


def stratified_mean(results: np.ndarray) -> Estimate:
    """The mean of (strata, games) wins, or of changes in them. Only what varies within a stratum is luck.

    The variance is padded by the rule of three: what was never seen may yet come thrice in as many games.
    """
    variance = results.var(axis=1, ddof=1).mean() if results.shape[1] > 1 else results.var()
    mean, half = float(results.mean()), Z * math.sqrt(results.size * variance + 3) / results.size
    return Estimate(mean, mean - half, mean + half)


def paired_difference(changes: np.ndarray) -> Estimate:
    """The change in a win rate when each game is played twice from one seed (Bonett and Price's interval).

    A pair's change is 1 if it was won only the second time, and -1 if only the first; or a mean of such.
    """
    total, squares, padded = float(changes.sum()), float(np.square(changes).sum()), len(changes) + 2
    centre = total / padded
    half = Z * math.sqrt(squares + 2 - total**2 / padded) / padded
    return Estimate(total / len(changes), max(centre - half, -1.0), min(centre + half, 1.0))


def games_for_precision(wins: int, games: int, precision: float) -> int:
    """How many games in all to aim for next; `games` itself once the win rate is known to ±`precision`.

    Stopping the moment that an interval is narrow enough would favour lucky streaks, since rates near 0 and
    1 have the narrowest intervals. So the first look comes late, and each later one is a good step on.
    """
    if games == 0:
        return max(_games_at_rate(FIRST_LOOK_RATE, precision), FEWEST_GAMES)
    if wilson(wins, games).margin <= precision:
        return games
    return max(_games_at_rate(wins / games, precision), games + games // 16)


def _games_at_rate(rate: float, precision: float) -> int:
    """The games after which Wilson's interval around `rate` reaches no further than `precision`."""
    far_end = min(rate, 1 - rate) + precision
    return math.ceil(Z**2 * far_end * (1 - far_end) / precision**2)
