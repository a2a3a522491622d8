"""Step c: move a ball along its velocity, as far as the first sample that touches something."""

from typing import TypeAlias

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import div, members, wide
from ..state.world import NO_BODY, Ball, Shape, Shot, World
from .arithmetic import isqrt
from .broad_phase import extent, is_present, nearby_in
from .constants import SAMPLE_SPACING
from .contact import Overlap, contact
from .kinds import TRAITS, take_effect
from .passing import is_passed, still_passing
from .seams import beside_seam
from .shapes import gap_to, offset_from, pose, rounding

NEVER = 1000  # Later than any sample.
# Truncation moves each of two samples by under √2, each of their nearest points by under 3, or on a tilted
# bar by another 1/3000 of the way between the samples, and each root by under 1.
_TRUNCATION = 13

Step: TypeAlias = tuple[int, int, int, int]  # Where a tick's cast starts, and its velocity.

# `v * i / n` is `v * i * _SHARES[n] / 2^24`. That is too much by under 4000 * 27 / 2^24, and the true
# quotient is whole or at least 1/27 short of it.
_SHARE_ONE = 2**24
_SHARES = np.array([_SHARE_ONE // max(samples, 1) + 1 for samples in range(28)])


@inlined
def cast(world: World, shot: Shot, ball: Ball) -> None:
    x, y = ball.x + ball.vx, ball.y + ball.vy
    nearby = nearby_in(world, ball, extent((ball.x, ball.y, x, y), 0))
    if world.rules.has_conveyors or ball.passing:
        ball.passing = still_passing(world, ball, nearby)
    if nearby:
        _cast_past_bodies(world, shot, ball, nearby)
    else:
        ball.x, ball.y = x, y


@compiled
def _cast_past_bodies(world: World, shot: Shot, ball: Ball, nearby: int) -> None:
    step, samples = (ball.x, ball.y, ball.vx, ball.vy), sample_count(ball.vx, ball.vy)
    touched, stop, deepest, passes_something = NO_BODY, samples, (0, 0, 0), False
    for place in members(nearby):
        for index in range(ball.nearby[place].first, ball.nearby[place].last + 1):
            if not is_present(world, index) or is_passed(world, ball, index):
                continue
            sample, overlap = _first_touch(world, index, world.progress.clock, ball.radius, step, samples)
            if sample > stop:
                continue
            if not TRAITS[world.bodies[index].kind].stops_cast:
                passes_something = True
            elif sample < stop or overlap[0] > deepest[0]:
                touched, stop, deepest = index, sample, overlap
    if passes_something:
        _pass_through(world, shot, ball, stop, samples)
    ball.x, ball.y = _sample_at(step, stop, samples)
    if touched != NO_BODY:
        if world.rules.physics > 1 and world.bodies[touched].form != Shape.CIRCLE:
            side = beside_seam(world, shot, ball, touched, deepest[0], (deepest[1], deepest[2]))
            if side != touched:
                _, dx, dy = gap_to(world, side, ball)
                touched, deepest = side, (deepest[0], dx, dy)
        contact(world, shot, ball, touched, deepest, stop, samples)


@inlined
def sample_count(vx: int, vy: int) -> int:
    return max(1, div(isqrt(vx * vx + vy * vy) + SAMPLE_SPACING - 1, SAMPLE_SPACING))


@inlined
def _sample_at(step: Step, sample: int, samples: int) -> tuple[int, int]:
    share = sample * wide(_SHARES[samples])
    return step[0] + div(step[2] * share, _SHARE_ONE), step[1] + div(step[3] * share, _SHARE_ONE)


@inlined
def _first_touch(
    world: World, index: int, clock: int, radius: int, step: Step, samples: int
) -> tuple[int, Overlap]:
    """The first sample at which a ball of that radius touches a body, or NEVER, and how it does there."""
    body, at, sample, last_gap = world.bodies[index], pose(world, index, clock), 1, 2**32
    while sample <= samples:
        x, y = _sample_at(step, sample, samples)
        dx, dy = offset_from(body, at, x, y)
        gap = isqrt(dx * dx + dy * dy) - radius - rounding(body)
        if gap < 0:
            return sample, (-gap, dx, dy)
        if gap > last_gap + _TRUNCATION:  # Bodies are convex, so it only gets further away.
            break
        # Samples are under SAMPLE_SPACING + 1 apart, so the next few cannot cross a wide gap.
        sample, last_gap = sample + 1 + div(max(gap - _TRUNCATION, 0), SAMPLE_SPACING + 1), gap
    return NEVER, (0, 0, 0)


@compiled
def _pass_through(world: World, shot: Shot, ball: Ball, stop: int, samples: int) -> None:
    """Meets the fixtures that do not stop a cast, up to the sample at which something else does."""
    step, clock = (ball.x, ball.y, ball.vx, ball.vy), world.progress.clock
    for index in range(world.rules.fixtures):
        kind = wide(world.bodies[index].kind)
        passable = not TRAITS[kind].stops_cast and is_present(world, index)
        if passable and _first_touch(world, index, clock, ball.radius, step, samples)[0] <= stop:
            take_effect(kind, (world, shot, ball, index, 0))
