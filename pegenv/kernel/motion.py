"""One ball through one tick: steps a to e, and the perch."""

from .arithmetic import div, divide, isqrt
from .constants import BLOW_UP_AFTER, DRAG_AGE, DRAG_SCALE, FULL
from .events import NO_BODY, end_ball, note
from .jit import compiled, inlined
from .layout import Ball, Event, Flight, Record, Rules, Side, World
from .sides import bucket_centre, runs_along_x
from .stalls import watch_perch
from .sweep import sweep


@inlined
def place_ball(ball: Ball, index: int, player: int, kind: Record, x: int, y: int) -> None:
    """A new ball at rest, with the properties of a CANNON record."""
    ball.index, ball.player, ball.live = index, player, 1
    ball.radius, ball.restitution, ball.mass = kind.radius, kind.restitution, kind.mass
    ball.x, ball.y, ball.anchor_x, ball.anchor_y = x, y, x, y
    ball.vx = ball.vy = ball.spin = ball.age = ball.still = ball.nudged = ball.held = 0
    ball.perch = NO_BODY


@inlined
def accelerate(rules: Rules, ball: Ball) -> None:
    """Steps a and b."""
    if ball.held:
        ball.vx, ball.vy = ball.vx + ball.pull_x, ball.vy + ball.pull_y
    else:
        ball.age += 1
    ball.vx, ball.vy = next_velocity(rules, ball.vx, ball.vy, ball.age)


@compiled
def move(world: World, flight: Flight, ball: Ball, suspect: int) -> None:
    """Steps c to e, and the perch. `suspect` is as in `sweep`."""
    sweep(world, flight, ball, suspect)
    if ball.live and not _is_clear_of_edges(world.rules, ball):
        _meet_edges(world, flight, ball)
    if ball.live and ball.perch != NO_BODY and not ball.held:
        watch_perch(world, ball, ball.x, ball.y, world.progress.clock)
        if ball.rested >= BLOW_UP_AFTER:
            end_ball(flight, ball, Event.BLOW_UP, ball.perch, 0)


@inlined
def next_velocity(rules: Rules, vx: int, vy: int, age: int) -> tuple[int, int]:
    """Gravity, drag and the speed limit."""
    vx, vy = vx + rules.gravity_x, vy + rules.gravity_y
    if age > DRAG_AGE:
        vx, vy = vx - div(vx * (age - DRAG_AGE), DRAG_SCALE), vy - div(vy * (age - DRAG_AGE), DRAG_SCALE)
    if vx * vx + vy * vy > rules.max_speed * rules.max_speed:
        speed = isqrt(vx * vx + vy * vy) + 1
        return divide(vx * rules.max_speed, speed), divide(vy * rules.max_speed, speed)
    return vx, vy


@inlined
def _is_clear_of_edges(rules: Rules, ball: Ball) -> bool:
    return min(ball.x, ball.y, rules.width - ball.x, rules.height - ball.y) >= ball.radius


@compiled
def _meet_edges(world: World, flight: Flight, ball: Ball) -> None:
    rules, radius = world.rules, ball.radius
    vx, vy = ball.vx, ball.vy
    if rules.drain != Side.WEST and ball.x < radius:
        ball.x, ball.vx = radius, _rebound(rules, vx)
    if rules.drain != Side.EAST and ball.x > rules.width - radius:
        ball.x, ball.vx = rules.width - radius, -_rebound(rules, -vx)
    if rules.drain != Side.NORTH and ball.y < radius:
        ball.y, ball.vy = radius, _rebound(rules, vy)
    if rules.drain != Side.SOUTH and ball.y > rules.height - radius:
        ball.y, ball.vy = rules.height - radius, -_rebound(rules, -vy)
    if flight.recording and (ball.vx != vx or ball.vy != vy):
        note(flight, Event.WALL, ball, NO_BODY, 0)
    # Only the drain has no wall to keep the centre on the board.
    if min(ball.x, ball.y, rules.width - ball.x, rules.height - ball.y) <= 0:
        miss = (ball.x if runs_along_x(rules.drain) else ball.y) - bucket_centre(rules, world.progress.clock)
        caught = rules.bucket_width > 0 and abs(miss) <= rules.bucket_width // 2
        flight.turns[ball.player].caught += caught
        end_ball(flight, ball, Event.CATCH if caught else Event.DRAIN, NO_BODY, 0)


@inlined
def _rebound(rules: Rules, outward: int) -> int:
    """The speed away from a wall after meeting it."""
    return div(-outward * rules.wall_restitution, FULL) if outward < 0 else outward
