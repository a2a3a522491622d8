"""Step c: move a ball along its velocity, as far as the first sample that touches something."""

import numpy as np

from .arithmetic import div, isqrt, lowest_bit, wide
from .boxes import bodies_meeting, coarse, page_count, remove_body
from .constants import SAMPLE_SPACING
from .contact import contact
from .events import NO_BODY, note
from .jit import compiled, inlined
from .lanes import bits, load, truncated
from .layout import PAGE, Ball, Body, Event, Flight, Kind, Shape, World
from .shapes import extent, offset_from, pose

_WIDTH = 16
_SAMPLE_NUMBERS = np.arange(1, _WIDTH + 1, dtype=np.float32)
_EXACT_REACH = 4096  # Squares up to this one's are exact in float32.
_NEVER = 1000  # Later than any sample.


@inlined
def sweep(world: World, flight: Flight, ball: Ball) -> None:
    cells = coarse(world.rules, extent((ball.x, ball.y, ball.x + ball.vx, ball.y + ball.vy), ball.radius))
    touched, stop, deepest, passes_pickup = NO_BODY, _NEVER, 0, False
    for page in range(page_count(world.rules)):
        nearby = bodies_meeting(world, page, cells)
        while nearby:
            index = page * PAGE + lowest_bit(nearby)
            nearby &= nearby - 1
            sample, depth = first_touch(world, index, ball)
            if sample == _NEVER:
                continue
            if world.bodies[index].kind == Kind.PICKUP:
                passes_pickup = True
            elif sample < stop or (sample == stop and depth > deepest):
                touched, stop, deepest = index, sample, depth
    if passes_pickup:
        _collect_pickups(world, flight, ball, stop)
    if touched == NO_BODY:
        ball.x += ball.vx
        ball.y += ball.vy
    else:
        samples = _sample_count(ball)
        ball.x, ball.y = _sample_at(ball, stop, samples)
        contact(world, flight, ball, touched, stop, samples)


@inlined
def _sample_count(ball: Ball) -> int:
    return max(1, div(isqrt(ball.vx * ball.vx + ball.vy * ball.vy) + SAMPLE_SPACING - 1, SAMPLE_SPACING))


@inlined
def _sample_at(ball: Ball, sample: int, samples: int) -> tuple[int, int]:
    return ball.x + div(ball.vx * sample, samples), ball.y + div(ball.vy * sample, samples)


@inlined
def first_touch(world: World, index: int, ball: Ball) -> tuple[int, int]:
    """The first sample of this tick that touches a body, and how deep it lies."""
    body, samples = world.bodies[index], _sample_count(ball)
    reach = ball.radius + body.radius
    if body.shape != Shape.CIRCLE or body.kind == Kind.COG or samples > _WIDTH or reach > _EXACT_REACH:
        return _walk_samples(world, index, ball, samples)
    sample = _first_sample_in_circle(body, reach, ball, samples)
    if sample > samples:
        return _NEVER, 0
    x, y = _sample_at(ball, sample, samples)
    return sample, reach - isqrt((x - body.x) * (x - body.x) + (y - body.y) * (y - body.y))


@inlined
def _first_sample_in_circle(body: Body, reach: int, ball: Ball, samples: int) -> int:
    """`_walk_samples` for all samples at once. These floats are whole numbers, so it is exact."""
    numbers = load(_SAMPLE_NUMBERS, 0, _WIDTH)
    dx = truncated(numbers * ball.vx / samples) + (ball.x - body.x)
    dy = truncated(numbers * ball.vy / samples) + (ball.y - body.y)
    return 1 + lowest_bit(bits(dx * dx + dy * dy < reach * reach) | 1 << _WIDTH)


@compiled
def _walk_samples(world: World, index: int, ball: Ball, samples: int) -> tuple[int, int]:
    body, at = world.bodies[index], pose(world, index, world.progress.clock)
    reach = ball.radius + body.radius
    for sample in range(1, samples + 1):
        x, y = _sample_at(ball, sample, samples)
        dx, dy = offset_from(wide(body.shape), at, x, y)
        if dx * dx + dy * dy < reach * reach:
            return sample, reach - isqrt(dx * dx + dy * dy)
    return _NEVER, 0


@compiled
def _collect_pickups(world: World, flight: Flight, ball: Ball, stop: int) -> None:
    for index in range(world.rules.fixtures):
        if world.bodies[index].kind == Kind.PICKUP and not world.wear[index].gone:
            sample, _ = _walk_samples(world, index, ball, _sample_count(ball))
            if sample != _NEVER and sample <= stop:
                remove_body(world, index)
                world.progress.pickups_left -= 1
                flight.turns[ball.player].pickups += 1
                note(flight, Event.COLLECT, ball, index, 0)
