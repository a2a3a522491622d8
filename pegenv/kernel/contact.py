"""Step d: what a ball and the body that it touches do to each other."""

from .arithmetic import along, clamp, div, divide, isqrt, mul, wide
from .boxes import remove_body
from .constants import COOLDOWN, CRUSH_DEPTH, FLAT_COSINE, FULL, ONE, PUSH_OUT, SPEED_PER_DAMAGE
from .events import end_ball, note
from .jit import compiled, inlined
from .layout import Ball, Event, Flight, Kind, Record, Rules, Shape, World
from .shapes import is_mover, offset_from, pose, surface_velocity
from .stalls import perch_on

UNLIMITED = 1 << 20  # More contacts than any ball has.


@inlined
def unit_normal(rules: Rules, dx: int, dy: int, distance: int) -> tuple[int, int]:
    if distance == 0:
        return rules.up_x, rules.up_y
    return divide(dx * ONE, distance), divide(dy * ONE, distance)


@inlined
def contact(world: World, flight: Flight, ball: Ball, index: int, sample: int, samples: int) -> None:
    body = world.bodies[index]
    if ball.index == 0:  # A preview stops at what is unpredictable.
        count_contact(flight, index, UNLIMITED if Kind.BARREL <= body.kind <= Kind.CART else 1)
    if body.kind >= Kind.CALTROP:
        _lose_ball_to(world, flight, ball, index)
        return
    dx, dy = offset_from(wide(body.form), pose(world, index, world.progress.clock), ball.x, ball.y)
    distance = isqrt(dx * dx + dy * dy)
    depth = ball.radius + body.radius - distance
    if depth > CRUSH_DEPTH:
        end_ball(flight, ball, Event.CRUSH, index, 0)
        return
    nx, ny = unit_normal(world.rules, dx, dy, distance)
    flat = _is_flat(world, index, nx, ny)
    moving = is_mover(body)
    surface_vx, surface_vy = surface_velocity(world, index, ball.x, ball.y) if moving else (0, 0)
    impact = -along(ball.vx - surface_vx, ball.vy - surface_vy, nx, ny)
    if impact > 0:
        impulse = div((FULL + ball.restitution) * impact, FULL)
        push(ball, impulse, nx, ny)
        if world.rules.grip > 0 or (moving and flat):
            slide = along(ball.vx - surface_vx, ball.vy - surface_vy, -ny, nx)
            push(ball, -_friction(world.rules, ball, slide, impulse, moving and flat), -ny, nx)
        note(flight, Event.HIT, ball, index, impact)
        if index < world.rules.fixtures:
            _strike_fixture(world, flight, ball, index)
        else:
            strike_peg(world, flight, ball, index, impact)
    shift(ball, depth + PUSH_OUT, nx, ny)
    if flat:
        # A mover carries the ball through the part of the tick that the contact cut short.
        shift(ball, div(along(surface_vx, surface_vy, -ny, nx) * (samples - sample), samples), -ny, nx)
        perch_on(world, ball, index)


@inlined
def count_contact(flight: Flight, index: int, weight: int) -> None:
    """For the preview."""
    flight.first_contact = index if flight.contacts == 0 else flight.first_contact
    flight.contacts += weight


@inlined
def _is_flat(world: World, index: int, nx: int, ny: int) -> bool:
    rules = world.rules
    if index >= rules.fixtures or world.bodies[index].form == Shape.CIRCLE:
        return False
    return along(nx, ny, rules.up_x, rules.up_y) >= FLAT_COSINE


@inlined
def push(ball: Ball, speed: int, nx: int, ny: int) -> None:
    ball.vx += mul(speed, nx)
    ball.vy += mul(speed, ny)


@inlined
def shift(ball: Ball, distance: int, nx: int, ny: int) -> None:
    ball.x += mul(distance, nx)
    ball.y += mul(distance, ny)


@inlined
def _friction(rules: Rules, ball: Ball, slide: int, impulse: int, carried: bool) -> int:
    """Returns the sliding speed that a ball loses. Grip turns it into twice as much spin, as on a disc."""
    if carried:
        return clamp(slide, -(impulse // 2), impulse // 2)
    limit = div(rules.grip * impulse, FULL)
    drag = clamp(div(slide - ball.spin, 3), -limit, limit)
    ball.spin += 2 * drag
    return drag


@inlined
def _takes_a_blow(world: World, wear: Record) -> bool:
    """If so, its cooldown starts."""
    if wear.hp <= 0 or world.progress.clock - wear.damaged_at <= COOLDOWN:
        return False
    wear.damaged_at = world.progress.clock
    return True


@inlined
def strike_peg(world: World, flight: Flight, ball: Ball, index: int, impact: int) -> None:
    wear = world.wear[index]
    if not _takes_a_blow(world, wear):
        return
    wear.hp -= max(1, ball.strength + div(impact, SPEED_PER_DAMAGE))
    note(flight, Event.DAMAGE, ball, index, wide(wear.hp))
    if wear.hp <= 0:
        wear.marked_by = ball.player
        flight.marked[flight.marks] = index
        flight.marks += 1
        note(flight, Event.MARK, ball, index, 0)


@compiled
def _strike_fixture(world: World, flight: Flight, ball: Ball, index: int) -> None:
    wear, fixture = world.wear[index], world.fixtures[index]
    if not _takes_a_blow(world, wear):
        return
    if world.bodies[index].kind == Kind.GARGOYLE:
        ball.vx += fixture.kick_x
        ball.vy += fixture.kick_y
        note(flight, Event.KICK, ball, index, 0)
        return
    wear.hp -= 1  # Barrels are the only other fixtures that have hp.
    note(flight, Event.DAMAGE, ball, index, wide(wear.hp))
    if wear.hp == 0:
        remove_body(world, index)
        note(flight, Event.SHATTER, ball, index, _pay(world, flight, ball, index))


@compiled
def _lose_ball_to(world: World, flight: Flight, ball: Ball, index: int) -> None:
    cause = Event.SWALLOW if world.bodies[index].kind == Kind.HOLE else Event.SPIKE
    end_ball(flight, ball, cause, index, _pay(world, flight, ball, index))


@inlined
def _pay(world: World, flight: Flight, ball: Ball, index: int) -> int:
    coins = wide(world.fixtures[index].coins)
    world.progress.players[ball.player].coins += coins
    flight.turns[ball.player].reward += coins
    return coins
