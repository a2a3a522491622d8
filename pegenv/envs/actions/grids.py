"""`bins` and `discrete` actions: a point of an even grid, as an index for each knob or as one flat index."""

import math
from typing import Any

from gymnasium import spaces

from pegenv.envs.actions.base import ALL_LEGAL, Actions
from pegenv.envs.actions.continuous import knob_at
from pegenv.kernel.compiler import entry
from pegenv.kernel.rules.records import Array
from pegenv.shots import KNOBS


@entry
def _from_indices(bins: Array, numbers: Array, arcs: Array, shots: Array) -> int:
    width = numbers.shape[2]
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            flat = 0
            for axis in range(width):
                number = numbers[board, k, axis]
                count = bins[axis] if width == 3 else bins[0] * bins[1] * bins[2]
                if not 0 <= number <= count - 1 or number != int(number):
                    return (board * shots.shape[1] + k) * width + axis
                flat = flat * count + int(number)
            for knob in range(2, -1, -1):  # Power runs fastest.
                flat, index = divmod(flat, bins[knob])
                last = bins[knob] - 1
                shots[board, k, knob] = knob_at((2 * index - last) / max(1, last), knob, arcs[board])
    return ALL_LEGAL


class Binned(Actions):
    default_bins = (48, 15, 4)

    def new_space(self, arc: int) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(self.bins)

    def fill_shots(self, numbers: Array, arcs: Array, shots: Array) -> int:
        return _from_indices(self.bins, numbers, arcs, shots)

    def demand(self, knob: int, arc: int) -> str:
        return f"the action's {KNOBS[knob]} must be a whole number from 0 to {self.bins[knob] - 1}"


class Discrete(Binned):
    default_bins = (48, 3, 2)

    def new_space(self, arc: int) -> spaces.Space[Any]:
        return spaces.Discrete(math.prod(self.bins.tolist()))

    def demand(self, knob: int, arc: int) -> str:
        return f"the action must be a whole number from 0 to {self.bins.prod() - 1}"
