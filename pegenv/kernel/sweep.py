"""Step c: move a ball along its velocity, as far as the first sample that touches something."""

from typing import TypeAlias

import numpy as np

from .arithmetic import divide, isqrt, wide
from .bitsets import lowest_bit, members
from .boxes import bodies_meeting, coarse, page_count, remove_body
from .constants import SAMPLE_SPACING
from .contact import contact
from .events import NO_BODY, note
from .jit import compiled, inlined
from .lanes import bits, load, truncated
from .layout import PAGE, Ball, Body, Event, Flight, Kind, Shape, World
from .shapes import extent, offset_from, pose

ANY_BODY = -2

_WIDTH = 16
_SAMPLE_NUMBERS = np.arange(1, _WIDTH + 1, dtype=np.float32)
_EXACT_REACH = 4096  # Squares up to this one's are exact in float32.
_NEVER = 1000  # Later than any sample.
_ROUNDING = 32  # Sub-units: more than truncation can add to a gap, even on the longest capsule.

# A body, the sample that touches it (beyond the last if none does), and the number of samples.
Touch: TypeAlias = tuple[int, int, int]
Step: TypeAlias = tuple[int, int, int, int]  # Where a tick's sweep starts, and its velocity.


@inlined
def sweep(world: World, flight: Flight, ball: Ball, suspect: int) -> Touch:
    """`suspect` is the one body (no pickup) that the ball can touch in this tick, NO_BODY, or ANY_BODY."""
    touched, stop = suspect, _NEVER
    samples = sample_count(ball.vx, ball.vy)
    if suspect == ANY_BODY:
        touched, stop = _first_of_all(world, flight, ball, samples)
    elif suspect != NO_BODY:
        stop = _first_touch(world, suspect, ball, samples)
    return touched, stop, samples


@inlined
def go_to(world: World, flight: Flight, ball: Ball, touch: Touch) -> None:
    touched, stop, samples = touch
    if stop > samples:
        ball.x += ball.vx
        ball.y += ball.vy
    else:
        ball.x, ball.y = _sample_at(_step_of(ball), stop, samples)
        contact(world, flight, ball, touched, stop, samples)


@inlined
def sample_count(vx: int, vy: int) -> int:
    return max(1, (isqrt(vx * vx + vy * vy) + SAMPLE_SPACING - 1) // SAMPLE_SPACING)


@compiled
def _first_of_all(world: World, flight: Flight, ball: Ball, samples: int) -> tuple[int, int]:
    """The body that stops the ball and the sample at which it does. Pickups on the way are collected."""
    cells = coarse(world.rules, extent((ball.x, ball.y, ball.x + ball.vx, ball.y + ball.vy), ball.radius))
    touched, stop, passes_pickup = NO_BODY, _NEVER, False
    for page in range(page_count(world.rules)):
        for slot in members(bodies_meeting(world, page, cells)):
            index = page * PAGE + slot
            sample = _first_touch(world, index, ball, samples)
            if sample > min(stop, samples):
                continue
            if world.bodies[index].kind == Kind.PICKUP:
                passes_pickup = True
            elif sample < stop or _is_deeper(
                world, index, touched, _sample_at(_step_of(ball), stop, samples)
            ):
                touched, stop = index, sample
    if passes_pickup:
        _collect_pickups(world, flight, ball, min(stop, samples), samples)
    return touched, stop


@inlined
def _step_of(ball: Ball) -> Step:
    return ball.x, ball.y, ball.vx, ball.vy


@inlined
def _sample_at(step: Step, sample: int, samples: int) -> tuple[int, int]:
    x, y, vx, vy = step
    return x + divide(vx * sample, samples), y + divide(vy * sample, samples)


@compiled
def _is_deeper(world: World, index: int, other: int, point: tuple[int, int]) -> bool:
    return _depth_in(world, index, point) > _depth_in(world, other, point)


@compiled
def _depth_in(world: World, index: int, point: tuple[int, int]) -> int:
    body = world.bodies[index]
    dx, dy = offset_from(wide(body.form), pose(world, index, world.progress.clock), point[0], point[1])
    return wide(body.radius) - isqrt(dx * dx + dy * dy)


@inlined
def _first_touch(world: World, index: int, ball: Ball, samples: int) -> int:
    """The first sample of this tick that touches a body, or a number beyond `samples`."""
    body = world.bodies[index]
    reach = ball.radius + body.radius
    if body.form != Shape.CIRCLE or body.kind == Kind.COG or samples > _WIDTH or reach > _EXACT_REACH:
        return walk_samples(world, index, world.progress.clock, ball.radius, _step_of(ball), samples)
    return _first_sample_in_circle(body, reach, ball, samples)


@inlined
def _first_sample_in_circle(body: Body, reach: int, ball: Ball, samples: int) -> int:
    """`walk_samples` for all samples at once. These floats are whole numbers, so it is exact."""
    numbers = load(_SAMPLE_NUMBERS, 0, _WIDTH)
    dx = truncated(numbers * ball.vx / samples) + (ball.x - body.x)
    dy = truncated(numbers * ball.vy / samples) + (ball.y - body.y)
    return 1 + lowest_bit(bits(dx * dx + dy * dy < reach * reach) | 1 << _WIDTH)


@compiled
def walk_samples(world: World, index: int, clock: int, radius: int, step: Step, samples: int) -> int:
    """`_first_touch` for any body, at any time, and for a ball of any radius."""
    body, at = world.bodies[index], pose(world, index, clock)
    sample = 1
    while sample <= samples:
        x, y = _sample_at(step, sample, samples)
        dx, dy = offset_from(wide(body.form), at, x, y)
        gap = isqrt(dx * dx + dy * dy) - radius - body.radius
        if gap < 0:
            return sample
        sample += 1 + max(0, gap - _ROUNDING) // (SAMPLE_SPACING + 1)  # No sooner can the gap close.
    return _NEVER


@compiled
def _collect_pickups(world: World, flight: Flight, ball: Ball, last: int, samples: int) -> None:
    for index in range(world.rules.fixtures):
        waiting = world.bodies[index].kind == Kind.PICKUP and not world.wear[index].gone
        if waiting and _first_touch(world, index, ball, samples) <= last:
            remove_body(world, index)
            world.progress.pickups_left -= 1
            flight.turns[ball.player].pickups += 1
            note(flight, Event.COLLECT, ball, index, 0)
