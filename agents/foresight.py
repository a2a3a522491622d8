"""What a player sees and imagines before a shot, on the boards that are still in play."""

from functools import cached_property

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
    """The unfinished boards of `envs`. Shots are (boards, k, 4), in each board's own aim steps.

    Shots are imagined with a finer aim than the board has. Otherwise slight noise would round to nothing
    on a cannon that turns by whole degrees, and a player would foresee every bounce there.
    """

    def __init__(self, envs: PegVectorEnv, blur: float) -> None:
        batch = envs._batch.in_play()
        self.boards = np.flatnonzero(~envs.finished)
        self.noise, self.longest_wait = envs.shot_noise, batch.actions.longest_wait
        self._threads, self._counters = batch.thread_pool, batch.counters[self.boards]
        self._rows, self._blur = batch.rows, blur
        self.rules, self.progress = (
            _packed(heads(batch.rows)[part], self.boards) for part in ("rules", "progress")
        )

    def random(self, k: int, stream: int) -> Array:
        """As `envs.random`."""
        numbers = np.empty((len(self.boards), k))
        fill_uniform(self._counters, stream, numbers)
        return numbers

    def preview(self, shots: Array, among: Array) -> Array:
        """PREVIEW records of legal shots on some boards, up to the first contact."""
        return kernel_shots.preview_records(self._threads, self._rows, shots, 1, self.boards[among])

    def trembling(self, shots: Array, stream: int) -> Array:
        """The shots as the hand might play them, for `outcomes`."""
        noisy = self.mistimed(shots, stream)
        noisy[..., 1] *= self._fine.factors[:, None]
        fill_noisy(self._counters, stream, self.noise * self._blur, self._fine.rules, noisy)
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
            kernel_shots.play(self._threads, self._fine.rows, trembling[:, :, None])[:, :, 0]
        )

    @cached_property
    def _fine(self) -> "_FineBoards":
        return _FineBoards(self._rows, self.boards)


class _FineBoards:
    """Copies of some boards, with more steps to their aim."""

    def __init__(self, rows: Array, boards: Array) -> None:
        self.rows = rows.take(boards, axis=0)
        rules = heads(self.rows)["rules"]
        self.factors = FINEST_AIM // rules["aim_steps"].astype(np.int64)
        for key in ("aim_steps", "arc"):
            rules[key] *= self.factors
        self.rules = _packed(rules)


def _packed(records: Array, among: Array | slice = slice(None)) -> Array:
    """A contiguous copy of some. As plain bytes, since numpy would copy the records field by field."""
    return records.view(f"V{records.itemsize}")[among].copy().view(records.dtype)
