"""The difficulty scale: an item response (Rasch) model, and the ladder of players that it is fitted to."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from statistics import fmean, pvariance

from pegenv.boards import Board
from pegenv.difficulty.reach import is_sealed, unreachable
from pegenv.difficulty.tally import Tally
from pegenv.evaluation.agent import Agent
from pegenv.evaluation.intervals import Estimate, average, mean_margin, pooled_mean
from pegenv.evaluation.lineup import RUNGS, ladder_players

LOWEST, HIGHEST = 0.0, 100.0


@dataclass(frozen=True)
class Scale:
    """One ruler for players' skill and boards' difficulty.

    A board's difficulty is the skill that wins half its games on a usual level where the ladder does as well.
    """

    version: int
    rung_skills: tuple[float, ...]
    points_per_logit: float
    margin_weight: float
    """How much of winning is its margin. A little tells apart boards that everybody wins."""
    progress_weight: float = 0
    """How much of doing well is how far the games came, and not winning."""
    progress_power: float = 1
    """On a usual level, the ladder falls short of the whole way by `difficulty / 100` to this power."""

    @property
    def skills(self) -> dict[str, float]:
        return dict(zip(RUNGS, self.rung_skills, strict=True))

    def success(self, board: Board, tallies: Mapping[str, Tally]) -> Estimate:
        """How well the whole ladder did, from 0 to 1. No further win, and no further ball, can lower it."""
        ladder = [tallies[player] for player in RUNGS]
        wins = average([tally.win_rate for tally in ladder])
        if not self.margin_weight:
            return wins
        if not wins.value and is_sealed(board):
            return Estimate(0.0, 0.0, 0.0)
        if self.progress_weight:
            lost = [] if wins.value else unreachable(board, sum(ladder, Tally())).pegs
            if any(board.pegs[peg].orange for peg in lost):
                return Estimate(0.0, 0.0, 0.0)
            thrift = (1 - self.progress_weight) * self.margin_weight / 2
            weights = board.balls, self.progress_weight + thrift, thrift
            return pooled_mean([(each.games, *each.marks(*weights), each.distinct_games) for each in ladder])
        margins = [
            mean_margin(each.games, *each.marks(board.balls, 0.5, 0.5), each.distinct_games)
            for each in ladder
        ]
        return Estimate(*map(self._blend, wins, average(margins)))  # They rise together, so their errors add.

    def success_at(self, difficulty: float) -> float:
        """What `success` is expected to be. With margins it runs from 1 to 0 over the whole scale."""
        wins, least, most = map(self._ladder_win_rate, (difficulty, HIGHEST, LOWEST))
        if not self.margin_weight:
            return wins
        winning = self._blend((wins - least) / (most - least), 1 - difficulty / HIGHEST)
        progress = 1 - math.pow(max(difficulty, LOWEST) / HIGHEST, self.progress_power)
        return winning + self.progress_weight * (progress - winning)

    def difficulty(self, board: Board, tallies: Mapping[str, Tally]) -> Estimate:
        return self.difficulty_from(self.success(board, tallies))

    def par(self, board: Board, tallies: Mapping[str, Tally]) -> float:
        """The skill that wins this very board half the time. It predicts wins better than the difficulty."""
        return replace(self, progress_weight=0).difficulty(board, tallies).value

    def difficulty_from(self, success: Estimate) -> Estimate:
        """The difficulty at which the ladder is expected to do as well as it did."""
        return Estimate(*map(self._difficulty_at, (success.value, success.high, success.low)))

    def win_chance(self, skill: float, par: float) -> float:
        """How often a player of that skill wins a board of that `par`."""
        return 1 / (1 + math.exp((par - skill) / self.points_per_logit))

    def skill_of(self, wins: float, games: int, par: float) -> float:
        """Where an agent stands on the scale, judged by one board. Half a game each way keeps it finite."""
        return round(par + self.points_per_logit * math.log((wins + 0.5) / (games - wins + 0.5)), 2)

    def _ladder_win_rate(self, difficulty: float) -> float:
        return fmean(self.win_chance(skill, difficulty) for skill in self.rung_skills)

    def _blend(self, win_rate: float, margin: float) -> float:
        return (1 - self.margin_weight) * win_rate + self.margin_weight * margin

    def _difficulty_at(self, success: float) -> float:
        low, high = LOWEST, HIGHEST
        while high - low > 1e-4:
            middle = (low + high) / 2
            low, high = (middle, high) if self.success_at(middle) > success else (low, middle)
        return round(low, 2)


# Fitted by scripts/fit_scale.py. Only the last has players; the others are for reading stored ratings.
SCALES = {
    1: Scale(1, (30.0, 38.8, 48.6, 60.2, 70.0), points_per_logit=7.41, margin_weight=0),
    2: Scale(2, (35.0, 41.6, 48.7, 56.7, 65.0), points_per_logit=8.05, margin_weight=0.1),
    3: Scale(3, (35.0, 42.0, 47.8, 53.9, 65.0), 11.15, 0.15, progress_weight=0.75, progress_power=5.4),
}
SCALE = SCALES[max(SCALES)]


def ladder_of(players: Mapping[str, Agent]) -> int | None:
    """The scale's version, if some players have the ladder's names and all of those are its own."""
    alike = [player == players[name] for name, player in ladder_players().items() if name in players]
    return SCALE.version if alike and all(alike) else None


def is_whole_ladder(names: Collection[str]) -> bool:
    return set(RUNGS) <= set(names)


def skill_share(win_rates: Mapping[str, Estimate]) -> float:
    """The share of the variance of winning that comes from which player plays. The rest is luck."""
    rates = [win_rates[player].value for player in RUNGS]
    mean = fmean(rates)
    return pvariance(rates) / (mean * (1 - mean)) if 0 < mean < 1 else 0.0
