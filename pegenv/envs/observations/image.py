"""The `image` observation: the board from the player's side. Soft edges keep sub-pixel positions."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.observations.buffer import BufferLayout, Views
from pegenv.envs.observations.view import by_kind, phase_of, pose_in_view, scalars_of, view_size
from pegenv.kernel.compiler import compiled, entry, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.compiler.vectors import (
    Vector,
    converted,
    double,
    least,
    load,
    most,
    pick,
    root,
    single,
    store,
    truncated,
    where,
)
from pegenv.kernel.rules.broad_phase import extent, is_present
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import is_mover
from pegenv.kernel.rules.records import Array
from pegenv.kernel.rules.shapes import offset_from, rounding
from pegenv.kernel.rules.sides import bucket_centre, half_length
from pegenv.kernel.rules.state import Box, Shape, World
from pegenv.kernel.storage import load_board
from pegenv.kernel.threads import NO_JOB, next_job

ROWS, COLUMNS = SIZE = (64, 48)  # The usual size, which is compiled into the batch step.
PLANES = 3


def space_of(size: tuple[int, ...]) -> spaces.Box:
    return spaces.Box(0, 255, (*size, PLANES), np.uint8)


SPACE = space_of(SIZE)
_GAUGES = 6  # The first scalars, as bars side by side in the top row.

# By kind: the brightness in the planes of pegs, prizes and fixtures.
_INK = by_kind(
    {
        **{kind: (0, 0, 96) for kind in Kind if kind.traits.moves},
        Kind.BLOCK: (0, 0, 128),
        Kind.BARREL: (0, 0, 160),
        Kind.GARGOYLE: (0, 0, 192),
        Kind.CALTROP: (0, 0, 255),
        Kind.HOLE: (0, 128, 32),
        Kind.PICKUP: (0, 255, 0),
    },
    (0, 0, 0),
    np.int64,
)

# Circles are painted in square tiles, a pixel in each lane. Then each row of a tile is spread out as bytes.
_TILE, _LANES = 4, 16
_ROW_IN_TILE, _COLUMN_IN_TILE = np.divmod(np.arange(_LANES, dtype=np.float32), _TILE)
_PLANE_OF_BYTE = np.array([*range(PLANES)] * _TILE + [-1] * (_LANES - PLANES * _TILE), np.float32)
_PIXEL_OF_BYTE = np.add.outer(np.arange(_TILE) * _TILE, np.arange(_LANES) // PLANES).astype(np.int32).ravel()
_image = BufferLayout(SPACE).part()


@compiled
def write(world: World, player: int, buffer: Views, number: int) -> None:
    _paint(world, player, _image(buffer, number), ROWS, COLUMNS)


def look(batch: Any, size: tuple[int, ...]) -> Array:
    """A batch's images, in another size."""
    images = np.empty((batch.size * batch.levels.players, *size, PLANES), np.uint8)
    batch.thread_pool.run(_paint_all, batch.size, batch.rows, images.reshape(len(images), -1), *size)
    return images


@entry
def _paint_all(
    workspace: Array, cursor: Array, boards: Array, images: Array, rows: int, columns: int
) -> None:
    slot, board = workspace[0].slots[0], next_job(cursor, NO_JOB)
    while board < len(boards):
        load_board(slot, boards[board])
        for player in range(slot.world.rules.players):
            _paint(slot.world, player, images[board * slot.world.rules.players + player], rows, columns)
        board = next_job(cursor, board)


@inlined
def _paint(world: World, player: int, out: Array, rows: int, columns: int) -> None:
    scalars = scalars_of(world, player)
    for at in range(len(out)):
        out[at] = 0
    for index in range(world.rules.bodies):
        if is_present(world, index):
            _paint_body(world, world.rules.cannons[player].side, index, out, rows, columns)
    rules = world.rules
    centre, length = bucket_centre(rules, world.progress.clock), 2 * half_length(rules, rules.drain)
    for column in range(columns):
        out[column * PLANES] = int(255 * np.float64(np.float32(scalars[column * _GAUGES // columns])))
        if 2 * abs((2 * column + 1) * length // (2 * columns) - centre) < rules.bucket_width:
            out[((rows - 1) * columns + column) * PLANES + 1] = int(170 + 85 * scalars[7])


@inlined
def _ink(world: World, index: int, plane: int) -> float:
    body = world.bodies[index]
    if index >= world.rules.fixtures and plane < 2:
        return 111.0 + 12 * min(wide(world.states[index].hp), 12) if plane == 0 else 255.0 * body.orange
    if is_mover(world, index) and _INK[body.kind, plane] == 0 and plane > 0:
        # A fixture's phase is among the prizes, and a peg's is dimmer than any fixture.
        return (127 if plane == 1 else 31) * phase_of(world, index)
    return float(_INK[body.kind, plane])


@inlined
def _paint_body(world: World, side: int, index: int, out: Array, rows: int, columns: int) -> None:
    body = world.bodies[index]
    length, depth = view_size(world.rules, side)
    pixel = max(length // columns, depth // rows)
    at = pose_in_view(world, side, index)
    if body.form == Shape.BAR:
        at = extent(at, 0)
    inks = _ink(world, index, 0), _ink(world, index, 1), _ink(world, index, 2)
    left, top, right, bottom = extent(at, wide(body.radius) + pixel // 2)
    top, bottom = max(0, top * rows // depth), min(rows, bottom * rows // depth + 1)
    left, right = max(0, left * columns // length), min(columns, right * columns // length + 1)
    # A tile reads and writes past its last pixel, which must not reach the next image.
    if body.form == Shape.CIRCLE and (bottom + _TILE) * columns + _TILE < rows * columns:
        circle, scale = (at[0], at[1], wide(body.radius)), (length, depth, columns, rows)
        for row in range(top, bottom, _TILE):
            for column in range(left, right, _TILE):
                _paint_tile(circle, inks, (column, row, right, bottom), scale, pixel, out)
        return
    for row in range(top, bottom):
        for column in range(left, right):
            x, y = (2 * column + 1) * length // (2 * columns), (2 * row + 1) * depth // (2 * rows)
            dx, dy = offset_from(body, at, x, y)
            # A bar has no radius to fade over, so it is given half a pixel.
            cover = min(1.0, 0.5 + (max(rounding(body), pixel // 2) - math.sqrt(dx * dx + dy * dy)) / pixel)
            for plane in range(PLANES):
                cell = (row * columns + column) * PLANES + plane
                out[cell] = max(wide(out[cell]), int(cover * inks[plane]))


@inlined
def _paint_tile(
    circle: tuple[int, int, int], inks: tuple[float, ...], box: Box, scale: Box, pixel: int, out: Array
) -> None:
    """What `_paint_body` does pixel by pixel, for a square of pixels in the top left corner of a box."""
    (left, top, right, bottom), (length, depth, columns, rows) = box, scale
    column, row = load(_COLUMN_IN_TILE, 0, _LANES) + left, load(_ROW_IN_TILE, 0, _LANES) + top
    dx, dy = _centres(column, length, columns) - circle[0], _centres(row, depth, rows) - circle[1]
    cover = least(0.5 + (max(circle[2], pixel // 2) - root(dx * dx + dy * dy)) / pixel, 1)
    cover = cover * double(where((column < right) & (row < bottom), 1, 0))
    first, second, third = _shades(cover, inks[0]), _shades(cover, inks[1]), _shades(cover, inks[2])
    plane = load(_PLANE_OF_BYTE, 0, _LANES)
    for down in range(_TILE):
        pixels, at = load(_PIXEL_OF_BYTE, down * _LANES, _LANES), ((top + down) * columns + left) * PLANES
        shades = where(plane == 2, pick(third, pixels), 0)
        shades = where(plane == 0, pick(first, pixels), where(plane == 1, pick(second, pixels), shades))
        store(out, at, converted(most(shades, single(load(out, at, _LANES))), np.uint8))


@inlined
def _centres(cells: Vector, length: int, count: int) -> Vector:
    """`(2 * cells + 1) * length // (2 * count)`. The half keeps the product clear of a whole number."""
    return truncated((double(2 * cells + 1) * length + 0.5) * (0.5 / count))


@inlined
def _shades(cover: Vector, ink: float) -> Vector:
    return single(truncated(cover * ink))
