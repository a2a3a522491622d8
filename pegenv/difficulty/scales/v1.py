"""Scale 1: an item response (Rasch) model, whose constants scripts/fit_scale.py fitted once."""

import math
from collections.abc import Mapping

from pegenv.difficulty.intervals import Estimate, average
from pegenv.difficulty.scales.base import HIGHEST, LOWEST, Scale

POINTS_PER_LOGIT = 7.41
SKILLS = {"novice": 30.0, "casual": 38.8, "regular": 48.6, "skilled": 60.2, "expert": 70.0}


class Scale1(Scale):
    version, skills = 1, SKILLS

    def win_chance(self, skill: float, difficulty: float) -> float:
        return 1 / (1 + math.exp((difficulty - skill) / POINTS_PER_LOGIT))

    def difficulty_of(self, win_rates: Mapping[str, Estimate]) -> Estimate:
        """The difficulty at which the ladder is expected to win as often as it did.

        This is the model's maximum-likelihood estimate with every player weighted alike, so it does not
        depend on who played more games, and no player can raise it by winning more.
        """
        rate = average([win_rates[player] for player in self.skills])
        return Estimate(*map(self._difficulty_at, (rate.value, rate.high, rate.low)))

    def skill_of(self, wins: int, games: int, difficulty: float) -> float:
        # Half a game each way keeps it finite.
        return round(difficulty + POINTS_PER_LOGIT * math.log((wins + 0.5) / (games - wins + 0.5)), 2)

    def _difficulty_at(self, win_rate: float) -> float:
        low, high = LOWEST, HIGHEST
        while high - low > 1e-4:
            middle = (low + high) / 2
            low, high = (middle, high) if self.ladder_win_rate(middle) > win_rate else (low, middle)
        return round(low, 2)
