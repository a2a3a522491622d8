"""Which games are played on a board, and how many."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pegenv.agent import Agent, env_kwargs_of
from pegenv.boards import Board, load_board
from pegenv.difficulty.intervals import games_for_precision
from pegenv.difficulty.play import BATCH_SIZE, MAX_GAMES, Games, Progress, game_seeds, play_batches
from pegenv.difficulty.players import seed_stream
from pegenv.difficulty.tally import Tally
from pegenv.errors import UserError
from pegenv.files import StrPath

if TYPE_CHECKING:
    from pegenv.envs.vector import PegVectorEnv


class _Default(float):
    """A keyword's default, which can be told from the same number given by a caller."""


DEFAULT_NOISE: float = _Default(1.0)
DEFAULT_PRECISION = 0.03
FINEST_PRECISION = 0.001  # about a million games


def as_board(board: Board | StrPath) -> Board:
    return board if isinstance(board, Board) else load_board(board)


@dataclass(frozen=True)
class Sampling:
    """Play `games` games, or until each win rate is known to ±`precision`; given both, whichever is sooner.

    Without `noise`, an agent plays with the `shot_noise` of its `env_kwargs`, or else with 1.
    `batch_size` and `num_threads` change the speed and never a result.
    """

    games: int | None = None
    precision: float | None = None
    noise: float | None = None
    seed: int = 0
    batch_size: int = BATCH_SIZE
    num_threads: int | None = None

    def __post_init__(self) -> None:
        if self.games is not None and not 1 <= self.games <= MAX_GAMES:
            raise UserError(f"games must be from 1 to {MAX_GAMES:,}, not {self.games}")
        if self.precision is not None and not FINEST_PRECISION <= self.precision <= 0.5:
            raise UserError(
                f"precision must be from {FINEST_PRECISION} to 0.5, not {self.precision}: 3 points is 0.03"
            )

    def noise_for(self, agent: Agent) -> float:
        if self.noise is None or isinstance(self.noise, _Default):
            return env_kwargs_of(agent).get("shot_noise", float(DEFAULT_NOISE))
        return self.noise

    def batches(
        self, board: Board, name: str, agent: Agent, games: range
    ) -> Iterator[tuple[Games, "PegVectorEnv"]]:
        """Play the games with these numbers. A number means the same seed on every board."""
        seeds = game_seeds(self.seed, len(games), start=games.start, stream=seed_stream(name))
        return play_batches(
            agent,
            seeds,
            board=board,
            noise=self.noise_for(agent),
            batch_size=self.batch_size,
            num_threads=env_kwargs_of(agent).get("num_threads")
            if self.num_threads is None
            else self.num_threads,
        )

    def tally(
        self, board: Board, name: str, agent: Agent, games: range, progress: Progress | None = None
    ) -> Tally:
        total = Tally()
        for batch, envs in self.batches(board, name, agent, games):
            total += Tally.of(board, batch, envs)
            if progress:
                progress(len(batch))
        return total

    def games_won(
        self, board: Board, name: str, agent: Agent, games: range, progress: Progress | None = None
    ) -> np.ndarray:
        """For each game 1 or 0. If all were the same, shot for shot, there is only one."""
        won, total = [], Tally()
        for batch, envs in self.batches(board, name, agent, games):
            won.append(batch.won)
            total += Tally.of(board, batch, envs)
            if progress:
                progress(len(batch))
        return np.concatenate(won)[: total.distinct_games].astype(int)

    def play(self, board: Board, name: str, agent: Agent, progress: Progress | None = None) -> Tally:
        """Play until there are enough games."""
        total = Tally()
        while (goal := self._goal(total)) > total.games:
            total += self.tally(board, name, agent, range(total.games, goal), progress)
        return total

    def _goal(self, so_far: Tally) -> int:
        if self.games and self.precision is None:
            return self.games
        wanted = games_for_precision(so_far.wins, so_far.games, self.precision or DEFAULT_PRECISION)
        return min(wanted, self.games or wanted)
