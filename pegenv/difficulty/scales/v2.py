"""Scale 2: players who aim, judged by their wins and, where those say little, by their margins."""

from collections.abc import Mapping

from pegenv.boards import Board
from pegenv.difficulty.intervals import Estimate, average
from pegenv.difficulty.reach import is_sealed
from pegenv.difficulty.scales.base import HIGHEST, Scale
from pegenv.difficulty.tally import Tally

# Fitted once, by scripts/fit_scale.py.
POINTS_PER_LOGIT = 8.05
SKILLS = {"novice": 35.0, "casual": 41.6, "regular": 48.7, "skilled": 56.7, "expert": 65.0}
# Small, so that margins move a board in the middle of the scale by about a point.
MARGIN_WEIGHT = 0.1


class Scale2(Scale):
    version, skills, points_per_logit, counts_balls = 2, SKILLS, POINTS_PER_LOGIT, False

    def success(self, board: Board, tallies: Mapping[str, Tally]) -> Estimate:
        """Another ball can only raise a game's outcome and its margin, so it never makes a board harder."""
        ladder = [tallies[player] for player in self.skills]
        if not any(tally.wins for tally in ladder) and is_sealed(board):
            return Estimate(0.0, 0.0, 0.0)
        wins = average([tally.win_rate for tally in ladder])
        margins = average([tally.mean_margin(board.balls) for tally in ladder])
        # The two rise together, so their errors add.
        return Estimate(*map(_blend, wins, margins))

    def success_at(self, difficulty: float) -> float:
        """It runs from 1 to 0 over the whole scale, so that no result lies off either end."""
        least, most = self.ladder_win_rate(HIGHEST), self.ladder_win_rate(0)
        return _blend((self.ladder_win_rate(difficulty) - least) / (most - least), 1 - difficulty / HIGHEST)


def _blend(win_rate: float, margin: float) -> float:
    return (1 - MARGIN_WEIGHT) * win_rate + MARGIN_WEIGHT * margin
