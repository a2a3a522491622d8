"""What each kind of body is and does. A new kind is a row here and a function in `effects.py`."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from ..compiler import by_number
from ..state.records import record
from .effects import (
    collect_pickup,
    crack_barrel,
    damage_peg,
    kick_ball,
    no_effect,
    send_ball,
    spike_ball,
    swallow_ball,
)
from .movers import Path


class Traits(NamedTuple):
    """The defaults are a block's."""

    effect: Callable[..., None] = no_effect  # Called at a hit if it is solid, and otherwise at any touch.
    path: Path | None = None  # A mover's own. Any other body can be given one.
    is_peg: bool = False
    solid: bool = True  # A ball bounces off it.
    stops_cast: bool = True  # If not, a ball passes through, and may touch something else in that tick.
    predictable: bool = True  # If not, the aim preview ends at it.
    needed_to_win: bool = False  # It counts among the board's `pickups_left`.
    hp: int = 0  # A peg's default.
    value: int = 0  # A peg's base value.

    @property
    def moves(self) -> bool:
        return self.path is not None


def _peg(hp: int, value: int) -> Traits:
    return Traits(damage_peg, is_peg=True, hp=hp, value=value)


class Kind(IntEnum):
    """The numbers are in hashes and observations, so they never change. Their order means nothing."""

    FRAGILE = 0, _peg(hp=1, value=10)
    NORMAL = 1, _peg(hp=1, value=10)
    STURDY = 2, _peg(hp=3, value=15)
    SHOP = 3, _peg(hp=2, value=25)
    GATE = 4, _peg(hp=6, value=50)
    VAULT = 5, _peg(hp=12, value=150)
    BLOCK = 6, Traits()
    BARREL = 7, Traits(crack_barrel, hp=2, predictable=False)
    GARGOYLE = 8, Traits(kick_ball, hp=1, predictable=False)
    COG = 9, Traits(path=Path.CIRCLE, predictable=False)
    DRAWBRIDGE = 10, Traits(path=Path.HINGE, predictable=False)
    PORTCULLIS = 11, Traits(path=Path.SLIDE, predictable=False)
    CART = 12, Traits(path=Path.SLIDE, predictable=False)
    CALTROP = 13, Traits(spike_ball, solid=False)
    HOLE = 14, Traits(swallow_ball, solid=False)
    PICKUP = 15, Traits(collect_pickup, solid=False, stops_cast=False, needed_to_win=True)
    PORTAL = 16, Traits(send_ball, solid=False)

    traits: Traits

    def __new__(cls, number: int, traits: Traits = Traits()) -> Self:  # noqa: B008 (a tuple cannot change)
        kind = int.__new__(cls, number)
        kind._value_, kind.traits = number, traits
        return kind


# The same table for compiled code, by number.
_TRAITS = record(
    ("is_peg solid stops_cast predictable needed_to_win moves", np.bool_), ("hp value", np.int32)
)
TRAITS = np.zeros(max(Kind) + 1, _TRAITS)
TRAITS[list(Kind)] = [tuple(getattr(kind.traits, name) for name in _TRAITS.names or ()) for kind in Kind]

take_effect = by_number({kind: kind.traits.effect for kind in Kind})
