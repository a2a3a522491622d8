"""`bins` and `discrete` actions: a point of an even grid, as an index for each knob or as one flat index."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.actions.base import ALL_LEGAL, Actions
from pegenv.envs.task.actions.continuous import knob_at
from pegenv.game.shots import KNOBS
from pegenv.kernel.compiler import entry
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError


@entry
def _from_indices(bins: Array, longest_wait: int, numbers: Array, arcs: Array, shots: Array) -> int:
    width, points = numbers.shape[2], 1
    for count in bins:
        points *= count
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            flat = 0
            for axis in range(width):
                number = numbers[board, k, axis]
                count = bins[axis] if width > 1 else points
                if not 0 <= number <= count - 1 or number != int(number):
                    return (board * shots.shape[1] + k) * width + axis
                flat = flat * count + int(number)
            for knob in range(len(bins) - 1, -1, -1):  # The last knob runs fastest.
                flat, index = divmod(flat, bins[knob])
                # Waits stop a step short of the longest, at which a cycle is back where it began.
                last = bins[knob] if knob == 3 else bins[knob] - 1
                position = (2 * index - last) / max(1, last)
                shots[board, k, knob] = knob_at(position, knob, arcs[board], longest_wait)
    return ALL_LEGAL


class Binned(Actions):
    default_bins = (48, 15, 4)

    def new_space(self, arc: int) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(self.bins)

    def fill_shots(self, numbers: Array, arcs: Array, shots: Array) -> int:
        return _from_indices(self.bins, self.longest_wait, numbers, arcs, shots)

    def encode(self, shots: Array, arcs: Array) -> Array:
        steps = self.bins - (np.arange(self.knobs) < 3)  # As in `_from_indices`.
        return np.minimum(np.rint((self.positions(shots, arcs) + 1) / 2 * steps), self.bins - 1).astype(
            np.int64
        )

    def demand(self, knob: int, arc: int) -> str:
        return f"the action's {KNOBS[knob]} must be a whole number from 0 to {self.bins[knob] - 1}"


class Discrete(Binned):
    default_bins = (48, 3, 2)

    def new_space(self, arc: int) -> spaces.Space[Any]:
        if (points := math.prod(self.bins.tolist())) > 2**53:
            raise UserError(f"action_bins: {points:,} actions are too many for one number; use fewer")
        return spaces.Discrete(points)

    def encode(self, shots: Array, arcs: Array) -> Array:
        return super().encode(shots, arcs) @ (self.bins.prod() // self.bins.cumprod())

    def demand(self, knob: int, arc: int) -> str:
        return f"the action must be a whole number from 0 to {self.bins.prod() - 1}"
