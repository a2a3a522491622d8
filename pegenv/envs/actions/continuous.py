"""`continuous` actions: each knob's position from -1 to 1."""

import math

import numpy as np
from gymnasium import spaces

from pegenv.envs.actions.base import ALL_LEGAL, Actions
from pegenv.kernel.compiler import entry, inlined
from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.rules.records import Array
from pegenv.shots import KNOBS


@inlined
def knob_at(position: float, knob: int, arc: int) -> int:
    """A knob's setting from its position in -1..1."""
    return round(position * arc if knob == 1 else (position + 1) * (ONE // 2))


@entry
def _from_positions(numbers: Array, arcs: Array, shots: Array) -> int:
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            for knob in range(3):
                number = numbers[board, k, knob]
                if not math.isfinite(number):
                    return (board * shots.shape[1] + k) * 3 + knob
                shots[board, k, knob] = knob_at(min(1.0, max(-1.0, number)), knob, arcs[board])
    return ALL_LEGAL


class Continuous(Actions):
    fill_shots = staticmethod(_from_positions)

    def new_space(self, arc: int) -> spaces.Box:
        return spaces.Box(-1, 1, (3,), np.float32)

    def demand(self, knob: int, arc: int) -> str:
        return f"the action's {KNOBS[knob]} must be finite"
