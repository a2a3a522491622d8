"""What a player sees and imagines before a shot, on the boards that are still in play."""

import numpy as np

from pegenv import shots as kernel_shots
from pegenv.envs.streams import fill_noisy, fill_uniform
from pegenv.envs.vector import PegVectorEnv
from pegenv.kernel.rules.records import Array
from pegenv.kernel.storage import heads
from pegenv.shots import ShotResult

FINEST_AIM = 256  # steps to a degree
TIMING_NOISE = 3  # ticks, at a `shot_noise` of 1


class Foresight:
    """Copies of the unfinished boards of `envs`. Shots are (boards, k, 4), in each board's own aim steps.

    Shots are imagined with a finer aim than the board has. Otherwise slight noise would round to nothing
    on a cannon that turns by whole degrees, and a player would foresee every bounce there.
    """

    def __init__(self, envs: PegVectorEnv, blur: float) -> None:
        batch = envs._batch.in_play()
        self.boards = np.flatnonzero(~envs.finished)
        self.noise, self.longest_wait = envs.shot_noise, batch.actions.longest_wait
        self._threads, self._counters = batch.thread_pool, batch.counters[self.boards]
        self._rows, self._blur = batch.rows.take(self.boards, axis=0), blur
        self._fine_rules, self.progress = heads(self._rows)["rules"], heads(self._rows)["progress"]
        self.rules = _packed(self._fine_rules)
        self._finer = FINEST_AIM // self.rules["aim_steps"].astype(np.int64)
        for key in ("aim_steps", "arc"):
            self._fine_rules[key] *= self._finer
        self._fine_rules = _packed(self._fine_rules)

    def random(self, k: int, stream: int) -> Array:
        """As `envs.random`."""
        numbers = np.empty((len(self.boards), k))
        fill_uniform(self._counters, stream, numbers)
        return numbers

    def preview(self, shots: Array, among: Array) -> Array:
        """PREVIEW records of legal shots on some boards, up to the first contact."""
        rows = self._rows if len(among) == len(self._rows) else self._rows.take(among, axis=0)
        return kernel_shots.preview_records(self._threads, rows, self._fine(shots, among), 1)

    def trembling(self, shots: Array, stream: int) -> Array:
        """The shots as the hand might play them, for `outcomes`."""
        noisy = self._fine(self.mistimed(shots, stream), slice(None))
        fill_noisy(self._counters, stream, self.noise * self._blur, self._fine_rules, noisy)
        return noisy

    def mistimed(self, shots: Array, stream: int) -> Array:
        """The shots fired a little early or late. The environment's own noise leaves a wait exact."""
        # Uniform, with a deviation of 1.
        errors = (self.random(shots.shape[1], stream) - 0.5) * 12**0.5
        shots = shots.copy()
        shots[..., 3] += np.rint(errors * TIMING_NOISE * self.noise).astype(np.int64)
        shots[..., 3] = shots[..., 3].clip(0, self.longest_wait)
        return shots

    def outcomes(self, trembling: Array) -> ShotResult[Array, Array]:
        return kernel_shots.as_arrays(
            kernel_shots.play(self._threads, self._rows, trembling[:, :, None])[:, :, 0]
        )

    def _fine(self, shots: Array, among: Array | slice) -> Array:
        fine = shots.copy()
        fine[..., 1] *= self._finer[among, None]
        return fine


def _packed(records: Array) -> Array:
    """A contiguous copy. As plain bytes, since numpy would copy the records field by field."""
    return records.view(f"V{records.itemsize}").copy().view(records.dtype)
