"""What an action mode has to provide, and the checks that all of them share."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError
from pegenv.support.tables import as_array

ALL_LEGAL = -1
AIMS_ONLY_BINS = (1, 337, 1)  # Half a degree apart on the widest arc.
WAIT_BINS = 8


class Knobs(NamedTuple):
    """What a set of levels asks of an action space."""

    arc: int  # The narrowest among the boards, so that all of the space is legal.
    longest_wait: int  # That positions and bins reach; 0 for no timing.
    fixed_cannon: bool  # No board's cannon slides along its rail.
    fixed_power: bool


class Actions(ABC):
    """How an action becomes a shot."""

    default_bins: tuple[int, int, int] | None = None  # Only for a mode that takes `action_bins`.

    def __init__(self, knobs: Knobs, bins: tuple[int, ...] | None, preview_shots: int) -> None:
        self.knobs, self.longest_wait = 4 if knobs.longest_wait else 3, knobs.longest_wait
        self.preview_shots, aims_only = preview_shots, knobs.fixed_cannon and knobs.fixed_power
        usual = AIMS_ONLY_BINS if aims_only and self.default_bins else self.default_bins
        self.bins = np.array((*(bins or usual or ()), WAIT_BINS)[: self.knobs], np.int64)
        self.space = self.new_space(knobs.arc)
        vars(self.space)["fixed_cannon"] = knobs.fixed_cannon  # A policy is shown nothing but the spaces.
        self._shape = self.space.shape or ()
        self._width = int(np.prod(self._shape))
        self._numbers = np.empty((1, 1, self._width))

    @abstractmethod
    def new_space(self, arc: int) -> spaces.Space[Any]: ...

    @abstractmethod
    def fill_shots(self, numbers: Array, arcs: Array, shots: Array) -> int:
        """Fills (boards, k, knobs) shots from (boards, k, n) floats; gives the first illegal one's index."""

    @abstractmethod
    def demand(self, knob: int, arc: int) -> str:
        """What an action's number at this index must be, for a message."""

    def encode(self, shots: Array, arcs: Array) -> Array:
        """The actions nearest to (boards, k, knobs) legal shots. This way serves any small `Discrete`."""
        every = np.arange(spaces.flatdim(self.space))
        actions = np.empty(shots.shape[:2], np.int64)
        for arc in np.unique(arcs)[:, None]:
            offered = self.positions(self.decode(every[None], arc, (1, len(every))), arc)[0]
            wanted = self.positions(shots[arcs == arc], arc)
            actions[arcs == arc] = ((offered**2).sum(-1) - 2 * wanted @ offered.T).argmin(-1)
        return actions

    def positions(self, shots: Array, arcs: Array) -> Array:
        """Each knob's setting as a position from -1 to 1."""
        positions = shots / np.array([ONE, 2, ONE, self.longest_wait][: self.knobs]) * 2 - 1
        positions[..., 1] = shots[..., 1] / arcs[:, None]
        return positions.clip(-1, 1)

    def decode_one(self, action: Any, arcs: Array) -> Array:
        """`decode` for one board's action, with less to do for a plain, legal array."""
        if type(action) is np.ndarray and action.shape == self._shape and action.dtype.kind in "fiu":
            self._numbers[...], shots = action, np.empty((1, 1, self.knobs), np.int64)
            if self.fill_shots(self._numbers, arcs, shots) == ALL_LEGAL:
                return shots
        return self.decode(action, arcs, ())

    def decode(self, actions: ArrayLike, arcs: Array, leading: tuple[int, ...]) -> Array:
        """Shots (boards, k, knobs) from actions whose shape is `leading` and then the space's."""
        try:
            given = as_array(actions)
        except ValueError:
            raise UserError("actions must all have the same shape") from None
        if given.dtype.kind not in "fiu":
            raise UserError(f"actions must be numbers, not {given.dtype.name} values")
        if given.shape != leading + self._shape:
            raise UserError(f"actions must have the shape {leading + self._shape}, not {given.shape}")
        numbers = given.astype(np.float64, "C").reshape(len(arcs), -1, self._width)
        shots = np.empty((len(arcs), numbers.shape[1], self.knobs), np.int64)
        if (at := self.fill_shots(numbers, arcs, shots)) != ALL_LEGAL:
            board, _, knob = np.unravel_index(at, numbers.shape)
            whose = f" (board {board})" if len(arcs) > 1 else ""
            raise UserError(f"{self.demand(int(knob), int(arcs[board]))}, not {given.flat[at]}{whose}")
        return shots
