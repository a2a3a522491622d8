"""Steps a and b for the next STRIDE ticks, as if the boards were empty."""

from ..compiler import inlined
from ..compiler.vectors import Vector, bits, double, least, most, root, single, store, truncated, where
from ..rules.constants import DRAG_SCALE
from ..state.records import Record
from .batch import Boxes, among, each, free_area, is_within
from .cast import sample_count
from .workspace import STRIDE, BallBatch

# A ball that another has sent off faster than this along an axis is played by the rules until it has slowed.
# No bounce and kick together give 23,000. So with gravity (at most 4000) added, a speed times its drag (at
# most 608) is below 2^24, and as DRAG_SCALE and RATE_ONE are powers of two, drag is exact.
FASTEST = 2**13


@inlined
def plot_free_paths(batch: BallBatch) -> Boxes:
    """Fills in `path`, and sets `quiet` to stop short of an edge, a stall and the deadline.

    Returns the box around each path. A path starts at its first sample, so that a ball can fly away from the
    body that it has just hit.
    """
    x, y, vx, vy, age = each(batch.x), each(batch.y), each(batch.vx), each(batch.vy), each(batch.age)
    left, top, right, bottom = x, y, x, y
    clear, clear_ticks = among(batch.flying), age * 0
    dragged_for = age - each(batch.drag_age)
    any_dragged = batch.flying & bits(dragged_for > -STRIDE)
    gravity_x, gravity_y = each(batch.gravity_x), each(batch.gravity_y)
    limit, edges = each(batch.max_speed), free_area(batch)
    for tick in range(STRIDE):
        vx, vy, dragged_for = vx + gravity_x, vy + gravity_y, dragged_for + 1
        if any_dragged:
            drag = truncated(most(dragged_for, 0) * each(batch.drag_rate)) / DRAG_SCALE
            vx, vy = vx - truncated(vx * drag), vy - truncated(vy * drag)
        vx, vy = clamp_speed(vx, vy, limit, clear)
        x, y = x + vx, y + vy
        _store_point(batch.path[tick + 1], x, y)
        left, top, right, bottom = least(left, x), least(top, y), most(right, x), most(bottom, y)
        clear &= is_within(edges, x, y)
        clear_ticks = where(clear, clear_ticks + 1, clear_ticks)
    ticks_left = least(each(batch.anchor_age) + each(batch.stalls_after), each(batch.deadline)) - age
    store(batch.quiet, 0, where(among(batch.flying), least(clear_ticks, least(ticks_left, STRIDE) - 1), -1))
    _start_at_first_sample(batch)
    return left, top, right, bottom


@inlined
def clamp_speed(vx: Vector, vy: Vector, limit: Vector, wanted: Vector) -> tuple[Vector, Vector]:
    """The limit's square is below 2^24, so a square that float32 rounds is beyond it either way."""
    too_fast = wanted & (vx * vx + vy * vy > limit * limit)
    if not bits(too_fast):
        return vx, vy
    slower_x, slower_y = _slowed(vx, vy, limit)  # Under 2^12 each, so the product is below 2^24.
    if bits(too_fast & (vx * vx + vy * vy >= 2**24)):
        exact_x, exact_y = _slowed(double(vx), double(vy), double(limit))
        slower_x, slower_y = single(exact_x), single(exact_y)
    return where(too_fast, slower_x, vx), where(too_fast, slower_y, vy)


@inlined
def _slowed(vx: Vector, vy: Vector, limit: Vector) -> tuple[Vector, Vector]:
    speed = truncated(root(vx * vx + vy * vy)) + 1
    return truncated(vx * limit / speed), truncated(vy * limit / speed)


@inlined
def _start_at_first_sample(batch: BallBatch) -> None:
    x, y = each(batch.path[1].x), each(batch.path[1].y)
    vx, vy = x - each(batch.x), y - each(batch.y)
    rest = 1 - 1 / sample_count(vx, vy)
    _store_point(batch.path[0], x - vx * rest, y - vy * rest)


@inlined
def _store_point(point: Record, x: Vector, y: Vector) -> None:
    store(point.x, 0, x)
    store(point.y, 0, y)
