"""In which of the plotted ticks a body could first be touched. These tests may cry wolf, but never miss.

They lower each seat's count of `quiet` ticks, and name the `suspect` of the tick after those, as in `sweep`.
"""

from .arithmetic import wide
from .bitsets import members
from .constants import SAMPLE_SPACING
from .events import NO_BODY
from .flock import each
from .jit import compiled, inlined
from .lanes import Lanes, bits, least, most, pick, single, store, where
from .layout import STRIDE, Array, Flight, Flock, Kind, Record, World
from .neighbours import find_neighbours, next_meetings
from .shapes import Pose, extent, pose, resting_pose
from .sweep import ANY_BODY, SLACK, sample_count, samples_near


@inlined
def look_out(bench: Array, flock: Flock) -> int:
    """Returns the seats whose suspect is NO_BODY, or a round peg whose place and reach are now noted."""
    store(flock.suspect, 0, each(flock.x) * 0 + NO_BODY)
    store(flock.reach, 0, each(flock.x) * 0)
    find_neighbours(bench, flock)
    while flock.rounds.waiting:
        _watch_round_bodies(bench, flock, next_meetings(flock.rounds, flock.meetings))
    suspect = each(flock.suspect)
    plain = flock.flying & bits((suspect == NO_BODY) | (suspect >= each(flock.first_peg)))
    while flock.others.waiting:
        plain &= ~_watch_other_bodies(bench, flock, next_meetings(flock.others, flock.meetings))
    return plain


@inlined
def _accuse(flock: Flock, seat: int, tick: float, body: int) -> None:
    """For a tick that is not after the seat's first eventful one."""
    alone = (tick < flock.quiet[seat]) | (flock.suspect[seat] == NO_BODY)
    flock.quiet[seat], flock.suspect[seat] = tick, body if alone else ANY_BODY


@inlined
def _position(flock: Flock, tick: int, seats: Lanes) -> tuple[Lanes, Lanes]:
    return pick(each(flock.course[tick].x), seats), pick(each(flock.course[tick].y), seats)


@inlined
def _watch_round_bodies(bench: Array, flock: Flock, lanes: int) -> None:
    meetings = flock.meetings
    for lane in members(lanes):
        body = bench[meetings.seat[lane]].world.bodies[meetings.body[lane]]
        meetings.x[lane], meetings.y[lane], meetings.radius[lane] = body.x, body.y, body.radius
    seats = each(meetings.seat)
    reach = single(each(meetings.radius)) + pick(each(flock.radius), seats)
    ticks = _first_tick_within(
        flock, seats, single(each(meetings.x)), single(each(meetings.y)), reach + SLACK
    )
    store(meetings.ticks, 0, ticks)
    for lane in members(lanes & bits(ticks <= pick(each(flock.quiet), seats))):
        seat = wide(meetings.seat[lane])
        if meetings.ticks[lane] <= flock.quiet[seat]:
            _accuse(flock, seat, meetings.ticks[lane], wide(meetings.body[lane]))
            flock.peg_x[seat], flock.peg_y[seat] = meetings.x[lane], meetings.y[lane]
            flock.reach[seat] = flock.radius[seat] + meetings.radius[lane]


@inlined
def _first_tick_within(flock: Flock, seats: Lanes, x: Lanes, y: Lanes, reach: Lanes) -> Lanes:
    """When the sweep of each of `seats` first comes within reach of (x, y), or else STRIDE."""
    # A sweep's start is left out, so that a ball can coast away from the peg that it just hit.
    first_sample = SAMPLE_SPACING / (pick(each(flock.max_speed), seats) + SAMPLE_SPACING)
    to_x, to_y = _position(flock, STRIDE, seats)
    now = first = reach * 0 + STRIDE
    for tick in range(STRIDE - 1, -1, -1):
        from_x, from_y = _position(flock, tick, seats)
        inverse = pick(each(flock.course[tick].inverse), seats)
        dx, dy, vx, vy = x - from_x, y - from_y, to_x - from_x, to_y - from_y
        nearest = least(most((dx * vx + dy * vy) * inverse, first_sample), 1)
        dx, dy = dx - nearest * vx, dy - nearest * vy
        now, to_x, to_y = now - 1, from_x, from_y
        first = where(dx * dx + dy * dy < reach * reach, now, first)
    return first


@compiled
def _watch_other_bodies(bench: Array, flock: Flock, lanes: int) -> int:
    """Bars, capsules, movers and pickups. Returns the seats that now suspect one of them.

    The box around such a body is mostly empty, so each tick that meets it gets the sweep's own test.
    """
    meetings, accused = flock.meetings, 0
    for lane in members(lanes):
        seat = bench[meetings.seat[lane]]
        box = _all_it_covers(seat.world, wide(meetings.body[lane]), seat.flight.balls[0].radius)
        meetings.x[lane], meetings.y[lane], meetings.x2[lane], meetings.y2[lane] = box
    store(meetings.ticks, 0, _ticks_in_box(flock, meetings))
    for lane in members(lanes & bits(each(meetings.ticks) > 0)):
        seat, index = wide(meetings.seat[lane]), wide(meetings.body[lane])
        world = bench[seat].world
        for tick in members(int(meetings.ticks[lane]) & (2 << int(flock.quiet[seat])) - 1):
            if _comes_near(world, bench[seat].flight, flock, seat, index, tick):
                _accuse(flock, seat, tick, ANY_BODY if world.bodies[index].kind == Kind.PICKUP else index)
                accused |= 1 << seat
                break
    return accused


@inlined
def _all_it_covers(world: World, index: int, margin: int) -> Pose:
    if index < world.rules.fixtures:
        box = world.fixtures[index]
        return box.left - margin, box.top - margin, box.right + margin, box.bottom + margin
    return extent(resting_pose(world.bodies[index]), margin + wide(world.bodies[index].radius))


@inlined
def _ticks_in_box(flock: Flock, meetings: Record) -> Lanes:
    """A bit set in each lane."""
    left, top, seats = single(each(meetings.x)), single(each(meetings.y)), each(meetings.seat)
    right, bottom = single(each(meetings.x2)), single(each(meetings.y2))
    ticks, (from_x, from_y) = left * 0, _position(flock, 0, seats)
    for tick in range(STRIDE):
        x, y = _position(flock, tick + 1, seats)
        across = (most(x, from_x) >= left) & (least(x, from_x) <= right)
        meets = across & (most(y, from_y) >= top) & (least(y, from_y) <= bottom)
        ticks, from_x, from_y = where(meets, ticks + (1 << tick), ticks), x, y
    return ticks


@inlined
def _comes_near(world: World, flight: Flight, flock: Flock, seat: int, index: int, tick: int) -> bool:
    x, y = int(flock.course[tick].x[seat]), int(flock.course[tick].y[seat])
    vx, vy = int(flock.course[tick + 1].x[seat]) - x, int(flock.course[tick + 1].y[seat]) - y
    body, at = world.bodies[index], pose(world, index, flight.start + int(flock.age[seat]) + tick + 1)
    reach = flight.balls[0].radius + body.radius
    return samples_near(body, at, reach, (x, y, vx, vy), sample_count(vx, vy)) != 0
