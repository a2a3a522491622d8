"""Where a body is at a given time, and its point nearest to a ball."""

from ..compiler import compiled, inlined
from ..compiler.scalars import div, wide
from ..state.world import Ball, Body, Points, Shape, World
from .arithmetic import along, clamp, isqrt, mul, turned
from .constants import ONE, SEAM_DEPTH
from .movers import cycle_tick, is_mover, motion_of, placed, placement_at, tick_before

FINE = 64  # A tilted bar's length is found in so many parts of a sub-unit, which keeps its axis a unit long.
# How far rounding can put a tilted bar's surface from the true one: under 5 sub-units from its axis's
# direction at the end of the longest, 2 from that axis's length, and under 2 from each of three truncations.
TILT_ERROR = 16


@inlined
def pose(world: World, index: int, clock: int) -> Points:
    if is_mover(world, index):
        return _mover_pose(world, index, cycle_tick(motion_of(world, index), clock))
    return resting_pose(world.bodies[index])


@inlined
def resting_pose(body: Body) -> Points:
    return wide(body.x), wide(body.y), wide(body.x2), wide(body.y2)


@compiled
def _mover_pose(world: World, index: int, tick: int) -> Points:
    motion = motion_of(world, index)
    return placed(resting_pose(world.bodies[index]), motion, placement_at(motion, tick))


@inlined
def rounding(body: Body) -> int:
    """How far a body reaches beyond its nearest point."""
    return 0 if body.form == Shape.TILTED_BAR else wide(body.radius)


@inlined
def outer_radius(body: Body) -> int:
    """How far at most it reaches beyond the box around its two points, or can take a contact."""
    return wide(body.radius) + (TILT_ERROR + SEAM_DEPTH) * wide(body.form != Shape.CIRCLE)


@inlined
def capsule_fraction(at: Points, x: int, y: int) -> int:
    """How far along a capsule its point nearest to (x, y) lies, of ONE."""
    axis_x, axis_y = at[2] - at[0], at[3] - at[1]
    reach = (x - at[0]) * axis_x + (y - at[1]) * axis_y
    return min(div(max(reach, 0) * ONE, max(1, axis_x * axis_x + axis_y * axis_y)), ONE)


@inlined
def offset_from(body: Body, at: Points, x: int, y: int) -> tuple[int, int]:
    """From the nearest point of a body in some pose to (x, y)."""
    if body.form == Shape.CAPSULE:
        fraction = capsule_fraction(at, x, y)
        return x - at[0] - mul(at[2] - at[0], fraction), y - at[1] - mul(at[3] - at[1], fraction)
    if body.form == Shape.TILTED_BAR:
        return _offset_from_tilted(at, wide(body.radius), x, y)
    return x - clamp(x, at[0], at[2]), y - clamp(y, at[1], at[3])  # A circle's centre is a bar of no size.


@compiled
def _offset_from_tilted(at: Points, half_thickness: int, x: int, y: int) -> tuple[int, int]:
    """Measured from the bar's centre, so that it does not matter which end is the first."""
    axis_x, axis_y = at[2] - at[0], at[3] - at[1]
    length = max(1, isqrt((axis_x * axis_x + axis_y * axis_y) * FINE * FINE))
    cos, sin = div(axis_x * FINE * ONE, length), div(axis_y * FINE * ONE, length)
    twice_x, twice_y = 2 * x - at[0] - at[2], 2 * y - at[1] - at[3]
    lengthwise, across = div(along(twice_x, twice_y, cos, sin), 2), div(along(twice_x, twice_y, -sin, cos), 2)
    half_length = div(length, 2 * FINE)
    lengthwise -= clamp(lengthwise, -half_length, half_length)
    return turned(lengthwise, across - clamp(across, -half_thickness, half_thickness), cos, sin)


@compiled
def gap_to(world: World, index: int, ball: Ball) -> tuple[int, int, int]:
    """The room between a body and a ball where they stand, and the offset from the body's nearest point."""
    body = world.bodies[index]
    dx, dy = offset_from(body, pose(world, index, world.progress.clock), ball.x, ball.y)
    return isqrt(dx * dx + dy * dy) - ball.radius - rounding(body), dx, dy


@compiled
def surface_velocity(world: World, index: int, x: int, y: int) -> tuple[int, int]:
    """How far a mover's point nearest to (x, y) has come in this tick."""
    body, motion = world.bodies[index], motion_of(world, index)
    tick = cycle_tick(motion, world.progress.clock)
    now, before = _mover_pose(world, index, tick), _mover_pose(world, index, tick_before(motion, tick))
    vx, vy = now[0] - before[0], now[1] - before[1]
    more_x, more_y = now[2] - before[2] - vx, now[3] - before[3] - vy  # At the second point.
    if body.form != Shape.TILTED_BAR:
        fraction = capsule_fraction(now, x, y) if body.form == Shape.CAPSULE else 0
        return vx + mul(more_x, fraction), vy + mul(more_y, fraction)
    dx, dy = offset_from(body, now, x, y)
    twice_x, twice_y = 2 * (x - dx) - now[0] - now[2], 2 * (y - dy) - now[1] - now[3]
    axis_x, axis_y = now[2] - now[0], now[3] - now[1]
    scale = 2 * max(1, axis_x * axis_x + axis_y * axis_y)
    lengthwise = div((twice_x * axis_x + twice_y * axis_y) * ONE, scale)
    turn_x, turn_y = turned(
        more_x, more_y, lengthwise, div((twice_y * axis_x - twice_x * axis_y) * ONE, scale)
    )
    return div(2 * vx + more_x, 2) + turn_x, div(2 * vy + more_y, 2) + turn_y
