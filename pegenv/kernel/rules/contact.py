"""Step d: what a ball and the body that it touches do to each other."""

from typing import TypeAlias

from ..compiler import inlined
from ..compiler.scalars import div, wide
from ..state.world import NO_BOUNCE, Ball, Rules, Shape, Shot, World
from .arithmetic import along, clamp, divide, isqrt, mul
from .broad_phase import is_present
from .constants import COEFFICIENT_ONE, CRUSH_DEPTH, FLAT_COSINE, ONE, PUSH_OUT
from .events import Event, end_ball, note
from .kinds import TRAITS, take_effect
from .movers import is_mover
from .preview import count_contact, note_impact
from .shapes import surface_velocity
from .stalls import perch_on
from .stuck import release

Overlap: TypeAlias = tuple[int, int, int]  # The depth, and the offset from the body's nearest point.


@inlined
def contact(
    world: World, shot: Shot, ball: Ball, index: int, overlap: Overlap, sample: int, samples: int
) -> None:
    """For a ball that stands at that one of its cast's samples."""
    body, rules = world.bodies[index], world.rules
    kind, traits = wide(body.kind), TRAITS[body.kind]
    count_contact(shot, ball, index, traits.predictable)
    if not traits.solid:
        take_effect(kind, (world, shot, ball, index, 0))
        return
    depth, dx, dy = overlap
    if depth > CRUSH_DEPTH:
        if not (rules.physics > 1 and rules.clears_stuck and release(world, shot, ball, False)):
            end_ball(shot, ball, Event.CRUSH, index, 0)
        if not (ball.live and is_present(world, index)):
            return
    nx, ny = unit_normal(rules, dx, dy, isqrt(dx * dx + dy * dy))
    flat, moves = is_flat(world, index, nx, ny), is_mover(world, index)
    surface_vx, surface_vy = surface_velocity(world, index, ball.x, ball.y) if moves else (0, 0)
    impact = -along(ball.vx - surface_vx, ball.vy - surface_vy, nx, ny)
    if impact > 0:
        impulse = div((COEFFICIENT_ONE + restitution_at(world, ball, index)) * impact, COEFFICIENT_ONE)
        push(ball, impulse, nx, ny)
        if rules.grip > 0 or (moves and flat):
            slide = along(ball.vx - surface_vx, ball.vy - surface_vy, -ny, nx)
            push(ball, -_friction(rules, ball, slide, impulse, moves and flat), -ny, nx)
        note(shot, Event.HIT, ball, index, impact)
        note_impact(shot, ball, impact)
        take_effect(kind, (world, shot, ball, index, impact))
    shift(ball, depth + PUSH_OUT, nx, ny)
    if flat:
        # A mover carries the ball through the part of the tick that the contact cut short.
        shift(ball, div(along(surface_vx, surface_vy, -ny, nx) * (samples - sample), samples), -ny, nx)
        perch_on(world, ball, index, abs(along(nx, ny, -rules.up_y, rules.up_x)))


@inlined
def restitution_at(world: World, ball: Ball, index: int) -> int:
    has_own = index < world.rules.bounces and world.bounces[index] != NO_BOUNCE
    return wide(world.bounces[index]) if has_own else ball.restitution


@inlined
def unit_normal(rules: Rules, dx: int, dy: int, distance: int) -> tuple[int, int]:
    if distance == 0:
        return rules.up_x, rules.up_y
    return divide(dx * ONE, distance), divide(dy * ONE, distance)


@inlined
def is_flat(world: World, index: int, nx: int, ny: int) -> bool:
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
    limit = div(rules.grip * impulse, COEFFICIENT_ONE)
    lost = clamp(div(slide - ball.spin, 3), -limit, limit)
    ball.spin += 2 * lost
    return lost
