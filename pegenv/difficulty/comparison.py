"""Did an edit change how often a board is won?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pegenv.boards import Board
from pegenv.difficulty.players import mean_over_players, outcomes
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.difficulty.scales import SCALE, is_whole_ladder, ladder_of
from pegenv.evaluation.games import Progress
from pegenv.evaluation.intervals import Estimate, average, paired_difference
from pegenv.evaluation.lineup import LADDER, AgentSpecs, gather_players
from pegenv.support.reading import StrPath

GAMES = 1000


@dataclass(frozen=True)
class Change:
    """One agent's win rate on each board, and the second less the first."""

    before: Estimate
    after: Estimate
    difference: Estimate
    all_alike: bool = False
    """Whether the agent played one game over and over on each board, which the intervals count once."""

    def to_dict(self) -> dict[str, float]:
        return {
            **self.before.named("win_rate_a", "a"),
            **self.after.named("win_rate_b", "b"),
            **self.difference.named("difference", "ci"),
        }


@dataclass(frozen=True)
class Comparison:
    """Each player's `Change`, over `games` games on each board."""

    games: int
    players: Mapping[str, Change]
    joint_difference: Estimate | None = None
    """The average change, worked out seed by seed. Without it the players count as independent."""
    difficulties: tuple[Estimate, Estimate] | None = None
    """Before and after. None unless the whole ladder played."""
    scale: int | None = None
    """The version of the scale that the players `novice` to `expert` belong to."""

    @property
    def difference(self) -> Estimate:
        """The change in win rate, averaged over the players."""
        return self.joint_difference or average([change.difference for change in self.players.values()])

    @property
    def verdict(self) -> Literal["easier", "harder", "no clear change"]:
        """It rests on the average alone: of five separate tests, one would often pass by chance.

        Where that shows nothing, as when nobody wins, difficulties whose intervals lie apart decide.
        """
        if self.difference.low > 0:
            return "easier"
        if self.difference.high < 0:
            return "harder"
        if self.difficulties:
            before, after = self.difficulties
            if after.high < before.low or before.high < after.low:
                return "easier" if after.value < before.value else "harder"
        return "no clear change"

    def to_dict(self) -> dict[str, Any]:
        summary = {"games": self.games, "verdict": self.verdict, **self.difference.named("difference", "ci")}
        for key, difficulty in zip(("difficulty_a", "difficulty_b"), self.difficulties or (), strict=False):
            summary |= difficulty.named(key, key)
        return {
            **summary,
            "scale": self.scale,
            "agents": [{"agent": name, **each.to_dict()} for name, each in self.players.items()],
        }


def compare(
    before: Board | StrPath,
    after: Board | StrPath,
    agents: AgentSpecs = LADDER,
    *,
    games: int = GAMES,
    noise: float | None = None,
    seed: int = 0,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Let each agent play both boards from the same seeds, so that the luck they share cancels out.

    Args:
        before, after: Boards, or their files.
        games: For each agent, on each board.
        agents, noise, seed, num_threads: As for `rate`, whose errors it shares.
        progress: Called with the number of games just finished.

    Returns:
        The change in the win rate, and the `verdict` on `after`.
    """
    first, second = as_board(before), as_board(after)
    sampling = Sampling(games, noise=noise, seed=seed, num_threads=num_threads)
    players = gather_players(agents)
    won_before, before_tallies = outcomes(first, players, sampling, range(games), progress)
    won_after, after_tallies = outcomes(second, players, sampling, range(games), progress)
    changes, by_seed = {}, {name: won_after[name] - won_before[name] for name in players}
    for name, change in by_seed.items():
        rates = before_tallies[name].win_rate, after_tallies[name].win_rate
        changes[name] = Change(*rates, paired_difference(change), len(change) < games)
    ladder, difficulties = ladder_of(players), None
    if ladder and is_whole_ladder(players):
        difficulties = SCALE.difficulty(first, before_tallies), SCALE.difficulty(second, after_tallies)
    difference = mean_over_players(by_seed, paired_difference)
    return Comparison(games, changes, difference, difficulties, ladder)
