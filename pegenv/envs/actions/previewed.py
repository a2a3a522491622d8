"""`preview` actions: one of the shots that the `preview` observation shows, by its row."""

from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.actions.base import ALL_LEGAL, Actions
from pegenv.envs.actions.continuous import knob_at
from pegenv.kernel.compiler import entry
from pegenv.kernel.rules.records import Array

SHOTS = 256
# A lattice. Each knob takes SHOTS evenly spaced values, in an order of its own. So no two shots are alike
# under a cannon that only slides or only turns, and under one that does both they cover all pairs evenly.
_STRIDES = (1, 27, 33, 51)
POSITIONS = (np.arange(SHOTS)[:, None] * _STRIDES % SHOTS + 0.5) * (2 / SHOTS) - 1


@entry
def _from_rows(longest_wait: int, numbers: Array, arcs: Array, shots: Array) -> int:
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            number = numbers[board, k, 0]
            if not 0 <= number < SHOTS or number != int(number):
                return board * shots.shape[1] + k
            for knob in range(shots.shape[2]):
                shots[board, k, knob] = knob_at(POSITIONS[int(number), knob], knob, arcs[board], longest_wait)
    return ALL_LEGAL


def all_shots(arcs: Array, longest_wait: int) -> Array:
    """Every row's shot on every board: (boards, SHOTS, knobs)."""
    distinct, which = np.unique(arcs, return_inverse=True)
    shots = np.empty((len(distinct), SHOTS, 4 if longest_wait else 3), np.int64)
    rows = np.tile(np.arange(SHOTS, dtype=np.float64), (len(distinct), 1))
    _from_rows(longest_wait, rows.reshape(-1, SHOTS, 1), distinct, shots)
    return shots[which]


class Previewed(Actions):
    def new_space(self, arc: int) -> spaces.Space[Any]:
        return spaces.Discrete(SHOTS)

    def fill_shots(self, numbers: Array, arcs: Array, shots: Array) -> int:
        return _from_rows(self.longest_wait, numbers, arcs, shots)

    def demand(self, knob: int, arc: int) -> str:
        return f"the action must be a whole number from 0 to {SHOTS - 1}"
