"""The paths of movers. Each gives a body's placement at a tick of its cycle."""

from enum import IntEnum
from typing import TypeAlias

from ..compiler import by_number, compiled, inlined
from ..compiler.scalars import div, wide
from ..state.world import NO_MOTION, Motion, Points, World
from .arithmetic import fine_heading, mul, turned
from .constants import MAX_MOVER_SPEED, ONE

DEGREE = 256  # Movers turn in steps this much finer than the sine table.
# A placement is off its true path by under 115 sub-units. On the longest arm that the speed limit allows,
# 9,550 px, 66 come from the angle's steps, 37 from the straight line between two sines, and 12 from rounding.
# On a swing's, 2,000 px, up to 75 come from the sine that gives its angle, and 34 from the rest.
_PATH_ERROR = 115

Placement: TypeAlias = tuple[int, int, int, int]  # A turn, as its cosine and sine, and then a shift.


class Path(IntEnum):
    """The numbers are in hashes."""

    SLIDE = 0
    CIRCLE = 1  # A cog's: it does not turn as it goes.
    HINGE = 2  # A drawbridge's.
    ORBIT = 3
    CONVEYOR = 4
    EASE = 5
    ELLIPSE = 6  # Its radii are `dx` and `dy`.
    SWING = 7  # Its `turn` is in hundredths of a degree.


@inlined
def is_mover(world: World, index: int) -> bool:
    return index < world.rules.movers_end and world.motion_of[index] != NO_MOTION


@inlined
def motion_of(world: World, index: int) -> Motion:
    return world.motions[world.motion_of[index]]


@inlined
def is_on_conveyor(world: World, index: int) -> bool:
    return is_mover(world, index) and motion_of(world, index).path == Path.CONVEYOR


@inlined
def cycle_tick(motion: Motion, clock: int) -> int:
    return (clock + wide(motion.phase)) % wide(motion.period)


@inlined
def tick_before(motion: Motion, tick: int) -> int:
    """A conveyor's surface keeps its speed as it starts again."""
    return tick - 1 if tick > 0 or motion.path == Path.CONVEYOR else wide(motion.period) - 1


@inlined
def ticks_to_restart(motion: Motion, clock: int, otherwise: int) -> int:
    """How soon after `clock` a conveyor jumps back to its start, if that is sooner than `otherwise`."""
    if motion.path != Path.CONVEYOR:
        return otherwise
    return min(otherwise, wide(motion.period) - cycle_tick(motion, clock))


@inlined
def furthest_move(ticks: int) -> int:
    """Of any mover's point in so many ticks, unless a conveyor starts again."""
    return MAX_MOVER_SPEED * ticks + 2 * _PATH_ERROR


@inlined
def _slide(motion: Motion, tick: int) -> Placement:
    wave = _wave(motion, tick)
    return ONE, 0, mul(motion.dx, wave), mul(motion.dy, wave)


@inlined
def _circle(motion: Motion, tick: int) -> Placement:
    cos, sin, _, _ = _orbit(motion, tick)
    return ONE, 0, mul(motion.orbit, cos), mul(motion.orbit, sin)


@inlined
def _hinge(motion: Motion, tick: int) -> Placement:
    cos, sin = fine_heading(mul(DEGREE * wide(motion.turn), _wave(motion, tick)), DEGREE)
    return cos, sin, 0, 0


@inlined
def _orbit(motion: Motion, tick: int) -> Placement:
    cos, sin = fine_heading(div(DEGREE * wide(motion.turn) * tick, wide(motion.period)), DEGREE)
    return cos, sin, 0, 0


@inlined
def _conveyor(motion: Motion, tick: int) -> Placement:
    period = wide(motion.period)
    return ONE, 0, div(wide(motion.dx) * tick, period), div(wide(motion.dy) * tick, period)


@inlined
def _ease(motion: Motion, tick: int) -> Placement:
    share = div(ONE - _round(motion, tick)[0], 2)
    return ONE, 0, mul(motion.dx, share), mul(motion.dy, share)


@inlined
def _ellipse(motion: Motion, tick: int) -> Placement:
    cos, sin, _, _ = _orbit(motion, tick)
    return ONE, 0, mul(motion.dx, cos - ONE), mul(motion.dy, sin)


@inlined
def _swing(motion: Motion, tick: int) -> Placement:
    cos, sin = fine_heading(div(mul(DEGREE * wide(motion.turn), _round(motion, tick)[1]), 100), DEGREE)
    return cos, sin, 0, 0


@inlined
def _round(motion: Motion, tick: int) -> tuple[int, int]:
    """A unit vector that goes round once in a period."""
    return fine_heading(div(DEGREE * 360 * tick, wide(motion.period)), DEGREE)


@inlined
def _wave(motion: Motion, tick: int) -> int:
    """From 0 to ONE and back."""
    period = wide(motion.period)
    return div(2 * min(tick, period - tick) * ONE, period)


_follow = by_number(
    {
        Path.SLIDE: _slide,
        Path.CIRCLE: _circle,
        Path.HINGE: _hinge,
        Path.ORBIT: _orbit,
        Path.CONVEYOR: _conveyor,
        Path.EASE: _ease,
        Path.ELLIPSE: _ellipse,
        Path.SWING: _swing,
    }
)


@compiled
def placement_at(motion: Motion, tick: int) -> Placement:
    return _follow(wide(motion.path), (motion, tick))


@inlined
def placed(at: Points, motion: Motion, placement: Placement) -> Points:
    cos, sin, dx, dy = placement
    pivot_x, pivot_y = wide(motion.x), wide(motion.y)
    x, y = turned(at[0] - pivot_x, at[1] - pivot_y, cos, sin)
    x2, y2 = turned(at[2] - pivot_x, at[3] - pivot_y, cos, sin)
    return x + pivot_x + dx, y + pivot_y + dy, x2 + pivot_x + dx, y2 + pivot_y + dy
