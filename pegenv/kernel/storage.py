"""Boards at rest. Each is a row of bytes with just the part of a WORLD that it uses.

A thread loads a row onto its bench, plays there and saves what changed. So kernel functions take one
record with named fields, while a Classic board still takes under 4 KB.
"""

import threading
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .boxes import page_count
from .jit import compiled, inlined, primitive
from .layout import (
    BODY,
    BOXES,
    CACHE_LINE,
    FIXTURE,
    HEAD,
    PAGE,
    RULES,
    SEAT,
    SEATS,
    WEAR,
    WORLD,
    Array,
    World,
)

_PROGRESS_AT, _WEAR_AT = RULES.itemsize, HEAD.itemsize
_HEAD_AT, _BOXES_AT, _BODIES_AT, _FIXTURES_AT = (
    WORLD.fields[name][1]  # type: ignore[index]
    for name in ("rules", "boxes", "bodies", "fixtures")
)
_WEAR, _BOXES, _BODY, _FIXTURE = (kind.itemsize for kind in (WEAR, BOXES, BODY, FIXTURE))
_benches = threading.local()


def row_size(bodies: int, fixtures: int) -> int:
    pages = -(-bodies // PAGE)
    return HEAD.itemsize + bodies * (_WEAR + _BODY) + pages * _BOXES + fixtures * _FIXTURE


def heads(rows: Array) -> Array:
    """A view of each row's rules and progress."""
    return np.ndarray(len(rows), HEAD, rows, strides=rows.strides[:1])


def wear_table(rows: Array) -> Array:
    """A copy of each row's WEAR records. Where a board has fewer bodies than another, the rest are gone."""
    counts = heads(rows)["rules"]["bodies"]
    most = int(counts.max())
    wear = rows[:, _WEAR_AT : _WEAR_AT + most * _WEAR].copy().view(WEAR)
    wear[np.arange(most) >= counts[:, None]] = (0, 0, -1, 1)
    return wear


def new_bench() -> Array:
    room = np.zeros(SEATS * SEAT.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(SEATS, SEAT, room, -room.ctypes.data % CACHE_LINE)


def own_bench() -> Array:
    """The calling thread's bench. What is on it lasts until that thread's next kernel call."""
    try:
        return _benches.bench
    except AttributeError:
        _benches.bench = new_bench()
        return _benches.bench


@inlined
def clear_bench(bench: Array) -> None:
    bench[0].flock.flying = 0
    for seat in range(SEATS):
        bench[seat].board = -1


def _copy(world: World, world_at: int, row: Array, row_at: int, size: int, saving: bool) -> None:
    in_world = np.asarray(world).reshape(1).view(np.uint8)[world_at : world_at + size]
    in_row = row[row_at : row_at + size]
    np.copyto(*((in_row, in_world) if saving else (in_world, in_row)))


@primitive(
    _copy,
    lambda world, a, row, b, size, saving: types.none(
        world, types.intp, row, types.intp, types.intp, types.boolean
    ),
)
def _compiled_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    world, world_at, row, row_at, size, saving = args
    row = context.make_array(signature.args[2])(context, builder, row)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(
            context, builder, builder.sub(builder.add(row_at, size), size.type(1)), row.nitems
        )
    in_world = builder.gep(builder.bitcast(world, row.data.type), [world_at])
    in_row = builder.gep(row.data, [row_at])
    target, source = builder.select(saving, in_row, in_world), builder.select(saving, in_world, in_row)
    cgutils.raw_memcpy(builder, target, source, size, 1)
    return context.get_dummy_value()


@inlined
def _copy_progress(world: World, row: Array, saving: bool) -> int:
    """Copies all that play changes, and returns where it ends in the row."""
    boxes_at, boxes_size = _WEAR_AT + world.rules.bodies * _WEAR, page_count(world.rules) * _BOXES
    _copy(world, _HEAD_AT + _PROGRESS_AT, row, _PROGRESS_AT, boxes_at - _PROGRESS_AT, saving)
    _copy(world, _BOXES_AT, row, boxes_at, boxes_size, saving)
    return boxes_at + boxes_size


@compiled
def _copy_board(world: World, row: Array, saving: bool) -> None:
    _copy(world, _HEAD_AT, row, 0, _PROGRESS_AT, saving)
    bodies_at, bodies_size = _copy_progress(world, row, saving), world.rules.bodies * _BODY
    _copy(world, _BODIES_AT, row, bodies_at, bodies_size, saving)
    _copy(world, _FIXTURES_AT, row, bodies_at + bodies_size, world.rules.fixtures * _FIXTURE, saving)


@inlined
def load_board(world: World, row: Array) -> None:
    _copy_board(world, row, False)


@inlined
def save_board(world: World, row: Array) -> None:
    _copy_board(world, row, True)


@inlined
def load_progress(world: World, row: Array) -> None:
    """Takes back whatever was played since the row was loaded."""
    _copy_progress(world, row, False)


@inlined
def save_progress(world: World, row: Array) -> None:
    _copy_progress(world, row, True)


def _prefetch(row: Array, at: int) -> None:
    pass


@primitive(_prefetch, lambda row, at: types.none(row, types.intp))
def _compiled_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])
    hints = [cgutils.int32_t(hint) for hint in (0, 2, 1)]  # To read, into the second-level cache, as data.
    takes = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
    builder.call(cgutils.get_or_insert_function(builder.module, takes, "llvm.prefetch.p0"), [address, *hints])
    return context.get_dummy_value()


@inlined
def fetch_ahead(row: Array) -> None:
    """Has the CPU start on a row that it will need soon. Asking for every line would stall it."""
    for at in range(0, len(row), 4 * CACHE_LINE // row.itemsize):
        _prefetch(row, at)
