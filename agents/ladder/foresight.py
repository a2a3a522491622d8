"""What a player sees and imagines before a shot, on the boards that are still in play."""

from functools import cached_property

import numpy as np

from pegenv.toolkit import BatchView, PegVectorEnv, ShotResult

TIMING_NOISE = 3  # ticks, at a `shot_noise` of 1
MAX_NOISE = 1000


class Foresight:
    """The unfinished boards of `envs`. Shots are (boards, k, 4), in each board's own aim steps.

    Shots are imagined with a finer aim than the board has. Otherwise a player would foresee every bounce
    under a cannon that turns by whole degrees.
    """

    def __init__(self, envs: PegVectorEnv, blur: float) -> None:
        self.boards = envs.view(~envs.finished)
        self.status, self.conditions = self.boards.status(), self.boards.conditions()
        self._imagined_noise = min(envs.shot_noise * blur, MAX_NOISE)

    def trembling(self, shots: np.ndarray, stream: int) -> np.ndarray:
        """The shots as the hand might play them, for `outcomes`."""
        noisy = self.mistimed(shots, stream)
        noisy[..., 1] *= (self._fine.arcs // self.boards.arcs)[:, None]
        return self._fine.tremble(noisy, stream, self._imagined_noise)

    def mistimed(self, shots: np.ndarray, stream: int) -> np.ndarray:
        """The shots fired a little early or late. The environment's own noise leaves a wait exact."""
        # Uniform, with a deviation of 1.
        errors = (self.boards.random(shots.shape[1], stream) - 0.5) * 12**0.5
        shots = shots.copy()
        shots[..., 3] += np.rint(errors * TIMING_NOISE * self.boards.shot_noise).astype(np.int64)
        shots[..., 3] = shots[..., 3].clip(0, self.boards.longest_wait)
        return shots

    def outcomes(self, trembling: np.ndarray) -> ShotResult[np.ndarray, np.ndarray]:
        return self._fine.simulate(trembling)

    @cached_property
    def _fine(self) -> BatchView:
        return self.boards.view(slice(None), fine_aim=True)
