"""The lone balls in the air over a bench, one in each lane.

While a ball is in the flock, its motion and its board's clock are kept there, and its own record is out of
date. Places, speeds and ages are whole and below 2^24, which float32 holds exactly. Empty lanes are worked on
too, and what comes of them is never read.
"""

import numpy as np

from .constants import EXPIRE_AFTER, NUDGE_AFTER
from .events import NO_BODY
from .jit import inlined
from .lanes import Lanes, load, store, where
from .layout import MAX_BODIES, SEATS, Array, Ball, Flight, Flock, Side, World

_SEAT_BITS = (1 << np.arange(SEATS)).astype(np.uint32)


@inlined
def join(flock: Flock, seat: int, world: World, ball: Ball) -> None:
    """Takes in a newly launched ball, with all that stays the same through its flight."""
    rules = world.rules
    flock.left_edge[seat] = 1 if rules.drain == Side.WEST else ball.radius
    flock.top_edge[seat] = 1 if rules.drain == Side.NORTH else ball.radius
    flock.right_edge[seat] = rules.width - (1 if rules.drain == Side.EAST else ball.radius)
    flock.bottom_edge[seat] = rules.height - (1 if rules.drain == Side.SOUTH else ball.radius)
    flock.gravity_x[seat], flock.gravity_y[seat] = rules.gravity_x, rules.gravity_y
    flock.max_speed[seat], flock.per_cell[seat] = rules.max_speed, 1 / (1 << rules.box_shift)
    flock.radius[seat], flock.restitution[seat] = ball.radius, ball.restitution
    flock.first_peg[seat] = MAX_BODIES if rules.grip else rules.fixtures
    flock.flying |= 1 << seat
    put_back(flock, seat, ball)


@inlined
def set_clock(flock: Flock, seat: int, world: World, flight: Flight) -> None:
    flight.balls[0].age = int(flock.age[seat])
    world.progress.clock = flight.start + flight.balls[0].age


@inlined
def take_out(flock: Flock, seat: int, world: World, flight: Flight) -> Ball:
    """Brings a ball's own record up to date, for the general rules to work on."""
    ball = flight.balls[0]
    ball.x, ball.y = int(flock.x[seat]), int(flock.y[seat])
    ball.vx, ball.vy = int(flock.vx[seat]), int(flock.vy[seat])
    ball.anchor_x, ball.anchor_y = int(flock.anchor_x[seat]), int(flock.anchor_y[seat])
    ball.still = int(flock.age[seat] - flock.anchor_age[seat])
    set_clock(flock, seat, world, flight)
    return ball


@inlined
def put_back(flock: Flock, seat: int, ball: Ball) -> None:
    flock.x[seat], flock.y[seat], flock.vx[seat], flock.vy[seat] = ball.x, ball.y, ball.vx, ball.vy
    flock.anchor_x[seat], flock.anchor_y[seat] = ball.anchor_x, ball.anchor_y
    flock.age[seat], flock.anchor_age[seat] = ball.age, ball.age - ball.still
    flock.stalls_after[seat] = EXPIRE_AFTER if ball.nudged else NUDGE_AFTER
    flock.perched = flock.perched & ~(1 << seat) | (ball.perch != NO_BODY) << seat


@inlined
def each(field: Array) -> Lanes:
    """A field of the flock, for each seat."""
    return load(field, 0, SEATS)


@inlined
def among(seats: int) -> Lanes:
    """A bit set of seats, as a mask."""
    return each(_SEAT_BITS) & seats > 0


@inlined
def update(field: Array, mask: Lanes, values: Lanes) -> None:
    store(field, 0, where(mask, values, each(field)))


@inlined
def clear_of_edges(flock: Flock, x: Lanes, y: Lanes) -> Lanes:
    across = (x >= each(flock.left_edge)) & (x <= each(flock.right_edge))
    return across & (y >= each(flock.top_edge)) & (y <= each(flock.bottom_edge))
