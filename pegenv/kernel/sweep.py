"""Step c: move a ball along its velocity, as far as the first sample that touches something."""

from typing import TypeAlias

import numpy as np

from .arithmetic import divide, isqrt, wide
from .bitsets import members
from .boxes import bodies_meeting, coarse, pages, remove_body
from .constants import SAMPLE_SPACING
from .contact import contact
from .events import NO_BODY, note
from .jit import compiled, inlined
from .lanes import bits, least, load, most
from .layout import PAGE, Ball, Body, Event, Flight, Kind, Shape, World
from .shapes import Pose, extent, offset_from, pose

ANY_BODY = -2
SLACK = 4  # Sub-units. Truncation moves a sample and a capsule's nearest point under 1.5 each, float32 less.

_MOST_SAMPLES = 32  # The highest speed limit that a board may have, 40 px, takes 27.
_SAMPLE_NUMBERS = np.arange(1, _MOST_SAMPLES + 1, dtype=np.float32)
NEVER = 1000  # Later than any sample.

Step: TypeAlias = tuple[int, int, int, int]  # Where a tick's sweep starts, and its velocity.


@inlined
def sweep(world: World, flight: Flight, ball: Ball, suspect: int) -> None:
    """`suspect` is the one body (no pickup) that the ball can touch in this tick, NO_BODY, or ANY_BODY."""
    if suspect != NO_BODY:
        samples = sample_count(ball.vx, ball.vy)
        if suspect == ANY_BODY:
            touched, stop = _first_of_all(world, flight, ball, samples)
        else:
            touched, stop = suspect, _first_touch(world, suspect, ball, samples)
        if stop <= samples:
            ball.x, ball.y = _sample_at(ball, stop, samples)
            contact(world, flight, ball, touched, stop, samples)
            return
    ball.x, ball.y = ball.x + ball.vx, ball.y + ball.vy


@inlined
def sample_count(vx: int, vy: int) -> int:
    return max(1, (isqrt(vx * vx + vy * vy) + SAMPLE_SPACING - 1) // SAMPLE_SPACING)


@inlined
def _first_of_all(world: World, flight: Flight, ball: Ball, samples: int) -> tuple[int, int]:
    """The body that stops the ball and the sample at which it does. Pickups on the way are collected."""
    cells = coarse(world.rules, extent((ball.x, ball.y, ball.x + ball.vx, ball.y + ball.vy), ball.radius))
    touched, stop, passes_pickup = NO_BODY, NEVER, False
    for page in members(pages(world.rules)):
        for slot in members(bodies_meeting(world, page, cells)):
            index = page * PAGE + slot
            sample = _first_touch(world, index, ball, samples)
            if sample > min(stop, samples):
                continue
            if world.bodies[index].kind == Kind.PICKUP:
                passes_pickup = True
            elif sample < stop or _is_deeper(world, index, touched, _sample_at(ball, stop, samples)):
                touched, stop = index, sample
    if passes_pickup:
        _collect_pickups(world, flight, ball, min(stop, samples), samples)
    return touched, stop


@inlined
def _sample_at(ball: Ball, sample: int, samples: int) -> tuple[int, int]:
    return ball.x + divide(ball.vx * sample, samples), ball.y + divide(ball.vy * sample, samples)


@compiled
def _is_deeper(world: World, index: int, other: int, point: tuple[int, int]) -> bool:
    return _depth_in(world, index, point) > _depth_in(world, other, point)


@compiled
def _depth_in(world: World, index: int, point: tuple[int, int]) -> int:
    body = world.bodies[index]
    dx, dy = offset_from(wide(body.form), pose(world, index, world.progress.clock), point[0], point[1])
    return wide(body.radius) - isqrt(dx * dx + dy * dy)


@compiled
def _first_touch(world: World, index: int, ball: Ball, samples: int) -> int:
    """The first sample of this tick that touches a body, or a number beyond `samples`."""
    body, at = world.bodies[index], pose(world, index, world.progress.clock)
    reach = ball.radius + body.radius
    for sample in members(samples_near(body, at, reach, (ball.x, ball.y, ball.vx, ball.vy), samples)):
        x, y = _sample_at(ball, sample, samples)
        dx, dy = offset_from(wide(body.form), at, x, y)
        if dx * dx + dy * dy < reach * reach:
            return sample
    return NEVER


@inlined
def samples_near(body: Body, at: Pose, reach: int, step: Step, samples: int) -> int:
    """A bit set that holds every sample within reach of a body, and few others."""
    shares = load(_SAMPLE_NUMBERS, 0, _MOST_SAMPLES) * np.float32(1 / samples)
    x, y = shares * step[2] + (step[0] - at[0]), shares * step[3] + (step[1] - at[1])
    span_x, span_y = at[2] - at[0], at[3] - at[1]
    if body.form == Shape.CAPSULE:
        fraction = (x * span_x + y * span_y) * np.float32(1 / max(1, span_x * span_x + span_y * span_y))
        fraction = least(most(fraction, 0), 1)
        x, y = x - fraction * span_x, y - fraction * span_y
    else:
        x, y = x - least(most(x, 0), span_x), y - least(most(y, 0), span_y)
    return (bits(x * x + y * y < (reach + SLACK) * (reach + SLACK)) & (1 << samples) - 1) << 1


@compiled
def _collect_pickups(world: World, flight: Flight, ball: Ball, last: int, samples: int) -> None:
    for index in range(world.rules.fixtures):
        waiting = world.bodies[index].kind == Kind.PICKUP and not world.wear[index].gone
        if waiting and _first_touch(world, index, ball, samples) <= last:
            remove_body(world, index)
            world.progress.pickups_left -= 1
            flight.turns[ball.player].pickups += 1
            note(flight, Event.COLLECT, ball, index, 0)
