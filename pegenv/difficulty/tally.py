"""Counting the results of games."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest

import numpy as np

from pegenv.boards import Board
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.games import Games
from pegenv.evaluation.intervals import Estimate, mean_score, wilson

Counts = tuple[int, ...]
Shots = tuple[tuple[int, ...], ...]

BEST_GAMES = 0.05
FIRST_GAMES = 16
NOTED_GAMES = 256  # for which a tally knows whether each was won
# The share of a win's last ball that counts as left over. Just under 1, so that a win with the first ball
# has a wide margin, and still a wider one with more balls.
LAST_BALL_LEFT = 0.8
WHOLE_WAY = 10_000  # the progress of a win


@dataclass(frozen=True)
class Tally:
    """The totals of one agent's games on one board. They are whole numbers, so tallies add up exactly."""

    games: int = 0
    score: int = 0
    score_squares: int = 0
    wins_by_shots: Counts = ()
    """Element n: the games whose win was certain after n shots."""
    pegs_hit: Counts = ()
    """For each peg, the games in which it was hit."""
    pegs_left: Counts = ()
    """For each peg, the lost games in which it was still standing."""
    short_of_quota: int = 0
    pickup_missed: int = 0
    """Lost games that ended under the quota, and those that left a pickup. A game can be both."""
    quickest_win: Shots = ()
    first_games: Counts = field(default=(), compare=False)
    """The checksum of each of the first games, by which the agent's play is known again."""
    all_alike: bool = field(default=False, compare=False)
    """Whether every game was the same: one deal, and shot for shot."""
    # Release 0.1 stored none of the rest.
    wins_by_balls: Counts = field(default=(), compare=False)
    """Element n: the games whose win took n balls, not counting those that the bucket gave back."""
    progress: int = field(default=0, compare=False)
    progress_squares: int = field(default=0, compare=False)
    """How far the lost games came, each out of `WHOLE_WAY`."""
    orange_left: Counts = field(default=(), compare=False)
    """With `random_orange`, for each peg, the lost games in which it was orange and still standing."""
    quickest_deal: int = field(default=0, compare=False)
    """The seed that dealt the board of `quickest_win`."""
    noted_wins: int = field(default=0, compare=False)
    """A bit set of the games that were won, among the first `NOTED_GAMES`."""

    @classmethod
    def of(cls, board: Board, games: Games, envs: PegVectorEnv) -> Tally:
        """Count a batch of games, given the boards as they ended."""
        scores, lost, end = games.score.tolist(), ~games.won, envs.status()
        pegs = slice(len(board.fixtures), len(board.bodies))
        hp, full_hp = envs.hp()[:, pegs], np.array([peg.hp for peg in board.pegs], np.int64)
        damaged, standing, orange = hp < full_hp, envs.present()[:, pegs], envs.bodies().orange[:, pegs]
        if board.objective == "quota":
            pickups = sum(fixture.kind == "pickup" for fixture in board.fixtures)
            paid = np.minimum(end.coins / np.maximum(end.quota, 1), 1)
            share = (paid + 1 - end.pickups_left / pickups) / 2 if pickups else paid
        else:
            share = 1 - (hp * (orange & standing)).sum(axis=1) / (full_hp * orange).sum(axis=1)
        progress = (share[lost] * WHOLE_WAY).astype(np.int64)
        quickest = int(np.where(games.won, games.shots_needed, np.inf).argmin())
        return cls(
            games=len(games),
            score=sum(scores),
            score_squares=sum(score**2 for score in scores),
            wins_by_shots=tuple(np.bincount(games.shots_needed[games.won]).tolist()),
            pegs_hit=tuple(damaged.sum(axis=0).tolist()),
            pegs_left=tuple(standing[lost].sum(axis=0).tolist()),
            short_of_quota=int((lost & (end.coins < end.quota)).sum()),
            pickup_missed=int((lost & (end.quota > 0) & (end.pickups_left > 0)).sum()),
            quickest_win=tuple(map(tuple, games.shots_of(quickest).tolist())) if games.won.any() else (),
            first_games=tuple(games.checksum[:FIRST_GAMES].tolist()),
            all_alike=games.distinct() == 1,
            wins_by_balls=tuple(np.bincount(games.balls_needed[games.won]).tolist()),
            progress=int(progress.sum()),
            progress_squares=int(np.square(progress).sum()),
            orange_left=tuple((standing & orange)[lost].sum(axis=0).tolist()) if board.random_orange else (),
            quickest_deal=deals(envs)[quickest] if board.random_orange and games.won.any() else 0,
            noted_wins=sum(1 << game for game in np.flatnonzero(games.won[:NOTED_GAMES]).tolist()),
        )

    def __add__(self, later: Tally) -> Tally:
        if not self.games:
            return later
        quicker = min(self, later, key=lambda tally: tally.shots_to_win(1) or math.inf)
        return Tally(
            games=self.games + later.games,
            score=self.score + later.score,
            score_squares=self.score_squares + later.score_squares,
            wins_by_shots=_add(self.wins_by_shots, later.wins_by_shots),
            pegs_hit=_add(self.pegs_hit, later.pegs_hit),
            pegs_left=_add(self.pegs_left, later.pegs_left),
            short_of_quota=self.short_of_quota + later.short_of_quota,
            pickup_missed=self.pickup_missed + later.pickup_missed,
            quickest_win=quicker.quickest_win,
            first_games=(self.first_games + later.first_games)[:FIRST_GAMES],
            all_alike=self.all_alike and later.all_alike and self.first_games[0] == later.first_games[0],
            wins_by_balls=_add(self.wins_by_balls, later.wins_by_balls),
            progress=self.progress + later.progress,
            progress_squares=self.progress_squares + later.progress_squares,
            orange_left=_add(self.orange_left, later.orange_left),
            quickest_deal=quicker.quickest_deal,
            noted_wins=(self.noted_wins | later.noted_wins << min(self.games, NOTED_GAMES)) % 2**NOTED_GAMES,
        )

    @property
    def wins(self) -> int:
        return sum(self.wins_by_shots)

    @property
    def losses(self) -> int:
        return self.games - self.wins

    @property
    def distinct_games(self) -> int:
        """The games that the intervals count."""
        return 1 if self.all_alike else self.games

    @property
    def win_rate(self) -> Estimate:
        return wilson(self.wins, self.games, self.distinct_games)

    @property
    def mean_score(self) -> Estimate:
        return mean_score(self.games, self.score, self.score_squares, self.distinct_games)

    @property
    def mean_progress(self) -> float:
        """How far the games came, from 0 to 1. A win is the whole way."""
        return (self.wins + self.progress / WHOLE_WAY) / self.games

    def marks(self, balls: int, way: float, thrift: float) -> tuple[float, float]:
        """The sum of the games' marks, and of their squares.

        A lost game gets up to `way`, by how far it came. A win gets 1, less up to `thrift` for its balls.
        """
        wins = [
            (count, 1 - thrift * (needed - LAST_BALL_LEFT) / balls)
            for needed, count in enumerate(self.wins_by_balls)
        ]
        total = self.progress * way / WHOLE_WAY + sum(count * mark for count, mark in wins)
        squares = self.progress_squares * (way / WHOLE_WAY) ** 2 + sum(n * mark**2 for n, mark in wins)
        return total, squares

    def win_rate_by_balls(self, balls: int) -> dict[int, float]:
        """For 1 to `balls` balls, the share of the games that needed no more."""
        totals = list(accumulate(_add(self.wins_by_balls, (0,) * (balls + 1))))
        return {count: totals[count] / self.games for count in range(1, balls + 1)}

    def shots_to_win(self, games: float) -> int | None:
        """The fewest shots within which that many games were won; None if fewer were won at all."""
        totals = enumerate(accumulate(self.wins_by_shots))
        return next((shots for shots, wins in totals if wins and wins >= games), None)

    @property
    def median_shots(self) -> int | None:
        """Shots needed in the middle one of the games won."""
        return self.shots_to_win(self.wins / 2)

    @property
    def best_shots(self) -> int | None:
        """Shots needed in the best 5% of all games; None if fewer than that were won."""
        return self.shots_to_win(round(BEST_GAMES * self.games, 6))

    @property
    def never_hit(self) -> list[int]:
        return [peg for peg, games in enumerate(self.pegs_hit) if games == 0]

    def hard_pegs(self, board: Board, count: int = 5) -> dict[int, float]:
        """The pegs most often standing in lost games, with that share of them. Only pegs that stand between
        the player and the win count: the orange ones, or under a quota all."""
        if board.objective == "quota":
            left = self.pegs_left
        else:
            left = self.orange_left or tuple(
                games * peg.orange for games, peg in zip(self.pegs_left, board.pegs, strict=False)
            )
        worst = sorted(range(len(left)), key=lambda index: -left[index])[:count]
        return {index: left[index] / self.losses for index in worst if left[index]}


def deals(envs: PegVectorEnv) -> list[int]:
    """The seeds with which `Game` deals these games' orange pegs."""
    return list(envs._batch.counters["deal"].astype(np.uint64).tolist())


def _add(first: Counts, second: Counts) -> Counts:
    return tuple(map(sum, zip_longest(first, second, fillvalue=0)))
