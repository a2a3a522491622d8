"""Plotting the flock's next ticks as if the boards were empty: steps a and b, and a box around each path."""

import numpy as np

from .boxes import FIRST_CELL, LAST_CELL
from .constants import DRAG_AGE, DRAG_SCALE, MAX_AGE
from .flock import among, clear_of_edges, each
from .jit import inlined
from .lanes import EXACT, Lanes, bits, converted, double, least, most, root, single, store, truncated, where
from .layout import STRIDE, Array, Flock, Record


@inlined
def plot(flock: Flock) -> None:
    """Fills in `course`, and sets `quiet` to stop short of the edges, a stall and the age limit."""
    x, y, vx, vy, age = each(flock.x), each(flock.y), each(flock.vx), each(flock.vy), each(flock.age)
    left, top, right, bottom = x, y, x, y
    clear, clear_ticks = among(flock.flying), age * 0
    drag, any_dragged = (age - DRAG_AGE) / DRAG_SCALE, flock.flying & bits(age > DRAG_AGE - STRIDE)
    _mark(flock.course[0], x, y)
    for tick in range(STRIDE):
        vx, vy, drag = vx + each(flock.gravity_x), vy + each(flock.gravity_y), drag + 1 / DRAG_SCALE
        if any_dragged:  # No bounce or kick leaves a speed whose product with an age is beyond EXACT.
            vx, vy = vx - truncated(vx * most(drag, 0)), vy - truncated(vy * most(drag, 0))
        vx, vy = _within_limit(vx, vy, each(flock.max_speed), clear)
        x, y = x + vx, y + vy
        store(flock.course[tick].inverse, 0, 1 / most(vx * vx + vy * vy, 1))
        _mark(flock.course[tick + 1], x, y)
        left, top, right, bottom = least(left, x), least(top, y), most(right, x), most(bottom, y)
        clear &= clear_of_edges(flock, x, y)
        clear_ticks = where(clear, clear_ticks + 1, clear_ticks)
    ticks_left = least(each(flock.anchor_age) + each(flock.stalls_after), MAX_AGE) - age
    store(flock.quiet, 0, where(among(flock.flying), least(clear_ticks, least(ticks_left, STRIDE) - 1), -1))
    _store_cells(flock, flock.left, left - each(flock.radius))
    _store_cells(flock, flock.top, top - each(flock.radius))
    _store_cells(flock, flock.right, right + each(flock.radius))
    _store_cells(flock, flock.bottom, bottom + each(flock.radius))


@inlined
def _mark(point: Record, x: Lanes, y: Lanes) -> None:
    store(point.x, 0, x)
    store(point.y, 0, y)


@inlined
def _within_limit(vx: Lanes, vy: Lanes, limit: Lanes, wanted: Lanes) -> tuple[Lanes, Lanes]:
    too_fast = wanted & (vx * vx + vy * vy > limit * limit)
    if not bits(too_fast):
        return vx, vy
    slower_x, slower_y = _slowed(vx, vy, limit)
    if bits(too_fast & (vx * vx + vy * vy >= EXACT)):
        exact_x, exact_y = _slowed(double(vx), double(vy), double(limit))
        slower_x, slower_y = single(exact_x), single(exact_y)
    return where(too_fast, slower_x, vx), where(too_fast, slower_y, vy)


@inlined
def _slowed(vx: Lanes, vy: Lanes, limit: Lanes) -> tuple[Lanes, Lanes]:
    speed = truncated(root(vx * vx + vy * vy)) + 1
    return truncated(vx * limit / speed), truncated(vy * limit / speed)


@inlined
def _store_cells(flock: Flock, field: Array, places: Lanes) -> None:
    store(field, 0, converted(least(most(places * each(flock.per_cell), FIRST_CELL), LAST_CELL), np.uint8))
