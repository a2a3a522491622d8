"""Where a body is at a given time, and its point nearest to a ball."""

from ..compiler import compiled, inlined
from ..compiler.scalars import div, wide
from .arithmetic import clamp, mul
from .constants import ONE
from .kinds import TRAITS, follow_path
from .movers import cycle_tick
from .state import Body, Points, Shape, World


@inlined
def is_mover(body: Body) -> bool:
    return TRAITS[body.kind].moves


@inlined
def pose(world: World, index: int, clock: int) -> Points:
    body = world.bodies[index]
    return _mover_pose(world, index, clock) if is_mover(body) else resting_pose(body)


@inlined
def resting_pose(body: Body) -> Points:
    return wide(body.x), wide(body.y), wide(body.x2), wide(body.y2)


@compiled
def _mover_pose(world: World, index: int, clock: int) -> Points:
    body, mover = world.bodies[index], world.fixtures[index]
    return follow_path(wide(body.kind), (resting_pose(body), mover, cycle_tick(mover, clock)))


@inlined
def capsule_fraction(at: Points, x: int, y: int) -> int:
    """How far along a capsule its point nearest to (x, y) lies, of ONE."""
    axis_x, axis_y = at[2] - at[0], at[3] - at[1]
    reach = (x - at[0]) * axis_x + (y - at[1]) * axis_y
    return min(div(max(reach, 0) * ONE, max(1, axis_x * axis_x + axis_y * axis_y)), ONE)


@inlined
def offset_from(shape: int, at: Points, x: int, y: int) -> tuple[int, int]:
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
