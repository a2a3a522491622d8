"""The action modes: their spaces, and how an action becomes a shot."""

import math
from enum import IntEnum
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.errors import UserError
from pegenv.kernel.compiler import entry, inlined
from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.rules.records import Array
from pegenv.shots import KNOBS
from pegenv.tables import as_array


class ActionMode(IntEnum):
    CONTINUOUS = 0
    BINS = 1
    DISCRETE = 2
    INTEGER = 3


DEFAULT_BINS = {ActionMode.BINS: (48, 15, 4), ActionMode.DISCRETE: (48, 3, 2)}


class Actions:
    """One action mode. `arc` is the narrowest among the boards, so that all of the space is legal."""

    def __init__(self, mode: ActionMode, bins: tuple[int, int, int] | None, arc: int) -> None:
        self.mode = mode
        self._code = mode.value
        self._bins = np.array(bins or DEFAULT_BINS.get(mode, (1, 1, 1)), np.int64)
        self._shape: tuple[int, ...] = () if mode == ActionMode.DISCRETE else (3,)
        self.space: spaces.Space[Any]
        if mode == ActionMode.CONTINUOUS:
            self.space = spaces.Box(-1, 1, (3,), np.float32)
        elif mode == ActionMode.BINS:
            self.space = spaces.MultiDiscrete(self._bins)
        elif mode == ActionMode.DISCRETE:
            self.space = spaces.Discrete(math.prod(self._bins.tolist()))
        else:
            self.space = spaces.Box(np.array([0, -arc, 0]), np.array([ONE, arc, ONE]), dtype=np.int64)

    def decode(self, actions: Any, arcs: Array, leading: tuple[int, ...]) -> Array:
        """Shots (boards, k, 3) from actions whose shape is `leading` and then the space's."""
        try:
            given = as_array(actions)
        except ValueError:
            raise UserError("actions must all have the same shape") from None
        if given.dtype.kind not in "fiu":
            raise UserError(f"actions must be numbers, not {given.dtype.name} values")
        if given.shape != leading + self._shape:
            raise UserError(f"actions must have the shape {leading + self._shape}, not {given.shape}")
        numbers = given.astype(np.float64, order="C").reshape(len(arcs), -1, 3 if self._shape else 1)
        shots = np.empty((len(arcs), numbers.shape[1], 3), np.int64)
        if (at := _decode(self._code, self._bins, arcs, numbers, shots)) >= 0:
            board, _, knob = np.unravel_index(at, numbers.shape)
            whose = f" (board {board})" if len(arcs) > 1 else ""
            raise UserError(f"{self._demand(int(knob), int(arcs[board]))}, not {given.flat[at]}{whose}")
        return shots

    def _demand(self, knob: int, arc: int) -> str:
        if self.mode == ActionMode.CONTINUOUS:
            return f"the action's {KNOBS[knob]} must be finite"
        low, high = _range_of(self._code, self._bins, arc, knob)
        name = "the action" if self.mode == ActionMode.DISCRETE else f"the action's {KNOBS[knob]}"
        return f"{name} must be a whole number from {low} to {high}"


@inlined
def _range_of(mode: int, bins: Array, arc: int, knob: int) -> tuple[int, int]:
    if mode == ActionMode.INTEGER:
        return (-arc, arc) if knob == 1 else (0, ONE)
    return 0, (bins[knob] if mode == ActionMode.BINS else bins[0] * bins[1] * bins[2]) - 1


@inlined
def _knob_at(position: float, knob: int, arc: int) -> int:
    """A knob's setting from its position in -1..1."""
    return round(position * arc if knob == 1 else (position + 1) * (ONE // 2))


@inlined
def _knob_in_bin(index: int, bins: int, knob: int, arc: int) -> int:
    return _knob_at((2 * index - (bins - 1)) / max(1, bins - 1), knob, arc)


@entry
def _decode(mode: int, bins: Array, arcs: Array, numbers: Array, shots: Array) -> int:
    """Returns the flat index of the first number that is not legal, or -1."""
    at = 0
    for board in range(numbers.shape[0]):
        arc = arcs[board]
        for k in range(numbers.shape[1]):
            for knob in range(numbers.shape[2]):
                number = numbers[board, k, knob]
                if mode == ActionMode.CONTINUOUS:
                    if not math.isfinite(number):
                        return at
                    shots[board, k, knob] = _knob_at(min(1.0, max(-1.0, number)), knob, arc)
                else:
                    low, high = _range_of(mode, bins, arc, knob)
                    if not low <= number <= high or number != int(number):
                        return at
                    shots[board, k, knob] = int(number)
                at += 1
            if mode == ActionMode.DISCRETE:
                flat = shots[board, k, 0]
                shots[board, k, 0], shots[board, k, 1] = divmod(flat // bins[2], bins[1])
                shots[board, k, 2] = flat % bins[2]
            if mode == ActionMode.BINS or mode == ActionMode.DISCRETE:
                for knob in range(3):
                    shots[board, k, knob] = _knob_in_bin(shots[board, k, knob], bins[knob], knob, arc)
    return -1
