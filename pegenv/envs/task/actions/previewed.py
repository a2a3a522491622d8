"""`preview` actions: one of the shots that the `preview` observation shows, by its column."""

import functools
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.actions.base import ALL_LEGAL, Actions
from pegenv.envs.task.actions.continuous import knob_at
from pegenv.kernel.compiler import entry
from pegenv.kernel.state.records import Array

SHOTS, MAX_SHOTS = 256, 16384
# How far aim, power and wait go round their ranges from one column to the next. Those for other sizes than
# the released one are the best of a search that kept shots apart in every pair of knobs, from 64 to 2,048.
_STRIDES = {SHOTS: (27 / SHOTS, 33 / SHOTS, 51 / SHOTS)}
_OTHER_STRIDES = (0.107993, 0.469247, 0.288616)


@functools.lru_cache(8)
def lattice(count: int) -> Array:
    """(count, 4) positions from -1 to 1. Each knob takes `count` evenly spaced values, in its own order.

    So no two shots are alike under a cannon that only slides or only turns.
    """
    turns = np.arange(count)[:, None] * np.array([1 / count, *_STRIDES.get(count, _OTHER_STRIDES)]) % 1
    return (turns.argsort(axis=0).argsort(axis=0) + 0.5) * (2 / count) - 1


@entry
def _from_columns(positions: Array, longest_wait: int, numbers: Array, arcs: Array, shots: Array) -> int:
    for board in range(len(shots)):
        for k in range(shots.shape[1]):
            number = numbers[board, k, 0]
            if not 0 <= number < len(positions) or number != int(number):
                return board * shots.shape[1] + k
            for knob in range(shots.shape[2]):
                shots[board, k, knob] = knob_at(positions[int(number), knob], knob, arcs[board], longest_wait)
    return ALL_LEGAL


class Previewed(Actions):
    def new_space(self, arc: int) -> spaces.Space[Any]:
        return spaces.Discrete(self.preview_shots)

    def fill_shots(self, numbers: Array, arcs: Array, shots: Array) -> int:
        return _from_columns(lattice(self.preview_shots), self.longest_wait, numbers, arcs, shots)

    def demand(self, knob: int, arc: int) -> str:
        return f"the action must be a whole number from 0 to {self.preview_shots - 1}"
