"""Step e: the three walls, and the drain."""

from ..compiler import compiled, inlined
from ..compiler.scalars import div
from ..state.world import NO_BODY, Ball, Rules, Shot, Side, World
from .constants import COEFFICIENT_ONE
from .events import Event, end_ball, note
from .sides import bucket_centre, runs_along_x


@inlined
def meet_edges(world: World, shot: Shot, ball: Ball) -> None:
    if _nearest_edge(world.rules, ball) < ball.radius:
        _meet_walls(world.rules, shot, ball)
        if (
            _nearest_edge(world.rules, ball) <= 0
        ):  # Only the drain has no wall to keep the centre on the board.
            drain(world, shot, ball)


@compiled
def drain(world: World, shot: Shot, ball: Ball) -> None:
    caught, shot.drained = is_caught(world.rules, ball.x, ball.y, world.progress.clock), True
    shot.turns[ball.player].caught += caught
    end_ball(shot, ball, Event.CATCH if caught else Event.DRAIN, NO_BODY, 0)


@inlined
def is_caught(rules: Rules, x: int, y: int, clock: int) -> bool:
    miss = (x if runs_along_x(rules.drain) else y) - bucket_centre(rules, clock)
    return rules.bucket_width > 0 and abs(miss) <= rules.bucket_width // 2


@inlined
def _nearest_edge(rules: Rules, ball: Ball) -> int:
    return min(ball.x, ball.y, rules.width - ball.x, rules.height - ball.y)


@compiled
def _meet_walls(rules: Rules, shot: Shot, ball: Ball) -> None:
    radius, vx, vy = ball.radius, ball.vx, ball.vy
    if rules.drain != Side.WEST and ball.x < radius:
        ball.x, ball.vx = radius, _rebound(rules, vx)
    if rules.drain != Side.EAST and ball.x > rules.width - radius:
        ball.x, ball.vx = rules.width - radius, -_rebound(rules, -vx)
    if rules.drain != Side.NORTH and ball.y < radius:
        ball.y, ball.vy = radius, _rebound(rules, vy)
    if rules.drain != Side.SOUTH and ball.y > rules.height - radius:
        ball.y, ball.vy = rules.height - radius, -_rebound(rules, -vy)
    if ball.vx != vx or ball.vy != vy:
        note(shot, Event.WALL, ball, NO_BODY, 0)


@inlined
def _rebound(rules: Rules, outward: int) -> int:
    """The speed away from a wall after meeting it."""
    return div(-outward * rules.wall_restitution, COEFFICIENT_ONE) if outward < 0 else outward
