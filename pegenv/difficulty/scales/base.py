"""What every difficulty scale provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from statistics import fmean, pvariance

from pegenv.agent import Agent, load_agent
from pegenv.difficulty.intervals import Estimate

LOWEST, HIGHEST = 0.0, 100.0


class Scale(ABC):
    """One ruler for players' skill and boards' difficulty, which is the skill that wins half the time."""

    version: int
    skills: Mapping[str, float]
    """The ladder's players, weakest first. No other scale may use their names."""

    @abstractmethod
    def win_chance(self, skill: float, difficulty: float) -> float:
        """How often a player of that skill wins a board of that difficulty."""

    @abstractmethod
    def difficulty_of(self, win_rates: Mapping[str, Estimate]) -> Estimate:
        """A board's difficulty, from each ladder player's win rate."""

    @abstractmethod
    def skill_of(self, wins: int, games: int, difficulty: float) -> float:
        """Where an agent stands on the scale, judged by one board."""

    def players(self) -> dict[str, Agent]:
        """The ladder. By default its names are those of built-in agents."""
        return {name: load_agent(name) for name in self.skills}

    def ladder_win_rate(self, difficulty: float) -> float:
        """The share of its games that the whole ladder is expected to win."""
        return fmean(self.win_chance(skill, difficulty) for skill in self.skills.values())

    def skill_share(self, win_rates: Mapping[str, Estimate]) -> float:
        """The share of the variance of winning that comes from which player plays. The rest is luck."""
        rates = [win_rates[player].value for player in self.skills]
        mean = fmean(rates)
        return pvariance(rates) / (mean * (1 - mean)) if 0 < mean < 1 else 0.0
