"""In which tick of its free path a ball could first touch something, and which bodies those are.

These tests may name too early a tick, but never too late a one. They lower the ball's count of `quiet` ticks,
and leave its `candidates` for the tick after those.
"""

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..compiler.vectors import Vector, bits, converted, least, load, most, pick, root, single, store, where
from ..rules.constants import MAX_MOVER_SPEED
from ..rules.effects import damage_peg, no_effect
from ..rules.kinds import Kind
from ..rules.movers import furthest_move, is_mover
from ..rules.shapes import TILT_ERROR
from ..state.records import Record
from ..state.world import Shape
from .batch import among, each
from .broad_phase import index_of, lane_of, world_of
from .movers import POSE_ERROR, pose_pairs
from .workspace import LANES, MAX_CANDIDATES, STRIDE, BallBatch, Workspace

# Sub-units. Truncation moves a sample off the path by under √2, and a capsule's nearest point off its axis by
# as much. That leaves over 1 for float32, whose dozen roundings of lengths below 2^20 are at most 1/16 each.
SLACK = 4

# Contacts with pegs, blocks and movers are played in lanes. Other kinds may vanish or throw the ball, and as
# candidates they have this added to their Shape.
NOT_PLAIN = 4
_FORM_FLAGS = np.full(max(Kind) + 1, NOT_PLAIN, np.int8)
_FORM_FLAGS[
    [kind for kind in Kind if kind.traits.solid and kind.traits.effect in (no_effect, damage_peg)]
] = 0


@inlined
def find_first_contacts(space: Workspace, keeping: int) -> None:
    """The lanes `keeping` have no pairs, and keep their candidates."""
    batch = space.batch
    keep_candidates(batch, among(keeping))
    batch.near_movers = 0
    for start in range(0, batch.circles.count, LANES):
        _test_circles(space, start, min(LANES, batch.circles.count - start))
    for start in range(0, batch.others.count, LANES):
        _test_others(space, start, min(LANES, batch.others.count - start))


@inlined
def keep_candidates(batch: BallBatch, kept: Vector) -> None:
    store(batch.candidate_count, 0, converted(where(kept, single(each(batch.candidate_count)), 0), np.int32))


@inlined
def _test_circles(space: Workspace, start: int, count: int) -> None:
    batch, near = space.batch, space.batch.near
    for place in members((1 << count) - 1):
        pair = wide(batch.circles.pairs[start + place])
        body = world_of(space, pair).bodies[index_of(pair)]
        near.x[place], near.y[place], near.radius[place] = body.x, body.y, body.radius
    lanes = load(batch.circles.pairs, start, LANES)
    x, y = single(each(near.x)), single(each(near.y))
    ticks = _ticks_clear_of_point(batch, lanes, x, y, single(each(near.radius)) + _reach(batch, lanes))
    for place in members(_in_time(batch, lanes, ticks, count)):
        _add_candidate(space, wide(batch.circles.pairs[start + place]), batch.near_tick[place])


@compiled
def _test_others(space: Workspace, start: int, count: int) -> None:
    """A mover is tried where it is in the first tick, and grown by as far as it could go in each."""
    batch, movers = space.batch, 0
    for place in members((1 << count) - 1):
        pair = wide(batch.others.pairs[start + place])
        world, index = world_of(space, pair), index_of(pair)
        _copy_shape(batch.near, place, world.bodies[index])
        movers |= wide(is_mover(world, index)) << place
    lanes, speed = load(batch.others.pairs, start, LANES), each(batch.quiet) * 0
    reach = _reach(batch, lanes)
    if movers:
        pose_pairs(space, start, movers)
        reach = where(among(movers), reach + (furthest_move(0) + POSE_ERROR), reach)
        speed = where(among(movers), MAX_MOVER_SPEED, speed)
    ticks = _ticks_clear_of_box(batch, lanes, batch.near, reach, speed)
    if movers:
        ticks = where(among(movers), least(ticks, each(batch.near_restart)), ticks)
    for place in members(_in_time(batch, lanes, ticks, count)):
        _add_candidate(space, wide(batch.others.pairs[start + place]), batch.near_tick[place])


@inlined
def _copy_shape(shapes: Record, place: int, body: Record) -> None:
    shapes.x[place], shapes.y[place], shapes.x2[place], shapes.y2[place] = body.x, body.y, body.x2, body.y2
    shapes.radius[place], shapes.form[place] = body.radius, body.form


@inlined
def _reach(batch: BallBatch, lanes: Vector) -> Vector:
    return pick(each(batch.radius) + each(batch.margin), lanes) + SLACK


@inlined
def _in_time(batch: BallBatch, lanes: Vector, ticks: Vector, count: int) -> int:
    store(batch.near_tick, 0, ticks)
    return bits(ticks <= pick(each(batch.quiet), lanes)) & (1 << count) - 1


@inlined
def _add_candidate(space: Workspace, pair: int, tick: np.float32) -> None:
    """An earlier one replaces the others. A later one is written but not counted, to spare a branch."""
    batch, lane, world, index = space.batch, lane_of(pair), world_of(space, pair), index_of(pair)
    quiet = batch.quiet[lane]
    count = wide(batch.candidate_count[lane]) * wide(tick >= quiet)
    batch.quiet[lane], batch.candidate_count[lane] = min(quiet, tick), count + wide(tick <= quiet)
    shapes, body = batch.candidates[min(count, MAX_CANDIDATES)], world.bodies[index]
    _copy_shape(shapes, lane, body)
    shapes.form[lane] |= _FORM_FLAGS[body.kind]
    shapes.index[lane], shapes.hp[lane] = index, world.states[index].hp


@inlined
def point_at(batch: BallBatch, tick: int, lanes: Vector) -> tuple[Vector, Vector]:
    return pick(each(batch.path[tick].x), lanes), pick(each(batch.path[tick].y), lanes)


@inlined
def _ticks_clear_of_point(batch: BallBatch, lanes: Vector, x: Vector, y: Vector, reach: Vector) -> Vector:
    """For how many ticks the path of each of `lanes` surely stays out of reach of (x, y).

    With `a` and `b` the offsets at a step's ends, the squared distance a share `t` along it is
    `(1 - t)² a·a + 2t(1 - t) a·b + t² b·b`. That is a weighted mean, so it is at least the least of the
    three.
    """
    ax, ay = point_at(batch, 0, lanes)
    ax, ay, limit = ax - x, ay - y, reach * reach
    clear, ticks = ax * ax + ay * ay >= limit, reach * 0
    for tick in range(1, STRIDE + 1):
        bx, by = point_at(batch, tick, lanes)
        bx, by = bx - x, by - y
        clear &= least(ax * bx + ay * by, bx * bx + by * by) >= limit
        ticks, ax, ay = where(clear, ticks + 1, ticks), bx, by
    return ticks


@inlined
def _ticks_clear_of_box(
    batch: BallBatch, lanes: Vector, shapes: Record, reach: Vector, growth: Vector
) -> Vector:
    """The same for any shape, which in its own axes is a rounded box. `reach` grows in each tick.

    Each step counts as the box around it in those axes. That is exact along a flat side, where balls roll.
    The axes of a capsule or a tilted bar are left as long as it is, which scales all lengths alike.
    """
    x, y, radius = single(each(shapes.x)), single(each(shapes.y)), single(each(shapes.radius))
    span_x, span_y = single(each(shapes.x2)) - x, single(each(shapes.y2)) - y
    # A drawbridge may be so short that its ends fall together.
    has_axis = (each(shapes.form) >= Shape.CAPSULE.value) & (abs(span_x) + abs(span_y) > 0)
    axis_x, axis_y = where(has_axis, span_x, 1), where(has_axis, span_y, 0)
    square, is_tilted = axis_x * axis_x + axis_y * axis_y, each(shapes.form) == Shape.TILTED_BAR.value
    scale = root(square)
    length, height = where(has_axis, square, span_x), where(has_axis, 0, span_y)
    top = where(is_tilted, (0 - radius) * scale, 0)
    reach, growth = (reach + where(is_tilted, TILT_ERROR, radius)) * scale, growth * scale
    start = _in_axes(point_at(batch, 0, lanes), (x, y, axis_x, axis_y))
    clear, ticks, zero = reach > 0, reach * 0, reach * 0
    for tick in range(1, STRIDE + 1):
        end = _in_axes(point_at(batch, tick, lanes), (x, y, axis_x, axis_y))
        along, across = _gap(start[0], end[0], zero, length), _gap(start[1], end[1], top, height - top)
        clear &= along * along + across * across >= reach * reach
        ticks, start, reach = where(clear, ticks + 1, ticks), end, reach + growth
    return ticks


@inlined
def _in_axes(point: tuple[Vector, Vector], axes: tuple[Vector, ...]) -> tuple[Vector, Vector]:
    """`axes` are an origin and the first axis."""
    dx, dy = point[0] - axes[0], point[1] - axes[1]
    return dx * axes[2] + dy * axes[3], dy * axes[2] - dx * axes[3]


@inlined
def _gap(start: Vector, end: Vector, low: Vector, high: Vector) -> Vector:
    """Between a step and a range."""
    return most(most(least(start, end) - high, low - most(start, end)), 0)
