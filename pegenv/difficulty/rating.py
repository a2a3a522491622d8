"""How hard a board is, for whom, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pegenv.agent import load_agent
from pegenv.boards import Board
from pegenv.difficulty import scale
from pegenv.difficulty.intervals import Estimate
from pegenv.difficulty.play import Progress
from pegenv.difficulty.players import WHOLE_LADDER, AgentSpecs, Players, gather_players, has_ladder
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.difficulty.tally import Tally
from pegenv.files import StrPath
from pegenv.replay import Replay

# Looks for a win, with a steady hand, on a board that none of the rated agents won.
SOLVER = "search:shots=256,objective=win"
SOLVER_GAMES = 32


@dataclass(frozen=True)
class Rating:
    """A board's results. `players` has each agent's `win_rate`, `mean_score`, `best_shots` and more."""

    board: Board
    players: Mapping[str, Tally]
    reused: bool = field(default=False, compare=False)
    """Whether the results were read from a journal."""

    @cached_property
    def difficulty(self) -> Estimate | None:
        """The skill, from 0 to 100, that wins half the time. None unless the whole ladder played."""
        return scale.difficulty_of(self._win_rates) if has_ladder(self.players) else None

    @property
    def skill_share(self) -> float | None:
        """How much of winning is skill rather than luck, from 0 to 1. None unless the whole ladder played."""
        return scale.skill_share(self._win_rates) if has_ladder(self.players) else None

    @property
    def _win_rates(self) -> dict[str, Estimate]:
        return {name: tally.win_rate for name, tally in self.players.items()}

    @cached_property
    def total(self) -> Tally:
        """All the players' games together."""
        return sum(self.players.values(), Tally())

    def skill(self, name: str) -> float | None:
        """A ladder player's fixed skill; for another agent, the skill that its wins here suggest."""
        if name in scale.SKILLS or self.difficulty is None:
            return scale.SKILLS.get(name)
        games = self.players[name].distinct_games
        return scale.skill_of(min(self.players[name].wins, games), games, self.difficulty.value)

    @cached_property
    def winning_replay(self) -> Replay | None:
        """Proof that the board can be won. None means that no win was found, not that there is none."""
        players = dict(self.players)
        if not self.total.wins:
            players = {SOLVER: Sampling(SOLVER_GAMES, noise=0).play(self.board, SOLVER, load_agent(SOLVER))}
        winners = [name for name, tally in players.items() if tally.wins]
        if not winners:
            return None
        quickest = min(winners, key=lambda name: players[name].shots_to_win(1) or 0)
        return Replay.of(self.board, players[quickest].quickest_win, player=quickest)

    def rows(self, label: str | None = None) -> list[dict[str, Any]]:
        """One plain dictionary for each agent, as `pegenv rate --json` prints them."""
        return [
            {"board": label or self.board.name, "agent": name, **self._results(tally), **self._on_scale(name)}
            for name, tally in self.players.items()
        ]

    def _results(self, tally: Tally) -> dict[str, Any]:
        hard_pegs = tally.hard_pegs(self.board)
        return {
            "games": tally.games,
            "wins": tally.wins,
            **tally.win_rate.named("win_rate", "ci"),
            **tally.mean_score.named("mean_score", "score"),
            "median_shots": tally.median_shots,
            "best_shots": tally.best_shots,
            "shots_needed": {str(shots): wins for shots, wins in enumerate(tally.wins_by_shots) if wins},
            "hard_pegs": {str(peg): round(share, 4) for peg, share in hard_pegs.items()},
            "never_hit": tally.never_hit,
            "short_of_quota": tally.short_of_quota,
            "pickup_missed": tally.pickup_missed,
        }

    def _on_scale(self, name: str) -> dict[str, Any]:
        if self.difficulty is None:
            return {}
        return {
            "skill": self.skill(name),
            **self.difficulty.named("difficulty", "difficulty"),
            "skill_share": self.skill_share,
            "scale": scale.VERSION,
        }


def play_each(
    board: Board, players: Players, sampling: Sampling, progress: Progress | None = None
) -> dict[str, Tally]:
    return {name: sampling.play(board, name, agent, progress) for name, agent in players.items()}


def rate(board: Board | StrPath, agents: AgentSpecs = WHOLE_LADDER, **sampling: Any) -> Rating:
    """Let each agent play `board`, until its win rate is known to within 3 points.

    `agents` is one agent or several: names as on the command line, agents themselves, or a dictionary of
    them. The keywords are `games`, `precision`, `noise` (1), `seed` (0), `batch_size` and `num_threads`.
    """
    board = as_board(board)
    return Rating(board, play_each(board, gather_players(agents), Sampling(**sampling)))
