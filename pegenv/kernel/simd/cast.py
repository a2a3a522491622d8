"""Step c, in the tick after the quiet ones. All balls try their first candidates, then their second."""

from typing import NamedTuple

import numpy as np

from ..compiler import inlined
from ..compiler.vectors import Vector, bits, converted, double, least, most, root, single, truncated, where
from ..rules.cast import NEVER
from ..rules.constants import ONE, SAMPLE_SPACING, SEAM_DEPTH, SKEW_ALLOWED
from ..rules.shapes import FINE
from ..state.records import Record
from ..state.world import MAX_BODIES, Shape
from .batch import each
from .first_contact import NOT_PLAIN
from .workspace import MAX_CANDIDATES, BallBatch

_LONGEST_REACH = 2**12  # Its square is 2^24, so a squared distance that float32 rounds is not below it.
_LONGEST_CAPSULE = 2**17  # See `from_capsule`.
_DEEPEST = 511  # Any depth that crushes a ball will do.

# A sample is `v * (_OVERSHOOT / n) * i`, truncated. Three roundings take off under 3 * 2^-24 of it, so it is
# never short of the true `v * i / n`. It is over by less than 2^12 * 2^-19, and with n <= 27 the true one is
# whole or at least 1/27 short of it.
_OVERSHOOT = 1 + 2**-20


class Touch(NamedTuple):
    """Where each ball's cast ends, and what it touches there."""

    way_x: Vector  # From the start of the cast.
    way_y: Vector
    dx: Vector  # From the body's nearest point.
    dy: Vector
    distance: Vector
    depth: Vector  # 0 if it touches nothing.
    body: Vector
    hp: Vector


@inlined
def sample_count(vx: Vector, vy: Vector) -> Vector:
    """The added half keeps the quotient 1/300 from any whole number, which two roundings cannot cross."""
    speed = truncated(root(vx * vx + vy * vy))
    return most(truncated((speed + (SAMPLE_SPACING - 0.5)) * (1 / SAMPLE_SPACING)), 1)


@inlined
def sample_step(vx: Vector, vy: Vector, samples: Vector) -> tuple[Vector, Vector]:
    """Times a sample's number and truncated, this is the way to that sample."""
    share = _OVERSHOOT / samples
    return vx * share, vy * share


@inlined
def cast(batch: BallBatch) -> tuple[Touch, int]:
    """Also returns the lanes whose candidates need the rules. For those the result means nothing."""
    vx, vy = each(batch.vx), each(batch.vy)
    stop = sample_count(vx, vy)
    step_x, step_y = sample_step(vx, vy, stop)
    dx = dy = distance = depth = body = hp = stop * 0
    best, by_rules = stop * 0 + np.inf, bits(each(batch.candidate_count) > MAX_CANDIDATES)
    seams, askew, best_square = batch.flying & batch.among_seams, stop * 0, best
    for number in range(MAX_CANDIDATES):
        shapes, has_one = batch.candidates[number], each(batch.candidate_count) > number
        if not bits(has_one):
            break
        is_tilted = each(shapes.form) == Shape.TILTED_BAR.value
        reach = each(batch.radius) + where(is_tilted, 0, single(each(shapes.radius)))
        sample, to_x, to_y, too_long = _first_touch(
            batch, shapes, step_x, step_y, where(has_one, stop, 0), reach
        )
        by_rules |= bits(has_one & (too_long | (reach > _LONGEST_REACH) | (each(shapes.form) >= NOT_PLAIN)))
        away, index = truncated(root(to_x * to_x + to_y * to_y)), single(each(shapes.index))
        deep = reach - away
        # The first sample, then the deepest, then the lowest index. With 27 samples, this is below 2^24.
        rank = (sample * (_DEEPEST + 1) - least(deep, _DEEPEST)) * MAX_BODIES + index
        better = (sample < NEVER) & (rank < best)
        best, stop, depth = where(better, rank, best), where(better, sample, stop), where(better, deep, depth)
        dx, dy, distance = where(better, to_x, dx), where(better, to_y, dy), where(better, away, distance)
        body, hp = where(better, index, body), where(better, single(each(shapes.hp)), hp)
        if seams and seams & bits(sample < NEVER):
            skew, doubt = _skew(shapes, to_x, to_y)
            askew = where(better, skew + doubt, askew)
            best_square = where((sample < NEVER) & (skew < doubt), least(rank, best_square), best_square)
    if seams:  # A side that takes the contact is touched too, or else the end only just is.
        has_rival = (depth <= SEAM_DEPTH) | (best_square <= best + (SEAM_DEPTH + 1) * MAX_BODIES)
        by_rules |= seams & bits((askew > 0) & has_rival)
    way_x, way_y = truncated(step_x * stop), truncated(step_y * stop)
    return Touch(way_x, way_y, dx, dy, distance, depth, body, hp), by_rules


@inlined
def _skew(shapes: Record, dx: Vector, dy: Vector) -> tuple[Vector, Vector]:
    """A number that is not negative if an offset is askew, and more than rounding can put it out by."""
    is_bar = each(shapes.form) == Shape.BAR.value
    axis_x = where(is_bar, 1, single(each(shapes.x2)) - single(each(shapes.x)))
    axis_y = where(is_bar, 0, single(each(shapes.y2)) - single(each(shapes.y)))
    skew, size = (
        least(abs(dx * axis_x + dy * axis_y), abs(dy * axis_x - dx * axis_y)),
        abs(axis_x) + abs(axis_y),
    )
    # A drawbridge's ends may fall together. It is then askew everywhere, unlike a circle.
    doubt = where(each(shapes.form) == Shape.CIRCLE.value, 0, most(size, 1) / 64)
    return skew - where(is_bar, 0.5, size * SKEW_ALLOWED), doubt


@inlined
def _first_touch(
    batch: BallBatch, shapes: Record, step_x: Vector, step_y: Vector, last: Vector, reach: Vector
) -> tuple[Vector, Vector, Vector, Vector]:
    """The first sample up to `last` that touches or NEVER, the offset there, and which are too long."""
    x, y = single(each(shapes.x)), single(each(shapes.y))
    span_x, span_y = single(each(shapes.x2)) - x, single(each(shapes.y2)) - y
    is_capsule = (each(shapes.form) == Shape.CAPSULE.value) & (last > 0)
    is_bar = (each(shapes.form) == Shape.BAR.value) & (last > 0)
    is_tilted = (each(shapes.form) == Shape.TILTED_BAR.value) & (last > 0)
    any_capsule, any_bar, any_tilted = bits(is_capsule), bits(is_bar), bits(is_tilted)
    width, height = where(is_bar, span_x, 0), where(is_bar, span_y, 0)
    axis_x, axis_y = where(is_capsule, span_x, 0), where(is_capsule, span_y, 0)
    inverse = double(axis_x)
    if any_capsule:
        inverse = capsule_inverse(axis_x, axis_y)
    axes = inverse, inverse, width
    if any_tilted:
        axes = tilted_axes(span_x, span_y)
    x, y = each(batch.x) - x, each(batch.y) - y
    first, sample, found_x, found_y = last * 0 + NEVER, last, x, y
    while bits(sample > 0):  # Backward, so that no turn of the loop waits for the one before.
        dx, dy = x + truncated(step_x * sample), y + truncated(step_y * sample)
        if any_capsule:
            dx, dy = from_capsule(dx, dy, axis_x, axis_y, inverse)
        if any_bar:
            dx, dy = dx - least(most(dx, 0), width), dy - least(most(dy, 0), height)
        if any_tilted:
            to_x, to_y = from_tilted(2 * dx - span_x, 2 * dy - span_y, axes, single(each(shapes.radius)))
            dx, dy = where(is_tilted, to_x, dx), where(is_tilted, to_y, dy)
        found = (sample > 0) & (dx * dx + dy * dy < reach * reach)
        found_x, found_y = where(found, dx, found_x), where(found, dy, found_y)
        first, sample = where(found, sample, first), sample - 1
    return first, found_x, found_y, abs(axis_x) + abs(axis_y) > _LONGEST_CAPSULE


@inlined
def capsule_inverse(axis_x: Vector, axis_y: Vector) -> Vector:
    """ONE / axis², in doubles."""
    return ONE / most(double(axis_x) * double(axis_x) + double(axis_y) * double(axis_y), 1)


@inlined
def from_capsule(
    dx: Vector, dy: Vector, axis_x: Vector, axis_y: Vector, inverse: Vector
) -> tuple[Vector, Vector]:
    """From an offset to a capsule's first end, the offset to its nearest point.

    Adding 1 / (2 * ONE) to the dot product, which is whole, puts the quotient at least 1 / (2 * axis²) from
    any whole number, and that is about 2^-35 or more. Up to ONE, two roundings move it by at most 2^-36.
    """
    axis_x, axis_y = double(axis_x), double(axis_y)
    along = double(dx) * axis_x + (double(dy) * axis_y + 0.5 / ONE)
    fraction = least(most(truncated(along * inverse), 0), ONE) / ONE
    return dx - truncated_single(axis_x * fraction), dy - truncated_single(axis_y * fraction)


@inlined
def tilted_axes(span_x: Vector, span_y: Vector) -> tuple[Vector, Vector, Vector]:
    """A tilted bar's cosine and sine, as shares of 1 in doubles, and half its length.

    Its span is below 2^19, so the square under the root is below 2^51 and the dividends are below 2^41.
    """
    span_x, span_y = double(span_x) * FINE, double(span_y) * FINE
    length = most(truncated(root(span_x * span_x + span_y * span_y)), 1)
    cos, sin = truncated(span_x * ONE / length) / ONE, truncated(span_y * ONE / length) / ONE
    return cos, sin, truncated_single(length / (2 * FINE))


@inlined
def from_tilted(
    twice_x: Vector, twice_y: Vector, axes: tuple[Vector, Vector, Vector], half_thickness: Vector
) -> tuple[Vector, Vector]:
    """From twice the offset to a tilted bar's centre, the offset to its nearest point.

    Each product is of a whole number below 2^22 and a multiple of 2^-16 of about 1 at most, so it is exact.
    """
    cos, sin, half_length = axes
    x, y = double(twice_x) / 2, double(twice_y) / 2
    lengthwise, across = truncated_single(x * cos + y * sin), truncated_single(y * cos - x * sin)
    x = double(lengthwise - least(most(lengthwise, 0 - half_length), half_length))
    y = double(across - least(most(across, 0 - half_thickness), half_thickness))
    return truncated_single(x * cos - y * sin), truncated_single(x * sin + y * cos)


@inlined
def truncated_single(values: Vector) -> Vector:
    """Doubles below 2^24, truncated toward zero, as float32."""
    return single(converted(values, np.int32))
