"""The difficulty scale: one ruler, from 0 to 100, for players' skill and boards' difficulty.

It is an item response (Rasch) model. A player wins a board with probability

    1 / (1 + exp((difficulty - skill) / POINTS_PER_LOGIT))

so a board's difficulty is the skill that wins it half the time. The constants were fitted once, by
scripts/fit_scale.py. A change to them, or to a player of the ladder, needs a new `VERSION`.
"""

import math
from collections.abc import Mapping
from statistics import fmean, pvariance

from pegenv.difficulty.intervals import Estimate, average

VERSION = 1
LOWEST, HIGHEST = 0.0, 100.0
POINTS_PER_LOGIT = 7.41
SKILLS = {"novice": 30.0, "casual": 38.8, "regular": 48.6, "skilled": 60.2, "expert": 70.0}
LADDER = tuple(SKILLS)


def win_chance(skill: float, difficulty: float) -> float:
    return 1 / (1 + math.exp((difficulty - skill) / POINTS_PER_LOGIT))


def ladder_win_rate(difficulty: float) -> float:
    """The share of its games that the whole ladder is expected to win."""
    return fmean(win_chance(skill, difficulty) for skill in SKILLS.values())


def difficulty_of(win_rates: Mapping[str, Estimate]) -> Estimate:
    """The difficulty at which the ladder is expected to win as often as it did.

    This is the model's maximum-likelihood estimate with every player weighted alike, so it does not depend
    on who played more games, and no player can raise it by winning more.
    """
    rate = average([win_rates[player] for player in LADDER])
    return Estimate(*map(_difficulty_at, (rate.value, rate.high, rate.low)))


def _difficulty_at(win_rate: float) -> float:
    low, high = LOWEST, HIGHEST
    while high - low > 1e-4:
        middle = (low + high) / 2
        low, high = (middle, high) if ladder_win_rate(middle) > win_rate else (low, middle)
    return round(low, 2)


def skill_of(wins: int, games: int, difficulty: float) -> float:
    """Where an agent stands on the scale, judged by one board. Half a game each way keeps it finite."""
    return round(difficulty + POINTS_PER_LOGIT * math.log((wins + 0.5) / (games - wins + 0.5)), 2)


def skill_share(win_rates: Mapping[str, Estimate]) -> float:
    """The share of the variance of winning that comes from which player plays. The rest is luck."""
    rates = [win_rates[player].value for player in LADDER]
    mean = fmean(rates)
    return pvariance(rates) / (mean * (1 - mean)) if 0 < mean < 1 else 0.0
