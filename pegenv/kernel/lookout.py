"""In which of the plotted ticks anything could happen. These tests may cry wolf, but never miss."""

import numpy as np

from .arithmetic import wide
from .bitsets import lowest_bit, members
from .boxes import page_count
from .constants import EXPIRE_AFTER, MAX_AGE, NUDGE_AFTER, STILL_RADIUS
from .events import NO_BODY
from .jit import compiled, inlined
from .lanes import Lanes, bits, least, load, most, store, where
from .layout import MAX_BODIES, PAGE, STRIDE, TRAIL_START, Ball, Flight, Kind, World
from .shapes import Pose, extent, resting_pose
from .sweep import ANY_BODY, sample_count, walk_samples

_SLACK = 3  # Sub-units. A sample lies under 1.5 off the true line, and float32 adds under 0.5.
_NO_SUSPECTS = np.zeros(STRIDE, np.float32)
_SEVERAL = (
    2 * MAX_BODIES
)  # Each body that a tick comes near adds MAX_BODIES and its index to the tick's lane.


@inlined
def first_eventful_tick(world: World, flight: Flight, ball: Ball) -> int:
    """Counted from 0. If all that were plotted are quiet, their number."""
    course, now = flight.course, TRAIL_START + ball.age + 1
    x, y = load(flight.trail_x, now, STRIDE), load(flight.trail_y, now, STRIDE)
    off_course = most(abs(x - course.middle_x) - course.room_x, abs(y - course.middle_y) - course.room_y)
    eventful = _ticks_that_may_stall(flight, now, _stall_time(ball), x, y) | 1 << course.plotted
    suspects = _round_suspects(world, flight, ball, x, y)
    store(flight.suspects, 0, suspects)
    first = lowest_bit(eventful | bits(most(off_course, suspects) > 0))
    if world.rules.other_bodies:
        return _add_other_suspects(world, flight, ball, first)
    return first


@inlined
def suspect_at(flight: Flight, tick: int) -> int:
    """The one body that a tick could touch, or NO_BODY, or ANY_BODY."""
    total = int(flight.suspects[tick])
    return ANY_BODY if total >= _SEVERAL else max(NO_BODY, total - MAX_BODIES)


@inlined
def _round_suspects(world: World, flight: Flight, ball: Ball, x: Lanes, y: Lanes) -> Lanes:
    """Holds each round body nearby against the sweeps of all the ticks, which end at (x, y)."""
    vx, vy = load(flight.plot_vx, 1, STRIDE), load(flight.plot_vy, 1, STRIDE)
    inverse = 1 / most(vx * vx + vy * vy, 1)
    back_x, back_y = vx * inverse, vy * inverse
    suspects = load(_NO_SUSPECTS, 0, STRIDE)
    for page in range(page_count(world.rules)):
        for slot in members(flight.round_nearby[page]):
            index = (page * PAGE + slot) % MAX_BODIES
            body = world.bodies[index]
            dx, dy, reach = x - body.x, y - body.y, ball.radius + body.radius + _SLACK
            # The sweep's start is left out, so that a ball can coast away from the peg that it just hit.
            back = least(most(dx * back_x + dy * back_y, 0), flight.course.sampled)
            dx, dy = dx - back * vx, dy - back * vy
            suspects = where(dx * dx + dy * dy < reach * reach, suspects + (MAX_BODIES + index), suspects)
    return suspects


@compiled
def _add_other_suspects(world: World, flight: Flight, ball: Ball, first: int) -> int:
    """Bars, capsules, movers and pickups, up to the `first` eventful tick. Returns the new first one.

    The box around such a body is mostly empty, so each tick that meets it gets the sweep's own test.
    """
    for page in range(page_count(world.rules)):
        for slot in members(flight.others_nearby[page]):
            index = page * PAGE + slot
            ticks = _ticks_in_box(flight, ball, _all_it_covers(world, index, ball.radius))
            for tick in members(ticks & (1 << min(first + 1, flight.course.plotted)) - 1):
                if _touches(world, flight, ball, index, tick):
                    is_pickup = world.bodies[index].kind == Kind.PICKUP
                    flight.suspects[tick] += _SEVERAL if is_pickup else MAX_BODIES + index
                    first = tick
                    break
    return first


@inlined
def _all_it_covers(world: World, index: int, margin: int) -> Pose:
    if index < world.rules.fixtures:
        box = world.fixtures[index]
        return box.left - margin, box.top - margin, box.right + margin, box.bottom + margin
    return extent(resting_pose(world.bodies[index]), margin + wide(world.bodies[index].radius))


@inlined
def _ticks_in_box(flight: Flight, ball: Ball, box: Pose) -> int:
    now = TRAIL_START + ball.age + 1
    x, y = load(flight.trail_x, now, STRIDE), load(flight.trail_y, now, STRIDE)
    from_x, from_y = x - load(flight.plot_vx, 1, STRIDE), y - load(flight.plot_vy, 1, STRIDE)
    across = (most(x, from_x) >= box[0]) & (least(x, from_x) <= box[2])
    return bits(across & (most(y, from_y) >= box[1]) & (least(y, from_y) <= box[3]))


@inlined
def _touches(world: World, flight: Flight, ball: Ball, index: int, tick: int) -> bool:
    start, clock = TRAIL_START + ball.age + tick, world.progress.clock + tick + 1
    vx, vy = int(flight.plot_vx[tick + 1]), int(flight.plot_vy[tick + 1])
    step, samples = (int(flight.trail_x[start]), int(flight.trail_y[start]), vx, vy), sample_count(vx, vy)
    return walk_samples(world, index, clock, ball.radius, step, samples) <= samples


@inlined
def _stall_time(ball: Ball) -> int:
    """The stillness at which something next happens to a ball."""
    return EXPIRE_AFTER if ball.nudged else NUDGE_AFTER


@inlined
def _ticks_that_may_stall(flight: Flight, now: int, wait: int, x: Lanes, y: Lanes) -> int:
    anchor_x, anchor_y = load(flight.trail_x, now - wait, STRIDE), load(flight.trail_y, now - wait, STRIDE)
    still = bits(most(abs(x - anchor_x), abs(y - anchor_y)) < STILL_RADIUS)
    if still:  # Usually it only bounced back to the same place.
        x, y = load(flight.trail_x, now - wait // 2, STRIDE), load(flight.trail_y, now - wait // 2, STRIDE)
        still &= bits(most(abs(x - anchor_x), abs(y - anchor_y)) < STILL_RADIUS)
    return still


@inlined
def may_have_stalled(flight: Flight, ball: Ball) -> bool:
    """`_ticks_that_may_stall` for the tick just played."""
    now, wait = TRAIL_START + ball.age, _stall_time(ball)
    if _near(flight, now - wait, now) and _near(flight, now - wait, now - wait // 2):
        return True
    return ball.age >= MAX_AGE


@inlined
def _near(flight: Flight, a: int, b: int) -> bool:
    x, y = flight.trail_x, flight.trail_y
    return max(abs(x[a] - x[b]), abs(y[a] - y[b])) < STILL_RADIUS
