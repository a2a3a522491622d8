"""`continuous` actions: each knob's position from -1 to 1."""

import math

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.actions.base import ALL_LEGAL, Actions
from pegenv.game.shots import KNOBS
from pegenv.kernel.compiler import Entry, inlined
from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.state.records import Array


@inlined
def knob_at(position: float, knob: int, arc: int, longest_wait: int) -> int:
    """A knob's setting from its position in -1..1."""
    return round(position * arc if knob == 1 else (position + 1) * ((longest_wait if knob == 3 else ONE) / 2))


@Entry
def _from_positions(longest_wait: int, numbers: Array, arcs: Array, shots: Array) -> int:
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            for knob in range(shots.shape[2]):
                number = numbers[board, k, knob]
                if not math.isfinite(number):
                    return (board * shots.shape[1] + k) * shots.shape[2] + knob
                shots[board, k, knob] = knob_at(min(1.0, max(-1.0, number)), knob, arcs[board], longest_wait)
    return ALL_LEGAL


class Continuous(Actions):
    def new_space(self, arc: int) -> spaces.Box:
        return spaces.Box(-1, 1, (self.knobs,), np.float32)

    def fill_shots(self, numbers: Array, arcs: Array, shots: Array) -> int:
        return _from_positions.unchecked(self.longest_wait, numbers, arcs, shots)

    def encode(self, shots: Array, arcs: Array) -> Array:
        return self.positions(shots, arcs).astype(np.float32)

    def demand(self, knob: int, arc: int) -> str:
        return f"the action's {KNOBS[knob]} must be finite"
