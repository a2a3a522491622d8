"""Going through the quiet ticks, in which only step f has anything to count."""

from typing import TypeAlias

from ..compiler import compiled, inlined
from ..compiler.vectors import Vector, bits, store, where
from ..rules.constants import STILL_RADIUS
from ..rules.stalls import watch_perch
from ..state.world import NO_BODY
from .batch import among, each, update
from .workspace import STRIDE, BallBatch, Slot

Anchor: TypeAlias = tuple[Vector, Vector, Vector]  # x, y, and the age at which it was dropped.


@compiled
def advance_perch(batch: BallBatch, lane: int, slot: Slot) -> None:
    """Before `advance`. The ball's deadline keeps the tick in which it could be blown up from being quiet."""
    ball, clock = slot.balls[batch.ball[lane]], batch.born[lane] + int(batch.age[lane])
    for tick in range(1, int(batch.quiet[lane]) + 1):
        if ball.perch != NO_BODY:
            point = batch.path[tick]
            watch_perch(slot.world, ball, int(point.x[lane]), int(point.y[lane]), clock + tick)


@inlined
def advance(batch: BallBatch) -> None:
    """Goes through the quiet ticks, and into the next as far as its cast."""
    x, y, age = each(batch.x), each(batch.y), each(batch.age)
    next_x, next_y, last_quiet = each(batch.path[1].x), each(batch.path[1].y), age + each(batch.quiet)
    anchor = _anchor(batch)
    for tick in range(2, STRIDE + 1):
        point, going, age = batch.path[tick], age < last_quiet, age + 1
        x, y = where(going, next_x, x), where(going, next_y, y)
        next_x, next_y = where(going, each(point.x), next_x), where(going, each(point.y), next_y)
        anchor = _anchor_after(anchor, x, y, age, going)
    store(batch.x, 0, x)
    store(batch.y, 0, y)
    store(batch.vx, 0, where(among(batch.flying), next_x - x, 0))
    store(batch.vy, 0, where(among(batch.flying), next_y - y, 0))
    store(batch.age, 0, last_quiet + 1)
    store(batch.anchor_x, 0, anchor[0])
    store(batch.anchor_y, 0, anchor[1])
    store(batch.anchor_age, 0, anchor[2])


@inlined
def check_stalls(batch: BallBatch, lanes: int) -> int:
    """Step f for those of `lanes` in which it only counts. Returns the rest, which are left as they were."""
    age = each(batch.age)
    anchor = _anchor_after(_anchor(batch), each(batch.x), each(batch.y), age, among(lanes))
    due = due_for_the_rules(batch, anchor[2]) | batch.perched
    counted = among(lanes & ~due)
    update(batch.anchor_x, counted, anchor[0])
    update(batch.anchor_y, counted, anchor[1])
    update(batch.anchor_age, counted, anchor[2])
    return lanes & due


@inlined
def due_for_the_rules(batch: BallBatch, anchor_age: Vector) -> int:
    age = each(batch.age)
    return bits((age - anchor_age >= each(batch.stalls_after)) | (age >= each(batch.deadline)))


@inlined
def _anchor(batch: BallBatch) -> Anchor:
    return each(batch.anchor_x), each(batch.anchor_y), each(batch.anchor_age)


@inlined
def _anchor_after(anchor: Anchor, x: Vector, y: Vector, age: Vector, wanted: Vector) -> Anchor:
    """STILL_RADIUS squared is below 2^24, so a square that float32 rounds is beyond it either way."""
    dx, dy = x - anchor[0], y - anchor[1]
    moved = wanted & (dx * dx + dy * dy >= STILL_RADIUS * STILL_RADIUS)
    return where(moved, x, anchor[0]), where(moved, y, anchor[1]), where(moved, age, anchor[2])
