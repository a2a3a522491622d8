"""Adjusting a board until it is won as often as its designer wants."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from pegenv.boards import Board
from pegenv.difficulty.adjustments import (
    Adjustments,
    balls_adjustments,
    orange_adjustments,
    quota_adjustments,
)
from pegenv.difficulty.defaults import DEFAULT_NOISE
from pegenv.difficulty.intervals import Estimate, average, mean_share
from pegenv.difficulty.play import MAX_GAMES, Progress, check_range
from pegenv.difficulty.players import AgentSpecs, Players, gather_players, mean_over_players, seed_stream
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.difficulty.tally import Tally
from pegenv.errors import UserError, quote, suggest
from pegenv.files import StrPath

ADJUSTABLE = ("balls", "quota", "orange")
AGENT = "regular"
GAMES = 2000
MAX_BALLS = 30
CLOSE_ENOUGH = 0.015  # the search stops here, which leaves the rest of the tolerance to chance
TOLERANCE = 0.05
SCREENING = 10  # a candidate first plays one game in so many, and the rest only if it may be near the target
FIRST_SEARCH_GAME = MAX_GAMES  # past every game that confirms or rates a board


@dataclass(frozen=True)
class Tuning:
    """`board` is the nearest to the target that was found. Both win rates come from games the search
    never saw."""

    original: Board
    board: Board
    target: float
    before: Estimate
    after: Estimate
    all_alike: tuple[str, ...] = ()
    """The players who played one game over and over on `board`, which the interval counts once."""

    @property
    def reached(self) -> bool:
        """Whether `after` is within 5 points of the target."""
        return abs(self.after.value - self.target) <= TOLERANCE

    @property
    def changes(self) -> dict[str, list[int]]:
        """`balls` and `quota` as [old, new]; `made_orange` and `made_plain` as the pegs' indices."""
        settings = {
            key: [getattr(self.original, key), getattr(self.board, key)] for key in ("balls", "quota")
        }
        pairs = list(enumerate(zip(self.original.pegs, self.board.pegs, strict=True)))
        colours = {
            "made_orange": [index for index, (old, new) in pairs if new.orange > old.orange],
            "made_plain": [index for index, (old, new) in pairs if new.orange < old.orange],
        }
        changed = {key: [old, new] for key, (old, new) in settings.items() if old != new}
        return changed | {key: pegs for key, pegs in colours.items() if pegs}

    def to_dict(self) -> dict[str, Any]:
        return {
            "target": self.target,
            "reached": self.reached,
            **self.after.named("win_rate", "ci"),
            **self.before.named("win_rate_before", "before"),
            "changes": self.changes,
        }


@dataclass
class Tuner:
    """Bisects lists of adjustments for a board whose win rate, averaged over the players, is `target`.

    Every candidate plays from the same seeds, so that neighbours differ by little but the adjustment.
    """

    players: Players
    target: float
    sampling: Sampling
    games: int
    close_enough: float = CLOSE_ENOUGH
    progress: Progress | None = None
    tried: dict[Board, list[Tally]] = field(default_factory=dict)

    def nearest(
        self, board: Board, adjust: Collection[str] = ADJUSTABLE, max_balls: int = MAX_BALLS
    ) -> Board:
        for candidate in self._candidates(board, adjust, max_balls):
            if self._miss(candidate) <= self.close_enough:
                return candidate
        return min(self.tried, key=self._miss)

    def _candidates(self, board: Board, adjust: Collection[str], max_balls: int) -> Iterator[Board]:
        """The least intrusive edits come first: the quota alone, the balls alone, then balls and more."""
        yield board
        has_quota = "quota" in adjust and board.objective == "quota"
        if has_quota:
            yield from self._bisect(board, quota_adjustments(board))
        starts = [board]
        if "balls" in adjust:
            starts = self._bisect(board, balls_adjustments(board, max_balls))
            yield from starts
        if has_quota:
            for start in starts:
                yield from self._bisect(start, quota_adjustments(start))
        elif "orange" in adjust:
            for start in starts:
                yield from self._recolour(start)
            yield from self._recolour(min(self.tried, key=self._miss))

    def _recolour(self, board: Board) -> Iterator[Board]:
        """Change few pegs: the one that matters most while the target lies beyond it, then one that fits."""
        too_hard = self._is_too_hard(board)
        while changes := orange_adjustments(board, sum(self.tried[board], Tally()), easier=too_hard):
            furthest = board.replace(**changes[-1 if too_hard else 0])
            if self._is_too_hard(furthest) != too_hard:
                yield from self._bisect(board, changes)
                return
            yield (board := furthest)

    def _bisect(self, board: Board, changes: Adjustments) -> list[Board]:
        """The boards on either side of the target, the nearer first; one, if it lies beyond them all."""
        sides: dict[bool, Board] = {}
        low, high = 0, len(changes)
        while low < high:
            middle = (low + high) // 2
            candidate = board.replace(**changes[middle])
            too_hard = self._is_too_hard(candidate)
            sides[too_hard] = candidate
            if self._miss(candidate) <= self.close_enough / 2:
                break
            low, high = (middle + 1, high) if too_hard else (low, middle)
        return sorted(sides.values(), key=self._miss)

    def _is_too_hard(self, board: Board) -> bool:
        return self._win_rate(board) < self.target

    def _miss(self, board: Board) -> float:
        return abs(self._win_rate(board) - self.target)

    def _win_rate(self, board: Board) -> float:
        if board not in self.tried:
            numbers = range(FIRST_SEARCH_GAME, FIRST_SEARCH_GAME + self.games)
            first = self.games // SCREENING + 1
            tallies = self.play(board, numbers[:first])
            if numbers[first:] and self._may_be_near(tallies):
                tallies = list(map(Tally.__add__, tallies, self.play(board, numbers[first:])))
            self.tried[board] = tallies
        return mean_win_rate(self.tried[board]).value

    def _may_be_near(self, tallies: list[Tally]) -> bool:
        rough = mean_win_rate(tallies)
        # At worst, players who share seeds tell no more than one of them.
        sharing = max(Counter(map(seed_stream, self.players)).values())
        return abs(rough.value - self.target) < 1.5 * rough.margin * math.sqrt(sharing) + self.close_enough

    def play(self, board: Board, games: range) -> list[Tally]:
        return [self.sampling.tally(board, *player, games, self.progress) for player in self.players.items()]


def mean_win_rate(tallies: list[Tally]) -> Estimate:
    return average([tally.win_rate for tally in tallies])


def tune(
    board: Board | StrPath,
    win_rate: float,
    agent: AgentSpecs = AGENT,
    *,
    adjust: Collection[str] = ADJUSTABLE,
    max_balls: int = MAX_BALLS,
    games: int = GAMES,
    noise: float | None = DEFAULT_NOISE,
    seed: int = 0,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Change the balls, the quota or which pegs are orange until `agent` wins `win_rate` of its games.

    Args:
        board, agent, noise, seed, num_threads: As for `rate`, whose errors it shares.
        win_rate: The target, from 0 to 1. For several agents it is their mean.
        adjust: Which of "balls", "quota" and "orange" may change.
        max_balls: The most balls that it may give.
        games: For each close candidate, and to confirm the result.
        progress: Called with the number of games just finished.

    Returns:
        The nearest board found. A target out of reach is no error, so look at `reached`.
    """
    board = as_board(board)
    adjust = [adjust] if isinstance(adjust, str) else adjust
    _check_request(board, win_rate, adjust, max_balls)
    sampling = Sampling(games, noise=noise, seed=seed, num_threads=num_threads)
    tuner = Tuner(gather_players(agent), win_rate, sampling, games, progress=progress)
    tuned = tuner.nearest(board, adjust, max_balls)
    fresh = {
        each: {
            name: sampling.games_won(each, name, player, range(games), progress)
            for name, player in tuner.players.items()
        }
        for each in {board, tuned}
    }
    before, after = (mean_over_players(fresh[each], mean_share) for each in (board, tuned))
    all_alike = tuple(name for name, won in fresh[tuned].items() if len(won) < games)
    return Tuning(board, tuned, win_rate, before, after, all_alike)


def _check_request(board: Board, win_rate: float, adjust: Collection[str], max_balls: int) -> None:
    if not 0 <= win_rate <= 1:
        raise UserError(f"the win rate must be from 0 to 1, not {win_rate}: 40% is 0.4")
    check_range("the most balls", max_balls, 1, 1000)
    for name in adjust:
        if name not in ADJUSTABLE:
            raise UserError(f"cannot adjust {quote(name)}; {suggest(name, ADJUSTABLE)}")
    if set(adjust) <= {"quota"} and board.objective != "quota":
        raise UserError("this board has no quota to adjust; allow balls or orange")
