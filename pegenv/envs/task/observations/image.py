"""The `image` observation: the board from the player's side. Soft edges keep sub-pixel positions."""

import math
from typing import TypeAlias

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.observations.buffer import Views
from pegenv.envs.task.observations.view import by_kind, phase_of, pose_in_view, scalars_of, view_size
from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import members, scratch, wide
from pegenv.kernel.compiler.vectors import (
    Vector,
    bits,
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
from pegenv.kernel.rules.broad_phase import extent, page_count
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import is_mover
from pegenv.kernel.rules.shapes import offset_from, rounding
from pegenv.kernel.rules.sides import bucket_centre, half_length
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.world import PAGE, Box, Shape, World

ROWS, COLUMNS = SIZE = (64, 48)  # The usual size.
PLANES = 3
MAX_SIDE = 1024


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
        Kind.PORTAL: (0, 64, 224),
    },
    (0, 0, 0),
    np.int64,
)

# Circles are painted in square tiles, a pixel in each lane. Then each row of a tile is spread out as bytes.
_TILE, _LANES = 4, 16
_EACH_LANE = np.arange(_LANES, dtype=np.float32)
_ROW_IN_TILE, _COLUMN_IN_TILE = np.divmod(_EACH_LANE, _TILE)
_PLANE_OF_BYTE = np.array([*range(PLANES)] * _TILE + [-1] * (_LANES - PLANES * _TILE), np.float32)
_PIXEL_OF_BYTE = np.add.outer(np.arange(_TILE) * _TILE, np.arange(_LANES) // PLANES).astype(np.int32).ravel()
_MOST_CENTRES = MAX_SIDE + 2 * _LANES
# In float32 a cover is off by at most eight roundings, of numbers below the radius in pixels and two more.
_ROUNDING = 8 * 2**-24

Centres: TypeAlias = tuple[Array, Array]  # Of the columns and of the rows, in sub-units.


@compiled
def write(world: World, player: int, buffer: Views, number: int) -> None:
    rows, columns = buffer[2]
    size = rows * columns * PLANES
    out = buffer[0][number * size : (number + 1) * size]
    if rows == ROWS and columns == COLUMNS:  # Constants spare it many divisions.
        _paint(world, player, out, ROWS, COLUMNS)
    else:
        _paint(world, player, out, rows, columns)


@inlined
def _paint(world: World, player: int, out: Array, rows: int, columns: int) -> None:
    scalars = scalars_of(world, player)
    for at in range(len(out)):
        out[at] = 0
    side, centres = world.rules.cannons[player].side, (scratch(_MOST_CENTRES), scratch(_MOST_CENTRES))
    length, depth = view_size(world.rules, side)
    _find_centres(centres[0], length, columns)
    _find_centres(centres[1], depth, rows)
    for page in range(page_count(world.rules)):
        for bit in members(wide(world.progress.present[page])):
            _paint_body(world, side, page * PAGE + bit, centres, out, rows, columns)
    rules = world.rules
    centre, length = bucket_centre(rules, world.progress.clock), 2 * half_length(rules, rules.drain)
    for column in range(columns):
        out[column * PLANES] = int(255 * np.float64(np.float32(scalars[column * _GAUGES // columns])))
        if 2 * abs((2 * column + 1) * length // (2 * columns) - centre) < rules.bucket_width:
            out[((rows - 1) * columns + column) * PLANES + 1] = int(170 + 85 * scalars[7])


@inlined
def _ink(world: World, index: int, plane: int) -> float:
    body, state = world.bodies[index], world.states[index]
    if index >= world.rules.fixtures and plane < 2:
        return 111.0 + 12 * min(state.hp, 12) if plane == 0 else 255.0 * state.orange
    if is_mover(world, index) and _INK[body.kind, plane] == 0 and plane > 0:
        # A fixture's phase is among the prizes, and a peg's is dimmer than any fixture.
        return (127 if plane == 1 else 31) * phase_of(world, index)
    return float(_INK[body.kind, plane])


@inlined
def _paint_body(
    world: World, side: int, index: int, centres: Centres, out: Array, rows: int, columns: int
) -> None:
    body = world.bodies[index]
    length, depth = view_size(world.rules, side)
    pixel = max(length // columns, depth // rows)
    at = pose_in_view(world, side, index)
    if body.form == Shape.BAR:
        at = extent(at, 0)
    inks = _ink(world, index, 0), _ink(world, index, 1), _ink(world, index, 2)
    left, top, right, bottom = extent(at, wide(body.radius) + pixel // 2)
    top, bottom = max(0, _cell(top, depth, rows)), min(rows, _cell(bottom, depth, rows) + 1)
    left, right = max(0, _cell(left, length, columns)), min(columns, _cell(right, length, columns) + 1)
    # A tile reads and writes past its last pixel, which must not reach the next image.
    if body.form == Shape.CIRCLE and (bottom + _TILE) * columns + _TILE < rows * columns:
        circle, sure = (at[0], at[1], max(wide(body.radius), pixel // 2)), True
        for row in range(top, bottom, _TILE):
            for column in range(left, right, _TILE):
                sure &= _paint_tile(circle, inks, (column, row, right, bottom), centres, pixel, columns, out)
        if sure:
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
    circle: tuple[int, int, int],
    inks: tuple[float, ...],
    box: Box,
    centres: Centres,
    pixel: int,
    columns: int,
    out: Array,
) -> bool:
    """What `_paint_body` does pixel by pixel, for a square of pixels in the top left corner of a box.

    Each shade is found for a little less cover and a little more. Returns whether that made no difference.
    If it did, the darker is painted.
    """
    left, top, right, bottom = box
    column, row = load(_COLUMN_IN_TILE, 0, _LANES), load(_ROW_IN_TILE, 0, _LANES)
    dx = pick(load(centres[0], left, _LANES), converted(column, np.int32)) - circle[0]
    dy = pick(load(centres[1], top, _LANES), converted(row, np.int32)) - circle[1]
    per_pixel = 1 / pixel
    middle, doubt = 0.5 + circle[2] * per_pixel, (circle[2] * per_pixel + 2) * _ROUNDING
    away = where((column < right - left) & (row < bottom - top), root(dx * dx + dy * dy) * per_pixel, np.inf)
    first, second, third = _shades(most(middle - doubt - away, 0), inks)
    plane = load(_PLANE_OF_BYTE, 0, _LANES)
    for down in range(_TILE):
        pixels, at = load(_PIXEL_OF_BYTE, down * _LANES, _LANES), ((top + down) * columns + left) * PLANES
        shades = where(plane == 2, pick(third, pixels), 0)
        shades = where(plane == 0, pick(first, pixels), where(plane == 1, pick(second, pixels), shades))
        store(out, at, converted(most(shades, single(load(out, at, _LANES))), np.uint8))
    lighter = _shades(most(middle + doubt - away, 0), inks)
    return not bits((lighter[0] > first) | (lighter[1] > second) | (lighter[2] > third))


@inlined
def _shades(cover: Vector, inks: tuple[float, ...]) -> tuple[Vector, Vector, Vector]:
    return _shade(cover, inks[0]), _shade(cover, inks[1]), _shade(cover, inks[2])


@inlined
def _shade(cover: Vector, ink: float) -> Vector:
    return truncated(least(cover * np.float32(ink), np.float32(np.trunc(ink))))


@inlined
def _cell(place: int, length: int, count: int) -> int:
    """`place * count // length`, without the slow division. The half keeps it clear of a whole number."""
    return math.floor((place * count + 0.5) * (1 / length))


@inlined
def _find_centres(centres: Array, length: int, count: int) -> None:
    """`(2 * cell + 1) * length // (2 * count)` for each cell, in the same way."""
    for first in range(0, count + _LANES, _LANES):
        cells = double(load(_EACH_LANE, 0, _LANES) + first)
        store(centres, first, single(truncated(((2 * cells + 1) * length + 0.5) * (0.5 / count))))
