"""In which tick of its free path a ball could first touch something, and which bodies those are.

These tests may name too early a tick, but never too late a one. They lower the ball's count of `quiet` ticks,
and leave its `candidates` for the tick after those.
"""

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..compiler.vectors import Vector, bits, converted, least, load, most, pick, single, store, where
from ..rules.kinds import Kind, Traits
from ..rules.records import Record
from ..rules.shapes import is_mover
from ..rules.state import Shape
from ..rules.sweep import NEVER, touches
from .batch import among, each
from .broad_phase import index_of, lane_of, world_of
from .workspace import LANES, MAX_CANDIDATES, STRIDE, BallBatch, Workspace

# Sub-units. Truncation moves a sample off the path by under √2, and a capsule's nearest point off its axis by
# as much. That leaves over 1 for float32, whose dozen roundings of lengths below 2^20 are at most 1/16 each.
SLACK = 4

# Contacts with pegs and blocks are played in lanes. Other kinds may move, vanish or throw the ball, and as
# candidates they have this added to their Shape.
NOT_PLAIN = 4
_FORM_FLAGS = np.full(max(Kind) + 1, NOT_PLAIN, np.int8)
_FORM_FLAGS[[kind for kind in Kind if kind.traits.is_peg or kind.traits == Traits()]] = 0


@inlined
def find_first_contacts(space: Workspace, keeping: int) -> None:
    """The lanes `keeping` have no pairs, and keep their candidates."""
    batch = space.batch
    keep_candidates(batch, among(keeping))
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
    ticks = _ticks_clear_of_point(batch, lanes, x, y, _reach(batch, lanes))
    for place in members(_in_time(batch, lanes, ticks, count)):
        _add_candidate(space, wide(batch.circles.pairs[start + place]), batch.near_tick[place])


@compiled
def _test_others(space: Workspace, start: int, count: int) -> None:
    """A mover stands in as the box around all its poses, and is then tried tick by tick.

    For a rolling ball the box has to do, since its candidates must hold for ticks to come.
    """
    batch, near, movers = space.batch, space.batch.near, 0
    for place in members((1 << count) - 1):
        pair = wide(batch.others.pairs[start + place])
        world, index = world_of(space, pair), index_of(pair)
        _copy_shape(near, place, world.bodies[index])
        if is_mover(world.bodies[index]):
            box, movers = world.fixtures[index], movers | 1 << place
            near.x[place], near.y[place] = box.left, box.top
            near.x2[place], near.y2[place] = box.right, box.bottom
            near.radius[place], near.form[place] = 0, Shape.BAR
    lanes = load(batch.others.pairs, start, LANES)
    ticks = _ticks_clear_of_box(batch, lanes, near, _reach(batch, lanes))
    for place in members(_in_time(batch, lanes, ticks, count)):
        pair, tick = wide(batch.others.pairs[start + place]), batch.near_tick[place]
        if movers >> place & 1 and not batch.rolling >> lane_of(pair) & 1:
            tick = _first_tick_at_mover(space, pair, int(tick))
        _add_candidate(space, pair, tick)


@inlined
def _copy_shape(shapes: Record, place: int, body: Record) -> None:
    shapes.x[place], shapes.y[place], shapes.x2[place], shapes.y2[place] = body.x, body.y, body.x2, body.y2
    shapes.radius[place], shapes.form[place] = body.radius, body.form


@inlined
def _reach(batch: BallBatch, lanes: Vector) -> Vector:
    return single(each(batch.near.radius)) + pick(each(batch.radius) + each(batch.margin), lanes) + SLACK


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
def _ticks_clear_of_box(batch: BallBatch, lanes: Vector, shapes: Record, reach: Vector) -> Vector:
    """The same for bars and capsules, which in their own axes are boxes, a capsule's of no height.

    Each step counts as the box around it in those axes. That is exact along a flat side, where balls roll.
    A capsule's axes are left as long as it is, which scales all lengths alike.
    """
    x, y = single(each(shapes.x)), single(each(shapes.y))
    is_capsule = each(shapes.form) == Shape.CAPSULE.value
    span_x, span_y = single(each(shapes.x2)) - x, single(each(shapes.y2)) - y
    axes = x, y, where(is_capsule, span_x, 1), where(is_capsule, span_y, 0)
    scale = axes[2] * axes[2] + axes[3] * axes[3]
    length, height = where(is_capsule, scale, span_x), where(is_capsule, 0, span_y)
    start, limit = _in_axes(point_at(batch, 0, lanes), axes), reach * reach * scale
    clear, ticks = reach > 0, reach * 0
    for tick in range(1, STRIDE + 1):
        end = _in_axes(point_at(batch, tick, lanes), axes)
        along, across = _gap(start[0], end[0], length), _gap(start[1], end[1], height)
        clear &= along * along + across * across >= limit
        ticks, start = where(clear, ticks + 1, ticks), end
    return ticks


@inlined
def _in_axes(point: tuple[Vector, Vector], axes: tuple[Vector, ...]) -> tuple[Vector, Vector]:
    """`axes` are an origin and the first axis."""
    dx, dy = point[0] - axes[0], point[1] - axes[1]
    return dx * axes[2] + dy * axes[3], dy * axes[2] - dx * axes[3]


@inlined
def _gap(start: Vector, end: Vector, size: Vector) -> Vector:
    """Between a step and the range `0..size`, with either sign."""
    return most(least(start, end) - size, least(most(start, end), 0))


@compiled
def _first_tick_at_mover(space: Workspace, pair: int, soonest: int) -> np.float32:
    batch, lane, world, index = space.batch, lane_of(pair), world_of(space, pair), index_of(pair)
    clock, radius = batch.born[lane] + int(batch.age[lane]) + 1, int(batch.radius[lane])
    x, y = int(batch.x[lane]), int(batch.y[lane])
    for tick in range(int(batch.quiet[lane]) + 1):
        vx, vy = int(batch.path[tick + 1].x[lane]) - x, int(batch.path[tick + 1].y[lane]) - y
        if tick >= soonest and touches(world, index, clock + tick, radius, (x, y, vx, vy), NEVER - 1):
            return np.float32(tick)
        x, y = x + vx, y + vy
    return np.float32(STRIDE)
