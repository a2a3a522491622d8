"""The pairs of a ball and a body near its path. A page of 64 boxes is tested at once.

One ball may have a dozen such bodies while most have none, so pairs are listed, and then get a lane each.
A pair is one number: its ball's lane in the lowest four bits, then its slot in four, then the body's index.
"""

import numpy as np

from ..compiler import inlined
from ..compiler.scalars import bit_count, lowest_bit, members, wide
from ..compiler.vectors import Vector, bits, converted, least, load, most, store
from ..rules.broad_phase import LAST_CELL
from ..state.records import Array, Record
from ..state.world import PAGE, PAGES, Box, World
from .batch import Boxes, each
from .workspace import BallBatch, Workspace

_AT_ONCE = 4  # Pairs that are listed from a group in one go.


@inlined
def lane_of(pair: int) -> int:
    return pair & 15


@inlined
def world_of(space: Workspace, pair: int) -> World:
    return space.slots[pair >> 4 & 15].world


@inlined
def index_of(pair: int) -> int:
    return pair >> 8 & 511


@inlined
def find_pairs(space: Workspace, lanes: int, box: Boxes) -> None:
    """Lists those with circles that stand still in `circles`, and the rest in `others`.

    Nothing here branches on how many bodies a ball has near it, which the CPU could not guess.
    """
    batch, circles, others, any_others = space.batch, 0, 0, lanes & space.batch.among_others
    reach = each(batch.radius) + each(batch.margin)
    _store_cells(batch, batch.left, box[0] - reach)
    _store_cells(batch, batch.top, box[1] - reach)
    _store_cells(batch, batch.right, box[2] + reach)
    _store_cells(batch, batch.bottom, box[3] + reach)
    for page in range(PAGES):
        lanes &= bits(each(batch.pages) > page)
        if not lanes:
            break
        for lane in members(lanes):
            slot = wide(batch.slot[lane])
            world = space.slots[slot].world
            cells = batch.left[lane], batch.top[lane], batch.right[lane], batch.bottom[lane]
            near = bodies_meeting(world.boxes[page], cells) & wide(world.progress.present[page])
            first, round_ones = page * PAGE << 8 | slot << 4 | lane, wide(world.still_circles[page])
            circles = _add_group(batch.circle_groups, circles, first, near & round_ones)
            if any_others:
                others = _add_group(batch.other_groups, others, first, near & ~round_ones)
    _list_pairs(batch.circles, batch.circle_groups, circles)
    _list_pairs(batch.others, batch.other_groups, others)


@inlined
def _store_cells(batch: BallBatch, field: Array, places: Vector) -> None:
    """`per_cell` is a power of two, so this is `cells_of` exactly."""
    store(field, 0, converted(least(most(places * each(batch.per_cell), 0), LAST_CELL), np.uint8))


@inlined
def bodies_meeting(boxes: Record, cells: Box) -> int:
    """Those of a page, as a bit set."""
    across = (load(boxes.left, 0, PAGE) <= cells[2]) & (load(boxes.right, 0, PAGE) >= cells[0])
    return bits(across & (load(boxes.top, 0, PAGE) <= cells[3]) & (load(boxes.bottom, 0, PAGE) >= cells[1]))


@inlined
def _add_group(groups: Array, count: int, first: int, bodies: int) -> int:
    groups[count].first, groups[count].bodies = first, bodies
    return count + (bodies != 0)


@inlined
def _list_pairs(found: Record, groups: Array, waiting: int) -> None:
    """Writes a few of each group, there or not. What is left of it goes to the back of the queue."""
    count = done = 0
    while done < waiting:
        first, bodies = groups[done].first, wide(groups[done].bodies)
        listed = min(bit_count(bodies), _AT_ONCE)
        for ahead in range(_AT_ONCE):
            found.pairs[count + ahead] = first + (lowest_bit(bodies) << 8)
            bodies &= bodies - 1
        count, done, waiting = count + listed, done + 1, _add_group(groups, waiting, first, bodies)
    found.count = count
