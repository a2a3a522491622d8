"""Step d, at pegs, blocks and movers."""

from ..compiler import inlined
from ..compiler.vectors import Vector, bits, double, least, most, store, truncated, where
from ..rules.constants import COEFFICIENT_ONE, CRUSH_DEPTH, FLAT_COSINE, ONE, PUSH_OUT
from .batch import among, each, update
from .cast import Touch, truncated_single
from .workspace import BallBatch


@inlined
def unit_normal(touch: Touch) -> tuple[Vector, Vector]:
    """In doubles, as shares of 1, so that a product with it is a `mul`. A ball at no distance is crushed.

    A quotient is whole or at least 2^-12 short of it. The 2^-20 lifts it by less, and by more than rounding
    takes.
    """
    inverse = (ONE + 2**-20) / double(most(touch.distance, 1))
    return truncated(double(touch.dx) * inverse) / ONE, truncated(double(touch.dy) * inverse) / ONE


@inlined
def needs_the_rules(batch: BallBatch, touch: Touch, nx: Vector, ny: Vector) -> int:
    """The lanes whose ball is crushed, or may have met a flat fixture."""
    needs = bits(touch.depth > CRUSH_DEPTH)
    at_fixture = bits((touch.depth > 0) & (touch.body < each(batch.fixtures)))
    if at_fixture:
        gravity_x, gravity_y = double(each(batch.gravity_x)), double(each(batch.gravity_y))
        level = abs(gravity_x + gravity_y) * (-FLAT_COSINE / ONE)  # Gravity runs along one axis.
        needs |= at_fixture & bits(nx * gravity_x + ny * gravity_y <= level)
    return needs


@inlined
def end_casts(batch: BallBatch, lanes: int, touch: Touch) -> None:
    """Moves those balls to the ends of their casts. What they have `touched` is taken to stand still."""
    update(batch.x, among(lanes), each(batch.x) + touch.way_x)
    update(batch.y, among(lanes), each(batch.y) + touch.way_y)
    store(batch.touched, 0, touch.body)
    store(batch.surface_x, 0, touch.body * 0)
    store(batch.surface_y, 0, touch.body * 0)


@inlined
def contact(batch: BallBatch, lanes: int, touch: Touch, nx: Vector, ny: Vector) -> None:
    """Bounces those balls, and notes their `impact`.

    A speed times a bounce or a grip is below 2^15 * 2^8, and times a normal it is exact in doubles.
    """
    surface_x, surface_y, touching = each(batch.surface_x), each(batch.surface_y), touch.depth > 0
    vx, vy = each(batch.vx) - surface_x, each(batch.vy) - surface_y
    impact = where(touching, most(0 - _along(vx, vy, nx, ny), 0), 0)
    impulse = truncated((each(batch.restitution) + COEFFICIENT_ONE) * impact / COEFFICIENT_ONE)
    vx, vy = vx + _mul(impulse, nx), vy + _mul(impulse, ny)
    if lanes & bits(each(batch.grip) > 0):
        limit = truncated(each(batch.grip) * impulse / COEFFICIENT_ONE)
        slide = _along(vy, 0 - vx, nx, ny)
        lost = least(most(truncated((slide - each(batch.spin)) / 3), 0 - limit), limit)
        update(batch.spin, among(lanes), each(batch.spin) + 2 * lost)
        vx, vy = vx + _mul(lost, ny), vy - _mul(lost, nx)
    push_out = where(touching, touch.depth + PUSH_OUT, 0)
    update(batch.x, among(lanes), each(batch.x) + _mul(push_out, nx))
    update(batch.y, among(lanes), each(batch.y) + _mul(push_out, ny))
    update(batch.vx, among(lanes), vx + surface_x)
    update(batch.vy, among(lanes), vy + surface_y)
    store(batch.impact, 0, impact)


@inlined
def _along(x: Vector, y: Vector, nx: Vector, ny: Vector) -> Vector:
    return truncated_single(double(x) * nx + double(y) * ny)


@inlined
def _mul(length: Vector, share: Vector) -> Vector:
    return truncated_single(double(length) * share)
