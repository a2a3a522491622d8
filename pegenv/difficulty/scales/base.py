"""What the difficulty scales share: an item response (Rasch) model, and a ladder of players."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from statistics import fmean, pvariance

from pegenv.agent import Agent, load_agent
from pegenv.boards import Board
from pegenv.difficulty.intervals import Estimate
from pegenv.difficulty.tally import Tally

LOWEST, HIGHEST = 0.0, 100.0
RUNGS = ("novice", "casual", "regular", "skilled", "expert")


class Scale(ABC):
    """One ruler for players' skill and boards' difficulty, which is the skill that wins half the time."""

    version: int
    skills: Mapping[str, float]
    """Of each of the `RUNGS`."""
    points_per_logit: float
    counts_balls: bool
    """Whether its players' games depend on how many balls they have. If not, a game tells of fewer too."""

    @abstractmethod
    def success(self, board: Board, tallies: Mapping[str, Tally]) -> Estimate:
        """How well the whole ladder did, from 0 to 1. No player can lower it by winning more."""

    @abstractmethod
    def success_at(self, difficulty: float) -> float:
        """What `success` is expected to be. It falls as the difficulty rises."""

    def players(self) -> dict[str, Agent]:
        return {name: load_agent(f"{name}:scale={self.version}") for name in self.skills}

    def is_whole(self, players: Collection[str]) -> bool:
        """Whether all of the ladder is among these players."""
        return self.skills.keys() <= set(players)

    def difficulty(self, board: Board, tallies: Mapping[str, Tally]) -> Estimate:
        return self.difficulty_from(self.success(board, tallies))

    def difficulty_from(self, success: Estimate) -> Estimate:
        """The difficulty at which the ladder is expected to do as well as it did."""
        return Estimate(*map(self._difficulty_at, (success.value, success.high, success.low)))

    def win_chance(self, skill: float, difficulty: float) -> float:
        """How often a player of that skill wins a board of that difficulty."""
        return 1 / (1 + math.exp((difficulty - skill) / self.points_per_logit))

    def ladder_win_rate(self, difficulty: float) -> float:
        """The share of its games that the whole ladder is expected to win."""
        return fmean(self.win_chance(skill, difficulty) for skill in self.skills.values())

    def skill_of(self, wins: int, games: int, difficulty: float) -> float:
        """Where an agent stands on the scale, judged by one board. Half a game each way keeps it finite."""
        return round(difficulty + self.points_per_logit * math.log((wins + 0.5) / (games - wins + 0.5)), 2)

    def skill_share(self, win_rates: Mapping[str, Estimate]) -> float:
        """The share of the variance of winning that comes from which player plays. The rest is luck."""
        rates = [win_rates[player].value for player in self.skills]
        mean = fmean(rates)
        return pvariance(rates) / (mean * (1 - mean)) if 0 < mean < 1 else 0.0

    def _difficulty_at(self, success: float) -> float:
        low, high = LOWEST, HIGHEST
        while high - low > 1e-4:
            middle = (low + high) / 2
            low, high = (middle, high) if self.success_at(middle) > success else (low, middle)
        return round(low, 2)
