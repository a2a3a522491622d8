"""95% confidence intervals, and how many games a narrow one takes."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A measured value and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """The distance from the value to the farther end of the interval."""
        return max(self.value - self.low, self.high - self.value)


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
