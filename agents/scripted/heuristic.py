"""What the rest of a game is likely to pay, after a shot.

Most of a good score is the finale: whatever is still on the board, times up to 40 at a full streak.
So a peg cleared early and cheaply is a loss, and so is an orange peg that the streak did not need.
"""

import numpy as np

from pegenv.toolkit import PegVectorEnv

# Tuned on the train split of Classic. Each pair is for very noisy shots, and for exact ones.
PACE = (0.6, 3.0)  # orange pegs for each ball left, at which the board is as likely won as lost
STREAK_KEPT = (0.5, 1.0)  # the part of a planned streak that comes true
MIDWAY_NOISE = 0.1  # the `shot_noise` that lies midway between the two
STEEPNESS = 5  # how fast the chance of winning falls behind the pace
COINS_LOST_A_SHOT = 80  # what a shot that only keeps the streak takes out of the finale
ORANGE_A_SHOT = 4  # what a shot can clear when the streak is full and it is time to finish

MAX_COMBO, MAX_STREAK, ORANGE_VALUE = 10, 6, 40  # Of the rules.


class ScoreHeuristic:
    """Values shots on the boards as they stand now: the reward, plus the finale that it leaves."""

    def __init__(self, envs: PegVectorEnv) -> None:
        self._envs, bodies = envs, envs.bodies()
        is_peg = bodies.present & bodies.peg
        coins = (bodies.value * is_peg).sum(axis=1, dtype=np.float64)[:, None]
        self._pegs, self._orange = is_peg.sum(axis=1)[:, None], envs.status().orange_left[:, None]
        self._plain_value = (coins - ORANGE_VALUE * self._orange) / np.maximum(self._pegs, 1)
        exactness = 1 / (1 + envs.shot_noise / MIDWAY_NOISE)
        self._pace, self._kept = (np.interp(exactness, (0, 1), pair) for pair in (PACE, STREAK_KEPT))

    def __call__(self, shots: np.ndarray) -> np.ndarray:
        after = self._envs.simulate(shots)
        orange, balls = self._orange - after.orange_cleared, np.maximum(after.balls_left, 1)
        coins = self._plain_value * (self._pegs - after.pegs_cleared) + ORANGE_VALUE * orange
        streak_shots = np.maximum(1, np.minimum(MAX_STREAK - after.streak, np.minimum(orange, balls)))
        shots_before_finale = np.maximum(streak_shots, orange / ORANGE_A_SHOT) - 1
        finale = np.maximum(0, coins - COINS_LOST_A_SHOT * shots_before_finale)
        streak = np.minimum(MAX_STREAK, after.streak + self._kept * streak_shots)
        chance = (~after.terminated & (orange > 0)) / (1 + (orange / (self._pace * balls)) ** STEEPNESS)
        return after.reward + chance * finale * MAX_COMBO * (1 + streak / 2)
