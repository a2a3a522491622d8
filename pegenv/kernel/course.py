"""Plotting a lone ball's next ticks as if nothing were in its way, one tick in each lane.

All positions and velocities are whole numbers below 2^24, which float32 holds exactly.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from .boxes import coarse
from .constants import DRAG_AGE, MAX_AGE, SAMPLE_SPACING
from .jit import compiled, inlined
from .lanes import Lanes, load, store
from .layout import STRIDE, TRAIL_START, Ball, Flight, Rules, Side
from .motion import next_velocity
from .shapes import Pose, extent

_TICKS = np.arange(1, STRIDE + 1, dtype=np.float32)
_FALL = _TICKS * (_TICKS + 1) / 2
_SHORT_STRIDE = 16  # Ticks plotted one by one are wasted if the ball hits something first.

Plot: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes, int, Pose]


class Course(NamedTuple):
    """What stays the same through a ball's flight."""

    gain_x: Lanes  # What gravity has added to the velocity by each tick.
    gain_y: Lanes
    fall_x: Lanes  # And to the position.
    fall_y: Lanes
    middle_x: np.float32  # The box within which the ball's centre meets no edge.
    middle_y: np.float32
    room_x: np.float32
    room_y: np.float32
    top_speed_squared: np.float32
    sampled: np.float32  # The most of a tick's sweep, back from its end, in which a sample can lie.


@inlined
def course_for(rules: Rules, ball: Ball) -> Course:
    ticks, fall = load(_TICKS, 0, STRIDE), load(_FALL, 0, STRIDE)
    left = 1 if rules.drain == Side.WEST else ball.radius
    top = 1 if rules.drain == Side.NORTH else ball.radius
    right = rules.width - (1 if rules.drain == Side.EAST else ball.radius)
    bottom = rules.height - (1 if rules.drain == Side.SOUTH else ball.radius)
    return Course(
        ticks * rules.gravity_x,
        ticks * rules.gravity_y,
        fall * rules.gravity_x,
        fall * rules.gravity_y,
        np.float32((left + right) / 2),
        np.float32((top + bottom) / 2),
        np.float32((right - left) / 2),
        np.float32((bottom - top) / 2),
        np.float32(rules.max_speed * rules.max_speed),
        np.float32(1 - SAMPLE_SPACING / (rules.max_speed + SAMPLE_SPACING)),
    )


@inlined
def plot(rules: Rules, flight: Flight, ball: Ball, course: Course) -> Plot:
    """Each tick's position and velocity, how many ticks were plotted, and a coarse box around them.

    They are also left in the flight: positions on the trail, and velocities after the present one.
    A tick whose velocity is over the speed limit is wrong, and so are all after it.
    """
    now = TRAIL_START + ball.age + 1
    flight.plot_vx[0], flight.plot_vy[0] = ball.vx, ball.vy
    next_vx, next_vy = ball.vx + rules.gravity_x, ball.vy + rules.gravity_y
    if ball.age >= DRAG_AGE or next_vx * next_vx + next_vy * next_vy > rules.max_speed * rules.max_speed:
        plotted, box = _plot_tick_by_tick(rules, flight, ball)
        x, y = load(flight.trail_x, now, STRIDE), load(flight.trail_y, now, STRIDE)
        vx, vy = load(flight.plot_vx, 1, STRIDE), load(flight.plot_vy, 1, STRIDE)
    else:  # With no drag and no clamp, k ticks on the ball is at p + k v + k (k + 1) / 2 g.
        ticks = load(_TICKS, 0, STRIDE)
        x, y = ticks * ball.vx + (course.fall_x + ball.x), ticks * ball.vy + (course.fall_y + ball.y)
        vx, vy = course.gain_x + ball.vx, course.gain_y + ball.vy
        plotted, box = min(STRIDE, DRAG_AGE - ball.age), _box_around_parabola(rules, ball)
        store(flight.trail_x, now, x)
        store(flight.trail_y, now, y)
        store(flight.plot_vx, 1, vx)
        store(flight.plot_vy, 1, vy)
    return x, y, vx, vy, plotted, coarse(rules, box)


@inlined
def _box_around_parabola(rules: Rules, ball: Ball) -> Pose:
    """The arc bulges from its chord, against gravity."""
    end_x = ball.x + STRIDE * ball.vx + STRIDE * (STRIDE + 1) // 2 * rules.gravity_x
    end_y = ball.y + STRIDE * ball.vy + STRIDE * (STRIDE + 1) // 2 * rules.gravity_y
    left, top, right, bottom = extent((ball.x, ball.y, end_x, end_y), ball.radius)
    bulge_x, bulge_y = -rules.gravity_x * (STRIDE * STRIDE // 8), -rules.gravity_y * (STRIDE * STRIDE // 8)
    return left + min(bulge_x, 0), top + min(bulge_y, 0), right + max(bulge_x, 0), bottom + max(bulge_y, 0)


@compiled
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
