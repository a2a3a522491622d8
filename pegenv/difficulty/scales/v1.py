"""Scale 1: players who choose among random shots, judged by their wins alone."""

from collections.abc import Mapping

from pegenv.boards import Board
from pegenv.difficulty.intervals import Estimate, average
from pegenv.difficulty.scales.base import Scale
from pegenv.difficulty.tally import Tally

# Fitted once, by scripts/fit_scale.py.
POINTS_PER_LOGIT = 7.41
SKILLS = {"novice": 30.0, "casual": 38.8, "regular": 48.6, "skilled": 60.2, "expert": 70.0}


class Scale1(Scale):
    version, skills, points_per_logit, counts_balls = 1, SKILLS, POINTS_PER_LOGIT, True

    def success(self, board: Board, tallies: Mapping[str, Tally]) -> Estimate:
        """The mean win rate. It gives the maximum-likelihood difficulty, with every player weighted alike."""
        return average([tallies[player].win_rate for player in self.skills])

    def success_at(self, difficulty: float) -> float:
        return self.ladder_win_rate(difficulty)
