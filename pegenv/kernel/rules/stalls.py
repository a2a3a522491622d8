"""Step f: no ball stays in play for ever."""

from ..compiler import compiled, inlined
from ..state.world import NO_BODY, Ball, Rules, Shape, Shot, World
from .constants import (
    BLOW_UP_AFTER,
    EXPIRE_AFTER,
    NUDGE_AFTER,
    NUDGE_SPEED,
    PERCH_LAPSE,
    RAMP_SINE,
    ROLLING_RADIUS,
    STILL_RADIUS,
)
from .events import Event, end_ball, note
from .movers import is_mover
from .shapes import pose
from .sides import half_length, runs_along_x
from .stuck import free_if_stuck


@inlined
def check_stalls(world: World, shot: Shot, ball: Ball) -> None:
    if ball.held:
        ball.anchor_x, ball.anchor_y, ball.still, ball.perch = ball.x, ball.y, 0, NO_BODY
        return
    if ball.perch != NO_BODY:
        watch_perch(world, ball, ball.x, ball.y, world.progress.clock)
        if ball.rested >= BLOW_UP_AFTER:
            end_ball(shot, ball, Event.BLOW_UP, ball.perch, 0)
            return
    stillness = ball.anchor_x, ball.anchor_y, ball.still
    ball.anchor_x, ball.anchor_y, ball.still = _stillness_after(stillness, ball.x, ball.y)
    if world.rules.clears_stuck:
        free_if_stuck(world, shot, ball)
    if ball.still == NUDGE_AFTER and not ball.nudged:
        _nudge(world.rules, shot, ball)
    if ball.still >= EXPIRE_AFTER or ball.age >= world.rules.ball_life:
        end_ball(shot, ball, Event.EXPIRE, NO_BODY, 0)


@inlined
def _stillness_after(stillness: tuple[int, int, int], x: int, y: int) -> tuple[int, int, int]:
    """A ball's anchor and count of still ticks, after a tick that it ended at (x, y)."""
    anchor_x, anchor_y, still = stillness
    dx, dy = x - anchor_x, y - anchor_y
    # All ones if it stayed near, and else 0. A branch here would often be guessed wrongly.
    stays = dx * dx + dy * dy - STILL_RADIUS * STILL_RADIUS >> 63
    return x - (dx & stays), y - (dy & stays), still + 1 & stays


@compiled
def _nudge(rules: Rules, shot: Shot, ball: Ball) -> None:
    ball.nudged = 1
    if ball.perch == NO_BODY:
        half = half_length(rules, rules.drain)
        if runs_along_x(rules.drain):
            ball.vx += NUDGE_SPEED if ball.x <= half else -NUDGE_SPEED
        else:
            ball.vy += NUDGE_SPEED if ball.y <= half else -NUDGE_SPEED
        note(shot, Event.NUDGE, ball, NO_BODY, 0)


@compiled
def perch_on(world: World, ball: Ball, index: int, slope: int) -> None:
    """At a flat contact. `slope` is the sine of its tilt."""
    ball.lapse, on_ground = 0, world.rules.physics > 1 and not is_mover(world, index)
    on_ramp = on_ground and world.bodies[index].form != Shape.BAR and slope >= RAMP_SINE
    if on_ground and ball.perch != NO_BODY and not is_mover(world, ball.perch):
        index = ball.perch  # All that stands still is one floor.
    at = pose(world, index, world.progress.clock)
    x, y = ball.x - at[0], ball.y - at[1]
    if ball.perch == index:
        moved = (x - ball.perch_x) ** 2 + (y - ball.perch_y) ** 2
        if not (on_ramp and moved >= ROLLING_RADIUS * ROLLING_RADIUS):
            return
        ball.anchor_x, ball.anchor_y, ball.still = ball.x, ball.y, 0
    ball.perch, ball.rested, ball.perch_x, ball.perch_y = index, 0, x, y


@compiled
def watch_perch(world: World, ball: Ball, x: int, y: int, clock: int) -> None:
    """Counts a tick that a ball with a perch ended at (x, y). Drift is on the fixture: a ride is a rest."""
    if ball.lapse > PERCH_LAPSE:
        ball.perch, ball.rested = NO_BODY, 0
        return
    ball.lapse += 1
    at = pose(world, ball.perch, clock)
    rest = ball.perch_x, ball.perch_y, ball.rested
    ball.perch_x, ball.perch_y, ball.rested = _stillness_after(rest, x - at[0], y - at[1])
