"""Plotting a lone ball's next ticks as if nothing were in its way, one tick in each lane.

All positions and velocities are whole numbers below 2^24, which float32 holds exactly.
"""

import numpy as np

from .bitsets import lowest_bit
from .boxes import bodies_meeting, coarse, page_count, round_bodies
from .constants import BLOW_UP_AFTER, DRAG_AGE, MAX_AGE, SAMPLE_SPACING
from .events import NO_BODY
from .jit import inlined
from .lanes import bits, load, store
from .layout import STRIDE, TRAIL_START, Ball, Flight, Rules, Side, World
from .motion import next_velocity
from .shapes import Pose, extent

_TICKS = np.arange(1, STRIDE + 1, dtype=np.float32)
_FALL = _TICKS * (_TICKS + 1) / 2
_SHORT_STRIDE = 16  # Ticks plotted one by one are wasted if the ball hits something first.


@inlined
def set_course(world: World, flight: Flight) -> None:
    """Works out what stays the same through a new ball's flight."""
    rules, ball = world.rules, flight.balls[0]
    left = 1 if rules.drain == Side.WEST else ball.radius
    top = 1 if rules.drain == Side.NORTH else ball.radius
    right = rules.width - (1 if rules.drain == Side.EAST else ball.radius)
    bottom = rules.height - (1 if rules.drain == Side.SOUTH else ball.radius)
    course = flight.course
    course.middle_x, course.middle_y = (left + right) / 2, (top + bottom) / 2
    course.room_x, course.room_y = (right - left) / 2, (bottom - top) / 2
    course.gravity_x, course.gravity_y = rules.gravity_x, rules.gravity_y
    course.top_speed_squared = rules.max_speed * rules.max_speed
    course.sampled = 1 - SAMPLE_SPACING / (rules.max_speed + SAMPLE_SPACING)
    course.settled = 0
    leave_trail(flight, ball)


@inlined
def leave_trail(flight: Flight, ball: Ball) -> None:
    flight.trail_x[TRAIL_START + ball.age], flight.trail_y[TRAIL_START + ball.age] = ball.x, ball.y


@inlined
def trail_at(flight: Flight, age: int) -> tuple[int, int]:
    return int(flight.trail_x[TRAIL_START + age]), int(flight.trail_y[TRAIL_START + age])


@inlined
def plot(world: World, flight: Flight) -> None:
    """Puts the next ticks' positions on the trail, and notes their velocities and the bodies around them."""
    rules, ball = world.rules, flight.balls[0]
    flight.plot_vx[0], flight.plot_vy[0] = ball.vx, ball.vy
    vx, vy = ball.vx + rules.gravity_x, ball.vy + rules.gravity_y
    if ball.age >= DRAG_AGE or vx * vx + vy * vy > rules.max_speed * rules.max_speed:
        plotted, box = _plot_tick_by_tick(rules, flight, ball)
    else:
        plotted, box = _plot_parabola(flight, ball), _box_around_parabola(rules, ball)
    if ball.perch != NO_BODY:  # The tick in which it could be blown up is left to the general one.
        plotted = min(plotted, BLOW_UP_AFTER - 1 - ball.rested)
    flight.course.plotted = plotted
    cells = coarse(rules, box)
    for page in range(page_count(rules)):
        nearby, are_round = bodies_meeting(world, page, cells), round_bodies(world, page)
        flight.round_nearby[page], flight.others_nearby[page] = nearby & are_round, nearby & ~are_round


@inlined
def _plot_parabola(flight: Flight, ball: Ball) -> int:
    """Until drag or the speed limit sets in, k ticks on the ball is at p + k v + k (k + 1) / 2 g."""
    course, ticks, fall = flight.course, load(_TICKS, 0, STRIDE), load(_FALL, 0, STRIDE)
    vx, vy = ticks * course.gravity_x + ball.vx, ticks * course.gravity_y + ball.vy
    store(flight.plot_vx, 1, vx)
    store(flight.plot_vy, 1, vy)
    store(flight.trail_x, TRAIL_START + ball.age + 1, ticks * ball.vx + (fall * course.gravity_x + ball.x))
    store(flight.trail_y, TRAIL_START + ball.age + 1, ticks * ball.vy + (fall * course.gravity_y + ball.y))
    too_fast = bits(vx * vx + vy * vy > course.top_speed_squared)
    return min(lowest_bit(too_fast | 1 << STRIDE), DRAG_AGE - ball.age)


@inlined
def _box_around_parabola(rules: Rules, ball: Ball) -> Pose:
    """The arc bulges from its chord, against gravity."""
    end_x = ball.x + STRIDE * ball.vx + STRIDE * (STRIDE + 1) // 2 * rules.gravity_x
    end_y = ball.y + STRIDE * ball.vy + STRIDE * (STRIDE + 1) // 2 * rules.gravity_y
    left, top, right, bottom = extent((ball.x, ball.y, end_x, end_y), ball.radius)
    bulge_x, bulge_y = -rules.gravity_x * (STRIDE * STRIDE // 8), -rules.gravity_y * (STRIDE * STRIDE // 8)
    return left + min(bulge_x, 0), top + min(bulge_y, 0), right + max(bulge_x, 0), bottom + max(bulge_y, 0)


@inlined
def _plot_tick_by_tick(rules: Rules, flight: Flight, ball: Ball) -> tuple[int, Pose]:
    x, y, vx, vy, age = ball.x, ball.y, ball.vx, ball.vy, ball.age
    left, top, right, bottom = x, y, x, y
    plotted, most = 0, min(_SHORT_STRIDE, MAX_AGE - 1 - age)
    while plotted < most and min(x, y, rules.width - x, rules.height - y) > 0:
        plotted += 1
        vx, vy = next_velocity(rules, vx, vy, age + plotted)
        x, y = x + vx, y + vy
        flight.trail_x[TRAIL_START + age + plotted], flight.trail_y[TRAIL_START + age + plotted] = x, y
        flight.plot_vx[plotted], flight.plot_vy[plotted] = vx, vy
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    return plotted, extent((left, top, right, bottom), ball.radius)
