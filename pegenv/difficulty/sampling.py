"""Which games are played on a board, and how many."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pegenv.boards import Board, load_board
from pegenv.difficulty.tally import Tally
from pegenv.evaluation.agent import Agent, env_kwargs_of
from pegenv.evaluation.games import BATCH_SIZE, MAX_GAMES, Progress, game_seeds, play_batches
from pegenv.evaluation.intervals import games_for_precision
from pegenv.evaluation.lineup import RUNGS
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath
from pegenv.support.tables import check_range

DEFAULT_NOISE = 1.0
DEFAULT_PRECISION = 0.03
FINEST_PRECISION = 0.001  # about a million games


def as_board(board: Board | StrPath) -> Board:
    return board if isinstance(board, Board) else load_board(board)


def seed_stream(name: str) -> int:
    """A ladder's players share no games, as the difficulty's interval assumes. All other agents do."""
    return RUNGS.index(name) + 1 if name in RUNGS else 0


@dataclass(frozen=True)
class Sampling:
    """The keywords of `rate`, and playing by them."""

    games: int | None = None
    precision: float | None = None
    noise: float | None = None
    seed: int = 0
    batch_size: int = BATCH_SIZE
    num_threads: int | None = None

    def __post_init__(self) -> None:
        if self.games is not None:
            check_range("games", self.games, 1, MAX_GAMES)
        if self.precision is not None and not FINEST_PRECISION <= self.precision <= 0.5:
            raise UserError(
                f"precision must be from {FINEST_PRECISION} to 0.5, not {self.precision}: 3 points is 0.03"
            )

    def noise_for(self, agent: Agent) -> float:
        return env_kwargs_of(agent).get("shot_noise", DEFAULT_NOISE) if self.noise is None else self.noise

    def tally(
        self, board: Board, name: str, agent: Agent, games: Sequence[int], progress: Progress | None = None
    ) -> Tally:
        """Play the games with these rising numbers. A number means the same seed on every board."""
        return self.games_won(board, name, agent, games, progress)[1]

    def games_won(
        self, board: Board, name: str, agent: Agent, games: Sequence[int], progress: Progress | None = None
    ) -> tuple[np.ndarray, Tally]:
        """For each game 1 or 0, and their tally. If all were the same, shot for shot, there is only one."""
        first, last = games[0], games[-1]
        seeds = game_seeds(self.seed, last + 1 - first, start=first, stream=seed_stream(name))
        seeds = seeds[np.subtract(games, first)]
        threads = env_kwargs_of(agent).get("num_threads") if self.num_threads is None else self.num_threads
        keywords: dict[str, Any] = {"board": board, "noise": self.noise_for(agent), "num_threads": threads}
        won, total = [], Tally()
        for batch, envs in play_batches(
            agent, seeds, batch_size=self.batch_size, progress=progress, vary=None, **keywords
        ):
            won.append(batch.won)
            total += Tally.of(board, batch, envs)
        return np.concatenate(won)[: total.distinct_games].astype(int), total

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
