"""The fast path, for balls that are alone on their boards. A bench's balls fly in lockstep, one in each lane.

Most ticks touch nothing. Each round plots a stride of ticks as if the boards were empty (`course.py`),
finds each ball's first in which anything could happen (`lookout.py`) and coasts up to it. Where that tick
holds no more than a bounce off a round peg, it too is played in lanes (`bounce.py`). Any other goes to the
general tick.
"""

from typing import TypeAlias

from .bitsets import members
from .bounce import bounce
from .constants import BLOW_UP_AFTER, MAX_AGE, STILL_RADIUS
from .contact import count_contact, strike_peg
from .course import plot
from .events import NO_BODY
from .flock import each, put_back, set_clock, take_out
from .jit import compiled, inlined
from .lanes import Lanes, bits, store, where
from .layout import STRIDE, Array, Flight, Flock, World
from .lookout import look_out
from .motion import move
from .stalls import handle_stall, watch_perch

Anchor: TypeAlias = tuple[Lanes, Lanes, Lanes]  # x, y, and the age at which it was dropped.


@compiled
def fly(bench: Array, flock: Flock) -> int:
    """One round. Returns the seats whose flights it ended, or their previews; these leave the flock."""
    flying, landed = flock.flying, 0
    plot(flock)
    plain = look_out(bench, flock) & ~flock.perched
    for seat in members(flying & flock.perched):
        _watch_perch(bench[seat].world, bench[seat].flight, flock, seat)
    _coast(flock)
    played, touched = bounce(flock, plain)
    for seat in members(touched):
        landed |= _strike(bench[seat].world, bench[seat].flight, flock, seat) << seat
    for seat in members(flying & ~played):
        landed |= _play_general_tick(bench[seat].world, bench[seat].flight, flock, seat) << seat
    for seat in members(flying & _stalled(flock)):
        landed |= _stall(bench[seat].world, bench[seat].flight, flock, seat) << seat
    if flying == 1:
        _leave_trail(bench[0].flight, flock)
    flock.flying = flying ^ landed
    return landed


@compiled
def _watch_perch(world: World, flight: Flight, flock: Flock, seat: int) -> None:
    """Through the quiet ticks. The one in which the ball could be blown up is not among them."""
    ball, clock = flight.balls[0], flight.start + int(flock.age[seat])
    if flock.quiet[seat] >= BLOW_UP_AFTER - ball.rested:
        flock.quiet[seat], flock.suspect[seat] = BLOW_UP_AFTER - ball.rested - 1, NO_BODY
    for tick in range(1, int(flock.quiet[seat]) + 1):
        if ball.perch != NO_BODY:
            point = flock.course[tick]
            watch_perch(world, ball, int(point.x[seat]), int(point.y[seat]), clock + tick)


@inlined
def _coast(flock: Flock) -> None:
    """Goes through the quiet ticks, and into the next as far as its sweep."""
    x, y, age, quiet = each(flock.x), each(flock.y), each(flock.age), each(flock.quiet)
    next_x, next_y, last_quiet = each(flock.course[1].x), each(flock.course[1].y), age + quiet
    anchor = each(flock.anchor_x), each(flock.anchor_y), each(flock.anchor_age)
    for tick in range(2, STRIDE + 1):
        point, going, age = flock.course[tick], age < last_quiet, age + 1
        if not bits(going):
            break
        x, y = where(going, next_x, x), where(going, next_y, y)
        next_x, next_y = where(going, each(point.x), next_x), where(going, each(point.y), next_y)
        anchor = _anchor_after(anchor, x, y, age)
    store(flock.x, 0, x)
    store(flock.y, 0, y)
    store(flock.vx, 0, next_x - x)
    store(flock.vy, 0, next_y - y)
    store(flock.age, 0, last_quiet + 1)
    _store_anchor(flock, anchor)


@inlined
def _anchor_after(anchor: Anchor, x: Lanes, y: Lanes, age: Lanes) -> Anchor:
    """`stillness_after`, with the age at which stillness began. Asking twice in one place does no harm."""
    dx, dy = x - anchor[0], y - anchor[1]
    moved = dx * dx + dy * dy >= STILL_RADIUS * STILL_RADIUS
    return where(moved, x, anchor[0]), where(moved, y, anchor[1]), where(moved, age, anchor[2])


@inlined
def _store_anchor(flock: Flock, anchor: Anchor) -> None:
    store(flock.anchor_x, 0, anchor[0])
    store(flock.anchor_y, 0, anchor[1])
    store(flock.anchor_age, 0, anchor[2])


@inlined
def _stalled(flock: Flock) -> int:
    """Step f, as far as finding the seats that it does something about."""
    anchor, age = (each(flock.anchor_x), each(flock.anchor_y), each(flock.anchor_age)), each(flock.age)
    anchor = _anchor_after(anchor, each(flock.x), each(flock.y), age)
    _store_anchor(flock, anchor)
    return bits((age - anchor[2] >= each(flock.stalls_after)) | (age >= MAX_AGE))


@inlined
def _strike(world: World, flight: Flight, flock: Flock, seat: int) -> bool:
    index, impact = int(flock.suspect[seat]), int(flock.impact[seat])
    set_clock(flock, seat, world, flight)
    count_contact(flight, index, 1)
    if impact > 0:
        strike_peg(world, flight, flight.balls[0], index, impact)
    return has_landed(flight)


@inlined
def _play_general_tick(world: World, flight: Flight, flock: Flock, seat: int) -> bool:
    ball = take_out(flock, seat, world, flight)
    move(world, flight, ball, int(flock.suspect[seat]))
    put_back(flock, seat, ball)
    return has_landed(flight)


@compiled
def _stall(world: World, flight: Flight, flock: Flock, seat: int) -> bool:
    ball = take_out(flock, seat, world, flight)
    if ball.live:
        handle_stall(world.rules, flight, ball)
    put_back(flock, seat, ball)
    return has_landed(flight)


@inlined
def has_landed(flight: Flight) -> bool:
    """Whether the first ball's flight is over, or its preview."""
    return (flight.balls[0].live == 0) | (flight.contacts >= flight.contact_limit)


@inlined
def _leave_trail(flight: Flight, flock: Flock) -> None:
    """Only a shot that has the bench to itself is ever traced."""
    age, quiet = int(flock.age[0]), int(flock.quiet[0])
    for tick in range(1, quiet + 1):
        at = age - quiet + tick - 2
        flight.trail[at, 0], flight.trail[at, 1] = flock.course[tick].x[0], flock.course[tick].y[0]
    flight.trail[age - 1, 0], flight.trail[age - 1, 1] = flock.x[0], flock.y[0]
