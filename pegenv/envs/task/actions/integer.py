"""`integer` actions: the shot itself."""

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.actions.base import ALL_LEGAL, Actions
from pegenv.game.shots import KNOBS
from pegenv.kernel.compiler import entry
from pegenv.kernel.entries import knob_range
from pegenv.kernel.state.records import Array


@entry
def _from_integers(numbers: Array, arcs: Array, shots: Array) -> int:
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            for knob in range(shots.shape[2]):
                number, (low, high) = numbers[board, k, knob], knob_range(knob, arcs[board])
                if not low <= number <= high or number != int(number):
                    return (board * shots.shape[1] + k) * shots.shape[2] + knob
                shots[board, k, knob] = int(number)
    return ALL_LEGAL


class Integer(Actions):
    fill_shots = staticmethod(_from_integers)

    def new_space(self, arc: int) -> spaces.Box:
        low, high = np.array([knob_range(knob, arc) for knob in range(self.knobs)]).T
        return spaces.Box(low, high, dtype=np.int64)

    def encode(self, shots: Array, arcs: Array) -> Array:
        return shots.copy()

    def demand(self, knob: int, arc: int) -> str:
        low, high = knob_range(knob, arc)
        return f"the action's {KNOBS[knob]} must be a whole number from {low} to {high}"
