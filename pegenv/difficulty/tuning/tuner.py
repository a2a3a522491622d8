"""The search for a board that meets a target."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from pegenv.boards import Board
from pegenv.difficulty.players import outcomes
from pegenv.difficulty.sampling import Sampling, seed_stream
from pegenv.difficulty.scales import SCALE, Scale
from pegenv.difficulty.tally import Tally
from pegenv.difficulty.tuning import adjustments
from pegenv.evaluation.games import MAX_GAMES, Progress
from pegenv.evaluation.intervals import Estimate, average
from pegenv.evaluation.lineup import Players, ladder_players

ADJUSTABLE = ("balls", "quota", "orange", "random_orange")  # by default
ALL_ADJUSTABLE = (*ADJUSTABLE, "never_orange")
MAX_BALLS = 30
CLOSE_ENOUGH = 0.015  # the search stops here, which leaves the rest of the tolerance to chance
SCREENING = 10  # a candidate first plays one game in so many, and the rest only if it may be near the target
FIRST_SEARCH_GAME = MAX_GAMES  # past every game that confirms or rates a board


@dataclass
class Tuner:
    """Bisects lists of adjustments for a board whose win rate, averaged over the players, is `target`.

    With a `scale`, the players are its ladder and the target is their `success`.
    Every candidate plays from the same seeds, so that neighbours differ by little but the adjustment.
    """

    players: Players
    target: float
    sampling: Sampling
    games: int
    close_enough: float = CLOSE_ENOUGH
    progress: Progress | None = None
    scale: Scale | None = None
    recolourable: Collection[int] | None = None
    groupings: list[list[range]] | None = None  # in which a file can set `never_orange`
    tried: dict[Board, dict[str, Tally]] = field(default_factory=dict)

    @classmethod
    def for_difficulty(cls, difficulty: float, within: float, sampling: Sampling, games: int) -> "Tuner":
        """One that stops so many points from a difficulty. `games` is for each player."""
        target = SCALE.success_at(difficulty)
        close_enough = abs(SCALE.success_at(difficulty + within) - target)
        return cls(ladder_players(), target, sampling, games, close_enough, scale=SCALE)

    def nearest(
        self, board: Board, adjust: Collection[str] = ADJUSTABLE, max_balls: int = MAX_BALLS
    ) -> Board:
        for candidate in self._candidates(board, adjust, max_balls):
            if self.miss(candidate) <= self.close_enough:
                return candidate
        return min(self.tried, key=self.miss)

    def _candidates(self, board: Board, adjust: Collection[str], max_balls: int) -> Iterator[Board]:
        """The least intrusive edits come first: the quota alone, the balls alone, then balls and more."""
        yield board
        has_quota = "quota" in adjust and board.objective == "quota"
        if has_quota:
            yield from self._bisect(board, adjustments.of_quota(board))
        starts = [board]
        if "balls" in adjust:
            starts = self._bisect(board, adjustments.of_balls(board, max_balls))
            yield from starts
        if has_quota:
            for start in starts:
                yield from self._bisect(start, adjustments.of_quota(start))
            return
        has_deal = "random_orange" in adjust and board.random_orange
        for start in starts if has_deal else ():
            yield from self._bisect(start, adjustments.of_random_orange(start))
        if "never_orange" in adjust and board.random_orange:
            for groups in self.groupings or [[range(at, at + 1) for at in range(len(board.pegs))]]:
                for start in starts:
                    too_hard, played = self.is_too_hard(start), self.played(start)
                    yield from self._bisect(
                        start, adjustments.of_never_orange(start, played, too_hard, groups)
                    )
                if min(map(self.miss, self.tried)) <= 2 * self.close_enough:  # It spares a layout.
                    break
        if "orange" in adjust and not (has_deal and self.beyond(board)):
            for start in () if has_deal else starts:
                yield from self._recolour(start)
            yield from self._recolour(min(self.tried, key=self.miss))

    def beyond(self, board: Board) -> list[Board]:
        """Those that were tried and lie on the target's other side."""
        return [other for other in self.tried if self.is_too_hard(other) != self.is_too_hard(board)]

    def _recolour(self, board: Board) -> Iterator[Board]:
        """Change few pegs: the one that matters most while the target lies beyond it, then one that fits."""
        too_hard = self.is_too_hard(board)
        while changes := adjustments.of_orange(board, self.played(board), too_hard, self.recolourable):
            furthest = board.replace(**changes[-1 if too_hard else 0])
            if self.is_too_hard(furthest) != too_hard:
                yield from self._bisect(board, changes)
                return
            yield (board := furthest)

    def _bisect(self, board: Board, changes: adjustments.Adjustments) -> list[Board]:
        """The boards on either side of the target, the nearer first; one, if it lies beyond them all."""
        sides: dict[bool, Board] = {}
        low, high = 0, len(changes)
        while low < high:
            middle = (low + high) // 2
            candidate = board.replace(**changes[middle])
            too_hard = self.is_too_hard(candidate)
            sides[too_hard] = candidate
            if self.miss(candidate) <= self.close_enough / 2:
                break
            low, high = (middle + 1, high) if too_hard else (low, middle)
        return sorted(sides.values(), key=self.miss)

    def is_too_hard(self, board: Board) -> bool:
        return self.success(board).value < self.target

    def miss(self, board: Board) -> float:
        return abs(self.success(board).value - self.target)

    def played(self, board: Board) -> Tally:
        """All the players' games on a board that was tried."""
        return sum(self.tried[board].values(), Tally())

    def success(self, board: Board) -> Estimate:
        if board not in self.tried:
            numbers = range(FIRST_SEARCH_GAME, FIRST_SEARCH_GAME + self.games)
            first = self.games // SCREENING + 1
            self.tried[board] = self.play(board, numbers[:first])
            if numbers[first:] and self._may_be_near(self.success(board)):
                for name, tally in self.play(board, numbers[first:]).items():
                    self.tried[board][name] += tally
        if self.scale:
            return self.scale.success(board, self.tried[board])
        return average([tally.win_rate for tally in self.tried[board].values()])

    def _may_be_near(self, rough: Estimate) -> bool:
        # At worst, players who share seeds tell no more than one of them.
        sharing = max(Counter(map(seed_stream, self.players)).values())
        return abs(rough.value - self.target) < 1.5 * rough.margin * math.sqrt(sharing) + self.close_enough

    def play(self, board: Board, games: range) -> dict[str, Tally]:
        return outcomes(board, self.players, self.sampling, games, self.progress)[1]
