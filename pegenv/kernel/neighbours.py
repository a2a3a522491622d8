"""The bodies near each ball's course, handed out in vectors: a lane for each meeting of a seat and a body.

One ball may have a dozen neighbours while most have none, so a lane for each seat would mostly be empty.
Nothing here branches on how many a ball has, which the CPU could not guess.
"""

from .arithmetic import wide
from .bitsets import lowest_bit, members
from .boxes import bodies_meeting, pages, round_bodies
from .jit import inlined
from .layout import PAGE, SEATS, Array, Flock, Record


@inlined
def find_neighbours(bench: Array, flock: Flock) -> None:
    """Queues them in `flock.rounds` and `flock.others`, a page of a seat at a time."""
    rounds = others = 0
    for seat in members(flock.flying):
        world = bench[seat].world
        cells = flock.left[seat], flock.top[seat], flock.right[seat], flock.bottom[seat]
        for page in members(pages(world.rules)):
            nearby = bodies_meeting(world, page, cells)
            if world.rules.other_bodies:
                others = _append(flock.others, others, seat, page, nearby & ~round_bodies(world, page))
                nearby &= round_bodies(world, page)
            rounds = _append(flock.rounds, rounds, seat, page, nearby)
    flock.rounds.waiting, flock.others.waiting = rounds, others


@inlined
def _append(queue: Record, waiting: int, seat: int, page: int, bodies: int) -> int:
    group = queue.groups[waiting]
    group.seat, group.first, group.bodies = seat, page * PAGE, bodies
    return waiting + (bodies != 0)


@inlined
def next_meetings(queue: Record, meetings: Record) -> int:
    """Takes a vector's worth from a queue, or all that are left, and returns their lanes as a bit set."""
    waiting, lane = queue.waiting, 0
    while waiting and lane < SEATS:
        group = queue.groups[waiting - 1]
        slot = lowest_bit(wide(group.bodies))
        meetings.seat[lane], meetings.body[lane] = group.seat, wide(group.first) + slot
        group.bodies = rest = wide(group.bodies) ^ 1 << slot
        waiting, lane = waiting - (rest == 0), lane + 1
    queue.waiting = waiting
    return (1 << lane) - 1
