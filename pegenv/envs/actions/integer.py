"""`integer` actions: the shot itself."""

import numpy as np
from gymnasium import spaces

from pegenv.envs.actions.base import ALL_LEGAL, Actions
from pegenv.kernel.compiler import entry, inlined
from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.rules.records import Array
from pegenv.shots import KNOBS


@inlined
def _range_of(knob: int, arc: int) -> tuple[int, int]:
    return (-arc, arc) if knob == 1 else (0, ONE)


@entry
def _from_integers(numbers: Array, arcs: Array, shots: Array) -> int:
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            for knob in range(3):
                number, (low, high) = numbers[board, k, knob], _range_of(knob, arcs[board])
                if not low <= number <= high or number != int(number):
                    return (board * shots.shape[1] + k) * 3 + knob
                shots[board, k, knob] = int(number)
    return ALL_LEGAL


class Integer(Actions):
    fill_shots = staticmethod(_from_integers)

    def new_space(self, arc: int) -> spaces.Box:
        return spaces.Box(np.array([0, -arc, 0]), np.array([ONE, arc, ONE]), dtype=np.int64)

    def demand(self, knob: int, arc: int) -> str:
        low, high = _range_of(knob, arc)
        return f"the action's {KNOBS[knob]} must be a whole number from {low} to {high}"
