"""Where a body is at a given time, and its point nearest to a ball."""

from typing import TypeAlias

from .arithmetic import along, clamp, div, heading, mul, wide
from .constants import ONE
from .jit import compiled, inlined
from .layout import Body, Kind, Record, Shape, World

Pose: TypeAlias = tuple[int, int, int, int]  # x, y, x2, y2, as in BODY.
DEGREE = 256  # Movers turn in steps this much finer than the sine table.


@inlined
def is_mover(body: Body) -> bool:
    return Kind.COG <= body.kind <= Kind.CART


@inlined
def pose(world: World, index: int, clock: int) -> Pose:
    body = world.bodies[index]
    if is_mover(body):
        return _mover_pose(body, world.fixtures[index], clock)
    return resting_pose(body)


@inlined
def resting_pose(body: Body) -> Pose:
    return wide(body.x), wide(body.y), wide(body.x2), wide(body.y2)


@inlined
def cycle_tick(mover: Record, clock: int) -> int:
    return (clock + wide(mover.phase)) % wide(mover.period)


@compiled
def _mover_pose(body: Body, mover: Record, clock: int) -> Pose:
    x, y, x2, y2 = resting_pose(body)
    tick, period = cycle_tick(mover, clock), wide(mover.period)
    wave = div(2 * min(tick, period - tick) * ONE, period)
    if body.kind == Kind.DRAWBRIDGE:
        arm_x, arm_y = turned(x2 - x, y2 - y, mul(DEGREE * wide(mover.turn), wave))
        return x, y, x + arm_x, y + arm_y
    if body.kind == Kind.COG:
        dx, dy = turned(wide(mover.orbit), 0, div(DEGREE * wide(mover.turn) * tick, period))
    else:
        dx, dy = mul(mover.dx, wave), mul(mover.dy, wave)
    return x + dx, y + dy, x2 + dx, y2 + dy


@compiled
def turned(x: int, y: int, angle: int) -> tuple[int, int]:
    """The vector (x, y), turned clockwise by an angle in 1/256 degrees."""
    degrees, rest = abs(angle) // DEGREE, abs(angle) % DEGREE
    cos, sin = heading(degrees)
    next_cos, next_sin = heading(degrees + 1)
    cos += div((next_cos - cos) * rest, DEGREE)
    sin += div((next_sin - sin) * rest, DEGREE)
    if angle < 0:
        sin = -sin
    return along(x, y, cos, -sin), along(x, y, sin, cos)


@inlined
def capsule_fraction(at: Pose, x: int, y: int) -> int:
    """How far along a capsule its point nearest to (x, y) lies, of ONE."""
    axis_x, axis_y = at[2] - at[0], at[3] - at[1]
    reach = (x - at[0]) * axis_x + (y - at[1]) * axis_y
    return clamp(div(reach * ONE, max(1, axis_x * axis_x + axis_y * axis_y)), 0, ONE)


@inlined
def offset_from(shape: int, at: Pose, x: int, y: int) -> tuple[int, int]:
    """From a shape's nearest point to (x, y)."""
    if shape == Shape.CAPSULE:
        fraction = capsule_fraction(at, x, y)
        return x - at[0] - mul(at[2] - at[0], fraction), y - at[1] - mul(at[3] - at[1], fraction)
    return x - clamp(x, at[0], at[2]), y - clamp(y, at[1], at[3])  # A circle's centre is a bar of no size.


@compiled
def surface_velocity(world: World, index: int, x: int, y: int) -> tuple[int, int]:
    """How far a mover's point nearest to (x, y) has come in this tick."""
    now, before = pose(world, index, world.progress.clock), pose(world, index, world.progress.clock - 1)
    vx, vy = now[0] - before[0], now[1] - before[1]
    fraction = capsule_fraction(now, x, y) if world.bodies[index].form == Shape.CAPSULE else 0
    return vx + mul(now[2] - before[2] - vx, fraction), vy + mul(now[3] - before[3] - vy, fraction)


@inlined
def extent(at: Pose, radius: int) -> Pose:
    """The left, top, right and bottom of a shape."""
    x, y, x2, y2 = at
    return min(x, x2) - radius, min(y, y2) - radius, max(x, x2) + radius, max(y, y2) + radius
