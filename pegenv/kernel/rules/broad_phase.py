"""Which bodies a ball might touch.

The board is cut into at most 256 cells each way, and each body has a box of cells, a byte a side, that holds
it in every pose. So a new level needs no index built. A ball keeps a list of the bodies near it, and looks
through all the boxes again only when it leaves the region that the list was made for, or when a mover
may have come into it.
"""

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..state.records import Record
from ..state.world import MAX_NEARBY, PAGE, Ball, Box, Points, Rules, World
from .arithmetic import clamp
from .movers import furthest_move, is_mover, motion_of, ticks_to_restart
from .shapes import outer_radius, pose, resting_pose

LAST_CELL = 255
_TICKS_AHEAD = 12  # How far a ball's list of nearby bodies looks along its velocity,
_MARGIN = 1000  # and how far beyond that to every side.
_FOR_EVER = 2**62


@inlined
def page_count(rules: Rules) -> int:
    return wide(rules.bodies) + PAGE - 1 >> 6


@inlined
def is_present(world: World, index: int) -> bool:
    return wide(world.progress.present[index // PAGE]) >> index % PAGE & 1 != 0


@inlined
def remove_body(world: World, index: int) -> None:
    present = world.progress.present
    present[index // PAGE] = wide(present[index // PAGE]) & ~(1 << index % PAGE)


@inlined
def cells_of(rules: Rules, box: Box) -> Box:
    """A box in sub-units, as cells. Boxes that met still do."""
    shift = wide(rules.cell_shift) & 63
    return (
        clamp(box[0] >> shift, 0, LAST_CELL),
        clamp(box[1] >> shift, 0, LAST_CELL),
        clamp(box[2] >> shift, 0, LAST_CELL),
        clamp(box[3] >> shift, 0, LAST_CELL),
    )


@inlined
def extent(at: Points, margin: int) -> Box:
    x, y, x2, y2 = at
    return min(x, x2) - margin, min(y, y2) - margin, max(x, x2) + margin, max(y, y2) + margin


@inlined
def _meet(a: Box, b: Box) -> bool:
    return b[2] - a[0] | b[3] - a[1] | a[2] - b[0] | a[3] - b[1] >= 0


@inlined
def forget_nearby(ball: Ball) -> None:
    ball.nearby_until = 0


@inlined
def nearby_in(world: World, ball: Ball, cast: Box) -> int:
    """Which of a ball's `nearby` its centre might touch within a box, as a bit set."""
    left, top, right, bottom = _box(ball.region)
    ticks_left = ball.nearby_until - 1 - world.progress.clock
    if cast[0] - left | cast[1] - top | right - cast[2] | bottom - cast[3] | ticks_left < 0:
        _list_nearby(world, ball)
    found = 0
    for place in members((1 << wide(ball.nearby_count)) - 1):  # LLVM would unroll a `range`, for a loss.
        found |= wide(_meet(_box(ball.nearby[place]), cast)) << place
    return found


@compiled
def _list_nearby(world: World, ball: Ball) -> None:
    """An entry is one body. Only if there are too many does the last stand for all the rest."""
    ahead = ball.x, ball.y, ball.x + _TICKS_AHEAD * ball.vx, ball.y + _TICKS_AHEAD * ball.vy
    _set_box(ball.region, extent(ahead, _MARGIN))
    cells, count = cells_of(world.rules, extent(ahead, _MARGIN + ball.radius)), 0
    ball.nearby_until = _FOR_EVER
    for page in range(page_count(world.rules)):
        for bit in members(bodies_meeting(world.boxes[page], cells) & wide(world.progress.present[page])):
            index, entry = page * PAGE + bit, ball.nearby[min(count, MAX_NEARBY - 1)]
            reach = extent(resting_pose(world.bodies[index]), outer_radius(world.bodies[index]) + ball.radius)
            if is_mover(world, index):
                reach = _reach_of_mover(world, ball, index)
                if not _meet(reach, _box(ball.region)):
                    continue
            if count < MAX_NEARBY:
                entry.first, count = index, count + 1
                _set_box(entry, reach)
            else:
                _set_box(entry, _box(ball.region))
            entry.last = index
    ball.nearby_count = count


@compiled
def _reach_of_mover(world: World, ball: Ball, index: int) -> Box:
    """A box that holds the ball's centre if it touches a mover before `nearby_until`, which this lowers."""
    clock = world.progress.clock
    ticks = ticks_to_restart(motion_of(world, index), clock, _TICKS_AHEAD)
    ball.nearby_until = min(ball.nearby_until, clock + ticks)
    margin = outer_radius(world.bodies[index]) + ball.radius + furthest_move(ticks - 1)
    return extent(pose(world, index, clock), margin)


@inlined
def bodies_meeting(boxes: Record, cells: Box) -> int:
    left, top, right, bottom = np.uint8(cells[0]), np.uint8(cells[1]), np.uint8(cells[2]), np.uint8(cells[3])
    found = 0
    for bit in range(PAGE):
        across = (boxes.left[bit] <= right) & (boxes.right[bit] >= left)
        found |= wide(across & (boxes.top[bit] <= bottom) & (boxes.bottom[bit] >= top)) << bit
    return found


@inlined
def _box(area: Record) -> Box:
    return wide(area.left), wide(area.top), wide(area.right), wide(area.bottom)


@inlined
def _set_box(area: Record, box: Box) -> None:
    area.left, area.top, area.right, area.bottom = box
