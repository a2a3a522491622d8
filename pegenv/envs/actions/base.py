"""What an action mode has to provide, and the checks that all of them share."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from pegenv.errors import UserError
from pegenv.kernel.rules.records import Array
from pegenv.tables import as_array

ALL_LEGAL = -1


class Actions(ABC):
    """How an action becomes a shot. `arc` is the narrowest among the boards, so all of the space is legal."""

    default_bins: tuple[int, int, int] | None = None  # Only for a mode that takes `action_bins`.

    def __init__(self, arc: int, bins: tuple[int, int, int] | None) -> None:
        self.bins = np.array(bins or self.default_bins or (), np.int64)
        self.space = self.new_space(arc)
        self._shape = self.space.shape or ()
        self._width = int(np.prod(self._shape))

    @abstractmethod
    def new_space(self, arc: int) -> spaces.Space[Any]: ...

    @abstractmethod
    def fill_shots(self, numbers: Array, arcs: Array, shots: Array) -> int:
        """Fills (boards, k, 3) shots from (boards, k, n) floats; gives the first illegal one's flat index."""

    @abstractmethod
    def demand(self, knob: int, arc: int) -> str:
        """What an action's number at this index must be, for a message."""

    def decode(self, actions: ArrayLike, arcs: Array, leading: tuple[int, ...]) -> Array:
        """Shots (boards, k, 3) from actions whose shape is `leading` and then the space's."""
        try:
            given = as_array(actions)
        except ValueError:
            raise UserError("actions must all have the same shape") from None
        if given.dtype.kind not in "fiu":
            raise UserError(f"actions must be numbers, not {given.dtype.name} values")
        if given.shape != leading + self._shape:
            raise UserError(f"actions must have the shape {leading + self._shape}, not {given.shape}")
        numbers = given.astype(np.float64, "C").reshape(len(arcs), -1, self._width)
        shots = np.empty((len(arcs), numbers.shape[1], 3), np.int64)
        if (at := self.fill_shots(numbers, arcs, shots)) != ALL_LEGAL:
            board, _, knob = np.unravel_index(at, numbers.shape)
            whose = f" (board {board})" if len(arcs) > 1 else ""
            raise UserError(f"{self.demand(int(knob), int(arcs[board]))}, not {given.flat[at]}{whose}")
        return shots
