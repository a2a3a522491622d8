"""With `stuck = "clear"`, the marked pegs that hold a ball go at once."""

from ..compiler import compiled, inlined
from ..compiler.scalars import wide
from ..state.world import Ball, Rules, Shot, World
from .arithmetic import along
from .broad_phase import is_present, remove_body
from .constants import CHECK_INTERVAL, FIRST_CHECK, HOLDING_GAP, NUDGE_AFTER, ROCKING_AFTER, STILL_RADIUS
from .events import Event, note
from .shapes import gap_to


@inlined
def next_look(ball: Ball) -> int:
    """The next age at which `free_if_stuck` may act, unless the ball first stalls."""
    if ball.still >= NUDGE_AFTER:
        return ball.age + 1
    return max(FIRST_CHECK, ball.age + CHECK_INTERVAL - ball.age % CHECK_INTERVAL)


@compiled
def free_if_stuck(world: World, shot: Shot, ball: Ball) -> None:
    if _is_rocking(world.rules, ball) or ball.still >= NUDGE_AFTER:
        release(world, shot, ball, True)


@compiled
def release(world: World, shot: Shot, ball: Ball, only_below: bool) -> bool:
    """Returns whether any peg went."""
    any_went = False
    for mark in range(shot.marks):
        index = wide(shot.marked[mark])
        gap, dx, dy = gap_to(world, index, ball)
        holds = gap < HOLDING_GAP and (not only_below or _height(world.rules, dx, dy) > 0)
        if holds and is_present(world, index):
            remove_body(world, index)
            note(shot, Event.RELEASE, ball, index, 0)
            ball.anchor_x, ball.anchor_y, ball.still, any_went = ball.x, ball.y, 0, True
    return any_went


@inlined
def _is_rocking(rules: Rules, ball: Ball) -> bool:
    if ball.age < FIRST_CHECK or ball.age % CHECK_INTERVAL != 0:
        return False
    height = _height(rules, ball.x, ball.y)
    if ball.age == FIRST_CHECK or height <= ball.lowest - STILL_RADIUS:
        ball.lowest, ball.checks_failed = height, 0
    else:
        ball.checks_failed += 1
    return ball.checks_failed >= ROCKING_AFTER


@inlined
def _height(rules: Rules, x: int, y: int) -> int:
    return along(x, y, rules.up_x, rules.up_y)
