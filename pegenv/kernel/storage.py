"""Boards at rest. Each is a row of bytes with just the part of a WORLD that it uses.

A thread loads a row into a slot, plays there and saves what changed. So kernel functions take one record with
named fields, while a Classic board still takes under 4 KB.
"""

import numpy as np

from .compiler import compiled, inlined
from .compiler.scalars import copy_bytes, prefetch, wide
from .rules.broad_phase import page_count
from .simd.workspace import Slot
from .state.records import CACHE_LINE, Array, record
from .state.world import BODY, BODY_STATE, BOXES, FIXTURE, MOTION, PAGE, PROGRESS, RULES, WORLD

# A row is a head, then the states, the boxes, the still circles, the bodies, the fixtures and what moves.
_HEAD = record(("rules", RULES), ("progress", PROGRESS))
_MOST_FETCHED = 6144  # Bytes. More would push out what is in use.
_PROGRESS_AT, _STATES_AT = RULES.itemsize, _HEAD.itemsize
_STATE, _BOXES, _BODY, _FIXTURE, _MOTION = (
    kind.itemsize for kind in (BODY_STATE, BOXES, BODY, FIXTURE, MOTION)
)
_MOTION_INDEX, _SET_PAGE = (WORLD[name].base.itemsize for name in ("motion_of", "still_circles"))
(
    _HEAD_IN_WORLD,
    _BOXES_IN_WORLD,
    _CIRCLES_IN_WORLD,
    _BODIES_IN_WORLD,
    _FIXTURES_IN_WORLD,
    _MOTION_OF_IN_WORLD,
    _MOTIONS_IN_WORLD,
) = (
    WORLD.fields[name][1]  # type: ignore[index]
    for name in ("rules", "boxes", "still_circles", "bodies", "fixtures", "motion_of", "motions")
)


def row_size(bodies: int, fixtures: int, movers_end: int = 0, motions: int = 0) -> int:
    pages = -(-bodies // PAGE)
    still = _STATES_AT + bodies * (_STATE + _BODY) + pages * (_BOXES + _SET_PAGE) + fixtures * _FIXTURE
    return still + -(-(movers_end * _MOTION_INDEX + motions * _MOTION) // 4) * 4


def heads(rows: Array) -> Array:
    """A view of each row's rules and progress."""
    return np.ndarray(len(rows), _HEAD, rows, strides=rows.strides[:1])


def body_states(rows: Array) -> Array:
    """A copy of each row's BODY_STATE records, as many as the largest board has. Spare ones are blank."""
    states, used = _state_bytes(rows)
    found = states.copy().view(BODY_STATE)
    found[~used] = (0, 0, -1, 0)
    return found


def bodies_present(rows: Array) -> Array:
    """Whether each of `body_states` is on its board."""
    head = heads(rows)
    words = head["progress"]["present"].astype("<u8").view(np.uint8)
    return np.unpackbits(words, axis=1, count=head["rules"]["bodies"].max(), bitorder="little").view(bool)


def set_bodies(rows: Array, states: Array, present: Array) -> None:
    """The reverse of `body_states` and `bodies_present`."""
    target, used = _state_bytes(rows)
    np.copyto(target, states.view(np.uint8), where=used.repeat(_STATE, axis=1))
    words = heads(rows)["progress"]["present"]
    flags = np.zeros((len(rows), words.shape[1] * PAGE), bool)
    flags[:, : used.shape[1]] = present & used
    words[:] = np.packbits(flags, axis=1, bitorder="little").view("<u8")


def _state_bytes(rows: Array) -> tuple[Array, Array]:
    """A view of the rows' states, and which of those each board has."""
    counts = heads(rows)["rules"]["bodies"]
    most = int(counts.max())
    return rows[:, _STATES_AT : _STATES_AT + most * _STATE], np.arange(most) < counts[:, None]


@compiled
def _copy(slot: Slot, in_world: int, row: Array, in_row: int, size: int, saving: bool) -> int:
    """Returns where it ends in the row."""
    if saving:
        copy_bytes(row, in_row, slot.world_bytes, in_world, size)
    else:
        copy_bytes(slot.world_bytes, in_world, row, in_row, size)
    return in_row + size


@inlined
def _copy_progress(slot: Slot, row: Array, saving: bool) -> int:
    size = _STATES_AT - _PROGRESS_AT + slot.world.rules.bodies * _STATE
    return _copy(slot, _HEAD_IN_WORLD + _PROGRESS_AT, row, _PROGRESS_AT, size, saving)


@compiled
def _copy_board(slot: Slot, row: Array, saving: bool) -> None:
    rules = slot.world.rules
    _copy(slot, _HEAD_IN_WORLD, row, 0, _PROGRESS_AT, saving)
    at = _copy(
        slot, _BOXES_IN_WORLD, row, _copy_progress(slot, row, saving), page_count(rules) * _BOXES, saving
    )
    at = _copy(slot, _CIRCLES_IN_WORLD, row, at, page_count(rules) * _SET_PAGE, saving)
    at = _copy(slot, _BODIES_IN_WORLD, row, at, rules.bodies * _BODY, saving)
    at = _copy(slot, _FIXTURES_IN_WORLD, row, at, rules.fixtures * _FIXTURE, saving)
    if rules.motions:
        at = _copy(slot, _MOTIONS_IN_WORLD, row, at, wide(rules.motions) * _MOTION, saving)
        _copy(slot, _MOTION_OF_IN_WORLD, row, at, wide(rules.movers_end) * _MOTION_INDEX, saving)


@inlined
def load_board(slot: Slot, row: Array) -> None:
    _copy_board(slot, row, False)


@inlined
def save_board(slot: Slot, row: Array) -> None:
    _copy_board(slot, row, True)


@inlined
def load_progress(slot: Slot, row: Array) -> None:
    """Takes back whatever was played since the row was loaded."""
    _copy_progress(slot, row, False)


@inlined
def save_progress(slot: Slot, row: Array) -> None:
    _copy_progress(slot, row, True)


@inlined
def fetch_ahead(memory: Array, share: int, shares: int) -> None:
    """Has the CPU start on one of equal shares of some bytes."""
    size = len(memory) // shares
    for at in range(share * size, share * size + min(size, _MOST_FETCHED), CACHE_LINE):
        prefetch(memory, at)
