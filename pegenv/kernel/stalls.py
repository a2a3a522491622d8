"""Step f: no ball stays in play for ever."""

from .constants import (
    EXPIRE_AFTER,
    MAX_AGE,
    NUDGE_AFTER,
    NUDGE_SPEED,
    PERCH_LAPSE,
    STILL_RADIUS,
)
from .events import NO_BODY, end_ball, note
from .jit import compiled, inlined
from .layout import Ball, Event, Flight, Rules, World
from .shapes import pose
from .sides import half_length, runs_along_x


@inlined
def stillness_after(stillness: tuple[int, int, int], x: int, y: int) -> tuple[int, int, int]:
    """A ball's anchor and count of still ticks, after a tick that it ended at (x, y)."""
    anchor_x, anchor_y, still = stillness
    dx, dy = x - anchor_x, y - anchor_y
    return (x, y, 0) if dx * dx + dy * dy >= STILL_RADIUS * STILL_RADIUS else (anchor_x, anchor_y, still + 1)


@compiled
def handle_stall(rules: Rules, flight: Flight, ball: Ball) -> None:
    if ball.still == NUDGE_AFTER and not ball.nudged:
        ball.nudged = 1
        if ball.perch == NO_BODY:
            half = half_length(rules, rules.drain)
            if runs_along_x(rules.drain):
                ball.vx += NUDGE_SPEED if ball.x <= half else -NUDGE_SPEED
            else:
                ball.vy += NUDGE_SPEED if ball.y <= half else -NUDGE_SPEED
            note(flight, Event.NUDGE, ball, NO_BODY, 0)
    if ball.still >= EXPIRE_AFTER or ball.age >= MAX_AGE:
        end_ball(flight, ball, Event.EXPIRE, NO_BODY, 0)


@compiled
def perch_on(world: World, ball: Ball, index: int) -> None:
    ball.lapse = 0
    if ball.perch != index:
        at = pose(world, index, world.progress.clock)
        ball.perch, ball.rested, ball.seat_x, ball.seat_y = index, 0, ball.x - at[0], ball.y - at[1]


@compiled
def watch_perch(world: World, ball: Ball, x: int, y: int, clock: int) -> None:
    """Counts a tick that a ball with a perch ended at (x, y). Drift is on the fixture: a ride is a rest."""
    if ball.lapse > PERCH_LAPSE:
        ball.perch, ball.rested = NO_BODY, 0
        return
    ball.lapse += 1
    at = pose(world, ball.perch, clock)
    rest = ball.seat_x, ball.seat_y, ball.rested
    ball.seat_x, ball.seat_y, ball.rested = stillness_after(rest, x - at[0], y - at[1])
