"""Did an edit change how often a board is won?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pegenv.agent import Agent
from pegenv.boards import Board
from pegenv.difficulty import scale
from pegenv.difficulty.intervals import Estimate, average, paired_difference, wilson
from pegenv.difficulty.play import Progress
from pegenv.difficulty.players import WHOLE_LADDER, AgentSpecs, gather_players, has_ladder
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.files import StrPath

GAMES = 1000


@dataclass(frozen=True)
class Change:
    """One agent's win rate on each board, and the second less the first."""

    before: Estimate
    after: Estimate
    difference: Estimate

    def to_dict(self) -> dict[str, float]:
        return {
            **self.before.named("win_rate_a", "a"),
            **self.after.named("win_rate_b", "b"),
            **self.difference.named("difference", "ci"),
        }


@dataclass(frozen=True)
class Comparison:
    games: int
    players: Mapping[str, Change]

    @property
    def difference(self) -> Estimate:
        """The change in win rate, averaged over the players."""
        return average([change.difference for change in self.players.values()])

    @property
    def verdict(self) -> Literal["easier", "harder", "no clear change"]:
        """It rests on the average alone: of five separate tests, one would often pass by chance."""
        if self.difference.low > 0:
            return "easier"
        return "harder" if self.difference.high < 0 else "no clear change"

    @property
    def difficulties(self) -> tuple[Estimate, Estimate] | None:
        """Before and after. None unless the whole ladder played."""
        if not has_ladder(self.players):
            return None
        return (
            scale.difficulty_of({name: change.before for name, change in self.players.items()}),
            scale.difficulty_of({name: change.after for name, change in self.players.items()}),
        )

    def to_dict(self) -> dict[str, Any]:
        summary = {"games": self.games, "verdict": self.verdict, **self.difference.named("difference", "ci")}
        for key, difficulty in zip(("difficulty_a", "difficulty_b"), self.difficulties or (), strict=False):
            summary |= difficulty.named(key, key)
        return {
            **summary,
            "agents": [{"agent": name, **each.to_dict()} for name, each in self.players.items()],
        }


def compare(
    before: Board | StrPath,
    after: Board | StrPath,
    agents: AgentSpecs = WHOLE_LADDER,
    *,
    games: int = GAMES,
    noise: float = 1.0,
    seed: int = 0,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Let each agent play both boards from the same seeds, so that the luck they share cancels out."""
    first, second = as_board(before), as_board(after)
    sampling = Sampling(games, noise=noise, seed=seed, num_threads=num_threads)

    def games_won(board: Board, name: str, agent: Agent) -> np.ndarray:
        won = []
        for batch, _ in sampling.batches(board, name, agent, range(games)):
            won.append(batch.won)
            if progress:
                progress(len(batch))
        return np.concatenate(won)

    changes = {
        name: _change(games_won(first, name, agent), games_won(second, name, agent))
        for name, agent in gather_players(agents).items()
    }
    return Comparison(games, changes)


def _change(before: np.ndarray, after: np.ndarray) -> Change:
    games = len(before)
    gained, lost = int((after & ~before).sum()), int((before & ~after).sum())
    return Change(
        wilson(int(before.sum()), games),
        wilson(int(after.sum()), games),
        paired_difference(gained, lost, games),
    )
