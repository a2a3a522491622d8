"""The balls of one shot share a clock, and may meet. Each lane goes round its ring to see the others."""

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import bit_count, lowest_bit, members
from ..compiler.vectors import Vector, bits, converted, least, pick, store, where
from .batch import each
from .first_contact import SLACK, keep_candidates, point_at
from .workspace import STRIDE, BallBatch


@inlined
def link_mates(batch: BallBatch, lanes: int) -> None:
    """Makes a ring of the lanes of one shot."""
    after = lowest_bit(lanes)
    for lane in members(lanes):
        later = lanes & -2 << lane
        batch.next_mate[lane], batch.mates[lane] = lowest_bit(later) if later else after, bit_count(lanes)


@inlined
def sharing(batch: BallBatch) -> int:
    """The lanes whose balls are not alone on their boards."""
    return batch.flying & bits(each(batch.mates) > 1)


@compiled
def keep_in_step(batch: BallBatch) -> None:
    """Lowers `quiet` to stop short of a meeting, and then to the least in each ring."""
    quiet, mate, steps = each(batch.quiet), each(batch.next_mate), 1
    while batch.flying & bits(each(batch.mates) >= 2 * steps):  # Each pair is seen from one side at least.
        lanes, now = converted(mate, np.int32), quiet * 0
        limit = _meeting_limit(batch, lanes, each(batch.mates) >= 2 * steps)
        for tick in range(1, STRIDE + 1):
            x, y = point_at(batch, tick, lanes)
            dx, dy = x - each(batch.path[tick].x), y - each(batch.path[tick].y)
            quiet, now = where(dx * dx + dy * dy < limit, least(quiet, now), quiet), now + 1
        mate, steps = pick(each(batch.next_mate), lanes), steps + 1
    lanes, steps = converted(each(batch.next_mate), np.int32), 1
    while batch.flying & bits(each(batch.mates) > steps):
        quiet, steps = where(each(batch.mates) > steps, least(quiet, pick(quiet, lanes)), quiet), steps + 1
    keep_candidates(batch, quiet == each(batch.quiet))
    store(batch.quiet, 0, where(each(batch.quiet) < 0, -1, quiet))


@compiled
def overlapping(batch: BallBatch) -> int:
    """A bit set with a lane at least of each pair of balls that overlap, and few others."""
    found, mate, steps = 0, each(batch.next_mate), 1
    while batch.flying & bits(each(batch.mates) >= 2 * steps):
        lanes = converted(mate, np.int32)
        dx, dy = pick(each(batch.x), lanes) - each(batch.x), pick(each(batch.y), lanes) - each(batch.y)
        found |= bits(dx * dx + dy * dy < _meeting_limit(batch, lanes, each(batch.mates) >= 2 * steps))
        mate, steps = pick(each(batch.next_mate), lanes), steps + 1
    return found & batch.flying


@inlined
def _meeting_limit(batch: BallBatch, lanes: Vector, wanted: Vector) -> Vector:
    """The squared distance under which each wanted ball may touch the one in `lanes`."""
    reach = where(wanted, each(batch.radius) + pick(each(batch.radius), lanes) + SLACK, 0)
    return reach * reach
