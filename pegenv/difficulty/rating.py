"""How hard a board is, for whom, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pegenv.boards import Board
from pegenv.difficulty.players import side_by_side
from pegenv.difficulty.reach import Unreachable, direct_shots, unreachable
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.difficulty.scales import SCALES, Scale, is_whole_ladder, ladder_of, skill_share
from pegenv.difficulty.tally import Tally
from pegenv.evaluation.agent import load_agent
from pegenv.evaluation.games import BATCH_SIZE
from pegenv.evaluation.intervals import Estimate
from pegenv.evaluation.lineup import LADDER, RUNGS, AgentSpecs, Players, gather_players
from pegenv.game import Game
from pegenv.game.replay import Replay
from pegenv.support.reading import StrPath

# Looks for a win, without noise, on a board that none of the rated agents won.
SOLVER = "search:shots=256,objective=win"
SOLVER_GAMES = 32


@dataclass(frozen=True)
class Rating:
    """A board's results. `players` has each agent's `win_rate`, `mean_score`, `best_shots` and more."""

    board: Board
    players: Mapping[str, Tally]
    reused: bool = field(default=False, compare=False)
    """Whether the results were read from a journal."""
    ladder: int | None = 1
    """The version of the scale that the players `novice` to `expert` here belong to."""
    sampling: Sampling = field(default=Sampling(), compare=False, repr=False)

    @property
    def scale(self) -> Scale | None:
        """The scale whose whole ladder played. Without one there is no `difficulty` or `skill_share`."""
        return SCALES[self.ladder] if self.ladder and is_whole_ladder(self.players) else None

    @cached_property
    def difficulty(self) -> Estimate | None:
        """From 0 to 100: the skill that wins half the time on a usual level where the ladder does as well."""
        return self.scale.difficulty(self.board, self.players) if self.scale else None

    @property
    def skill_share(self) -> float | None:
        """How much of winning is skill rather than luck, from 0 to 1."""
        win_rates = {name: tally.win_rate for name, tally in self.players.items()}
        return skill_share(win_rates) if self.scale else None

    @cached_property
    def unreachable(self) -> Unreachable:
        """The `pegs` and `pickups` that a win needs and no ball can touch."""
        return unreachable(self.board, self.total)

    def win_rate_by_balls(self, name: str) -> dict[int, float]:
        """A player's win rate with each number of balls up to the board's. Only the ladder's have one."""
        if self.ladder in (None, 1) or name not in RUNGS:  # Scale 1's players played by the balls they had.
            return {}
        return self.players[name].win_rate_by_balls(self.board.balls)

    @cached_property
    def total(self) -> Tally:
        """All the players' games together."""
        return sum(self.players.values(), Tally())

    def skill(self, name: str) -> float | None:
        """A ladder player's fixed skill; for another agent, the skill that its wins here suggest."""
        if not self.scale or not self.difficulty or name in self.scale.skills:
            return SCALES[self.ladder].skills.get(name) if self.ladder else None
        games, par = self.players[name].distinct_games, self.scale.par(self.board, self.players)
        return self.scale.skill_of(min(self.players[name].wins, games), games, par)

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
        dealt = Game(self.board, seed=players[quickest].quickest_deal).board
        return Replay.of(dealt, players[quickest].quickest_win, player=quickest)

    def rows(self, label: str | None = None) -> list[dict[str, Any]]:
        """One plain dictionary for each agent, as `pegenv rate --json` prints them."""
        return [{"board": label or self.board.name, **self._row(name)} for name in self.players]

    def _row(self, name: str) -> dict[str, Any]:
        tally = self.players[name]
        hard_pegs = tally.hard_pegs(self.board)
        row = {
            "agent": name,
            "games": tally.games,
            "wins": tally.wins,
            **tally.win_rate.named("win_rate", "ci"),
            # Release 0.1 did not record how far a lost game came.
            "progress": None if self.ladder == 1 else round(tally.mean_progress, 4),
            **tally.mean_score.named("mean_score", "score"),
            "median_shots": tally.median_shots,
            "best_shots": tally.best_shots,
            "shots_needed": {str(shots): wins for shots, wins in enumerate(tally.wins_by_shots) if wins},
            "hard_pegs": {str(peg): round(share, 4) for peg, share in hard_pegs.items()},
            "never_hit": tally.never_hit,
            "short_of_quota": tally.short_of_quota,
            "pickup_missed": tally.pickup_missed,
            "unreachable": self.unreachable.pegs,
            "unreachable_pickups": self.unreachable.pickups,
            "no_direct_shot": direct_shots(self.board).none,
            "win_rate_by_balls": {
                str(balls): round(rate, 4) for balls, rate in self.win_rate_by_balls(name).items()
            },
        }
        if not self.scale or not self.difficulty:
            return row
        return row | {
            "skill": self.skill(name),
            **self.difficulty.named("difficulty", "difficulty"),
            "skill_share": self.skill_share,
            "scale": self.scale.version,
        }


def play_each(board: Board, players: Players, sampling: Sampling) -> dict[str, Tally]:
    """Only a ladder's players are known to be safe on another thread."""
    ladder = RUNGS if ladder_of(players) else ()
    tallies = side_by_side(
        lambda name, share, progress: share.play(board, name, players[name], progress),
        [name for name in ladder if name in players],
        sampling,
    )
    return {name: tallies.get(name) or sampling.play(board, name, agent) for name, agent in players.items()}


def rate(
    board: Board | StrPath,
    agents: AgentSpecs = LADDER,
    *,
    games: int | None = None,
    precision: float | None = None,
    noise: float | None = None,
    seed: int = 0,
    batch_size: int = BATCH_SIZE,
    num_threads: int | None = None,
) -> Rating:
    """Measure how often each agent wins a board: `rate("mine.toml", games=200).difficulty.value`.

    Args:
        board: A board, or its file.
        agents: Agents or their names as on the command line: one, a list, or a dictionary by label.
        games: Exactly so many for each agent; with `precision`, the most.
        precision: Play until each win rate is known to ± this. Without `games` it is 0.03.
        noise: The shot noise, times an agent's `tremor`. By default its own `shot_noise`, or 1.
        seed: The same seed gives the same results.
        batch_size, num_threads: They change only the speed.

    Returns:
        Each agent's results and, if the whole ladder played, the board's difficulty.

    Raises:
        ValueError: The board or an agent cannot be loaded, an agent fails, or a keyword is out of range.
    """
    board, players = as_board(board), gather_players(agents)
    sampling = Sampling(games, precision, noise, seed, batch_size, num_threads)
    return Rating(board, play_each(board, players, sampling), ladder=ladder_of(players), sampling=sampling)
