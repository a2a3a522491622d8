"""Moving balls into and out of the batch.

While a ball flies in a lane, its motion and its board's clock are kept there, and its own record is out of
date. Empty lanes are worked on too, and what comes of them is never read.
"""

from typing import TypeAlias

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..compiler.vectors import Vector, load, store, where
from ..rules.broad_phase import page_count
from ..rules.constants import BLOW_UP_AFTER, EXPIRE_AFTER, NUDGE_AFTER, RATE_ONE
from ..rules.preview import NO_LIMIT
from ..rules.stuck import next_look
from ..state.records import Array
from ..state.world import NO_BODY, Ball, Side
from .workspace import LANES, BallBatch, Slot

Boxes: TypeAlias = tuple[Vector, Vector, Vector, Vector]  # Left, top, right, bottom.

_LANE_BITS = (1 << np.arange(LANES)).astype(np.uint32)


@inlined
def join(batch: BallBatch, lane: int, slot: Slot, ball: Ball) -> None:
    """Takes in what stays the same through a ball's flight."""
    rules = slot.world.rules
    batch.left_edge[lane] = 1 if rules.drain == Side.WEST else ball.radius
    batch.top_edge[lane] = 1 if rules.drain == Side.NORTH else ball.radius
    batch.right_edge[lane] = rules.width - (1 if rules.drain == Side.EAST else ball.radius)
    batch.bottom_edge[lane] = rules.height - (1 if rules.drain == Side.SOUTH else ball.radius)
    batch.gravity_x[lane], batch.gravity_y[lane] = rules.gravity_x, rules.gravity_y
    batch.max_speed[lane], batch.per_cell[lane] = rules.max_speed, 1 / (1 << wide(rules.cell_shift))
    batch.radius[lane], batch.restitution[lane] = ball.radius, ball.restitution
    batch.grip[lane], batch.fixtures[lane] = rules.grip, rules.fixtures
    batch.drag_age[lane], batch.drag_rate[lane] = rules.drag_age, rules.drag_rate / RATE_ONE
    batch.among_bounces = _with_lane(batch.among_bounces, lane, rules.bounces != 0)
    batch.pages[lane], others = page_count(rules), 0
    for page in members((1 << page_count(rules)) - 1):
        others |= wide(slot.world.progress.present[page]) & ~wide(slot.world.still_circles[page])
    batch.among_others = _with_lane(batch.among_others, lane, others != 0)
    batch.among_seams = _with_lane(batch.among_seams, lane, others != 0 and rules.physics > 1)
    batch.born[lane] = slot.world.progress.clock - ball.age
    batch.previewing = _with_lane(batch.previewing, lane, slot.shot.contact_limit != NO_LIMIT)
    batch.clearing = _with_lane(batch.clearing, lane, rules.clears_stuck)
    batch.flying |= 1 << lane


@inlined
def set_clock(batch: BallBatch, lane: int, slot: Slot) -> Ball:
    """Brings the board's clock and the ball's age up to date, and returns the ball."""
    ball = slot.balls[batch.ball[lane]]
    ball.age = int(batch.age[lane])
    slot.world.progress.clock = batch.born[lane] + ball.age
    return ball


@inlined
def take_out(batch: BallBatch, lane: int, slot: Slot) -> None:
    """Brings a ball's own record up to date, for the rules to work on."""
    ball = set_clock(batch, lane, slot)
    ball.x, ball.y = int(batch.x[lane]), int(batch.y[lane])
    ball.vx, ball.vy, ball.spin = int(batch.vx[lane]), int(batch.vy[lane]), int(batch.spin[lane])
    ball.anchor_x, ball.anchor_y = int(batch.anchor_x[lane]), int(batch.anchor_y[lane])
    ball.still = ball.age - int(batch.anchor_age[lane])


@compiled
def put_back(batch: BallBatch, lane: int, slot: Slot) -> None:
    ball = slot.balls[batch.ball[lane]]
    batch.x[lane], batch.y[lane], batch.vx[lane], batch.vy[lane] = ball.x, ball.y, ball.vx, ball.vy
    batch.spin[lane], batch.anchor_x[lane], batch.anchor_y[lane] = ball.spin, ball.anchor_x, ball.anchor_y
    batch.age[lane], batch.anchor_age[lane] = ball.age, ball.age - ball.still
    stalls_after = EXPIRE_AFTER if ball.nudged else NUDGE_AFTER
    last_age = ball.age + 1 if ball.passing else wide(slot.world.rules.ball_life)
    deadline = min(last_age, slot.shot.next_launch - batch.born[lane])
    if ball.perch != NO_BODY:
        deadline = min(deadline, ball.age + BLOW_UP_AFTER - ball.rested)
    if slot.world.rules.clears_stuck:
        stalls_after = NUDGE_AFTER if ball.still < NUDGE_AFTER else EXPIRE_AFTER
        deadline = min(deadline, next_look(ball))
    batch.stalls_after[lane], batch.deadline[lane] = stalls_after, deadline
    batch.passing = _with_lane(batch.passing, lane, ball.passing != 0)
    batch.perched = _with_lane(batch.perched, lane, ball.perch != NO_BODY)
    batch.rolling &= ~(1 << lane)  # The rules may have taken bodies away.


@inlined
def _with_lane(lanes: int, lane: int, included: bool) -> int:
    return lanes & ~(1 << lane) | int(included) << lane


@inlined
def each(field: Array) -> Vector:
    """A field of the batch, as a vector."""
    return load(field, 0, LANES)


@inlined
def among(lanes: int) -> Vector:
    """A bit set of lanes, as a mask."""
    return each(_LANE_BITS) & int(lanes) > 0


@inlined
def update(field: Array, mask: Vector, values: Vector) -> None:
    store(field, 0, where(mask, values, each(field)))


@inlined
def free_area(batch: BallBatch) -> Boxes:
    """Where a ball's centre meets no edge."""
    return each(batch.left_edge), each(batch.top_edge), each(batch.right_edge), each(batch.bottom_edge)


@inlined
def is_within(boxes: Boxes, x: Vector, y: Vector) -> Vector:
    return (x >= boxes[0]) & (y >= boxes[1]) & (x <= boxes[2]) & (y <= boxes[3])
