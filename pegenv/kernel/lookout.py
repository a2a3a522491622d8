"""Which of a stride's ticks come within reach of a body. These tests may cry wolf, but never miss."""

import numpy as np

from .arithmetic import lowest_bit, wide
from .boxes import bodies_meeting, page_count, round_bodies
from .course import Course
from .events import NO_BODY
from .jit import compiled, inlined
from .lanes import Lanes, bits, least, load, most, store, where
from .layout import MAX_BODIES, PAGE, STRIDE, TRAIL_START, Ball, Flight, World
from .shapes import Pose, extent, resting_pose
from .sweep import ANY_BODY

_SLACK = 3  # Sub-units. A sample lies under 1.5 off the true line, and float32 adds under 0.5.
_NO_SUSPECTS = np.zeros(STRIDE, np.float32)


@inlined
def near_round_bodies(
    world: World,
    flight: Flight,
    ball: Ball,
    course: Course,
    cells: Pose,
    x: Lanes,
    y: Lanes,
    vx: Lanes,
    vy: Lanes,
) -> int:
    """A bit for each tick whose sweep, which ends at (x, y), passes within reach of a round body."""
    inverse = 1 / most(vx * vx + vy * vy, 1)
    back_x, back_y = vx * inverse, vy * inverse
    suspects = load(_NO_SUSPECTS, 0, STRIDE)
    for page in range(page_count(world.rules)):
        nearby = bodies_meeting(world, page, cells) & round_bodies(world, page)
        while nearby:
            index = (page * PAGE + lowest_bit(nearby)) % MAX_BODIES
            nearby &= nearby - 1
            body = world.bodies[index]
            dx, dy, reach = x - body.x, y - body.y, ball.radius + body.radius + _SLACK
            # The sweep's start is left out, so that a ball can coast away from the peg that it just hit.
            back = least(most(dx * back_x + dy * back_y, 0), course.sampled)
            dx, dy = dx - back * vx, dy - back * vy
            suspects = where(dx * dx + dy * dy < reach * reach, suspects + (MAX_BODIES + index), suspects)
    store(flight.suspects, 0, suspects)
    return bits(suspects > 0)


@inlined
def suspect_at(flight: Flight, tick: int) -> int:
    """The one round body that a tick comes near. Each adds MAX_BODIES and its index to the tick's lane."""
    total = int(flight.suspects[tick])
    return ANY_BODY if total >= 2 * MAX_BODIES else max(NO_BODY, total - MAX_BODIES)


@compiled
def near_other_bodies(world: World, flight: Flight, ball: Ball, cells: Pose) -> int:
    """The same for bars, capsules, movers and pickups, each taken as the box around all that it covers."""
    now, near = TRAIL_START + ball.age + 1, 0
    for page in range(page_count(world.rules)):
        nearby = bodies_meeting(world, page, cells) & ~round_bodies(world, page)
        while nearby:
            left, top, right, bottom = _all_it_covers(world, page * PAGE + lowest_bit(nearby), ball.radius)
            nearby &= nearby - 1
            x, from_x = load(flight.trail_x, now, STRIDE), load(flight.trail_x, now - 1, STRIDE)
            y, from_y = load(flight.trail_y, now, STRIDE), load(flight.trail_y, now - 1, STRIDE)
            across = (most(x, from_x) >= left) & (least(x, from_x) <= right)
            near |= bits(across & (most(y, from_y) >= top) & (least(y, from_y) <= bottom))
    return near


@inlined
def _all_it_covers(world: World, index: int, margin: int) -> Pose:
    if index < world.rules.fixtures:
        box = world.fixtures[index]
        return box.left - margin, box.top - margin, box.right + margin, box.bottom + margin
    return extent(resting_pose(world.bodies[index]), margin + wide(world.bodies[index].radius))
