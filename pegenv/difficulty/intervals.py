"""95% confidence intervals, and how many games a narrow one takes."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)
FIRST_LOOK_RATE = 0.1  # play at least the games that this win rate would need
FEWEST_GAMES = 64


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


def wilson(wins: float, games: int) -> Estimate:
    """A win rate with Wilson's score interval, which stays honest near 0 and 1."""
    centre = (wins + Z**2 / 2) / (games + Z**2)
    half = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4) / (games + Z**2)
    return Estimate(wins / games, centre - half if wins else 0.0, centre + half if wins < games else 1.0)


def mean_of_sums(count: int, total: float, squares: float) -> Estimate:
    """The mean of `count` values, given their sum and the sum of their squares."""
    variance = max(count * squares - total**2, 0) / (count * max(count - 1, 1))
    half = Z * math.sqrt(variance / count)
    return Estimate(total / count, total / count - half, total / count + half)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates. Each side is combined apart, so lopsided intervals stay so."""
    count = len(estimates)
    value = sum(each.value for each in estimates) / count
    below = math.hypot(*(each.value - each.low for each in estimates)) / count
    above = math.hypot(*(each.high - each.value for each in estimates)) / count
    return Estimate(value, value - below, value + above)


def paired_difference(gained: int, lost: int, pairs: int) -> Estimate:
    """The change in a win rate when each game is played twice from one seed (Agresti and Min's interval).

    `gained` pairs were won only the second time, and `lost` pairs only the first.
    """
    padded = pairs + 2
    centre = (gained - lost) / padded
    half = Z * math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / padded) / padded
    return Estimate((gained - lost) / pairs, max(centre - half, -1.0), min(centre + half, 1.0))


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
