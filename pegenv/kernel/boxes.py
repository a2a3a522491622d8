"""The broad phase: every body has a coarse box, a byte a side, and a page of 64 is tested at once.

There is no grid to build for a new level, and the cost does not depend on where the bodies lie.
"""

from .arithmetic import clamp
from .jit import inlined
from .lanes import bits, load
from .layout import PAGE, Rules, World
from .shapes import Pose

# Boxes keep to 1..254, so that an inside-out one meets nothing.
FIRST_CELL, LAST_CELL = 1, 254
EVERYWHERE = (FIRST_CELL, FIRST_CELL, LAST_CELL, LAST_CELL)


@inlined
def page_count(rules: Rules) -> int:
    return (rules.bodies + PAGE - 1) // PAGE


@inlined
def pages(rules: Rules) -> int:
    """As a bit set."""
    return (1 << page_count(rules)) - 1


@inlined
def coarse(rules: Rules, box: Pose) -> Pose:
    """A box in sub-units, as cells. Boxes that met still do."""
    shift = rules.box_shift & 63
    return (
        clamp(box[0] >> shift, FIRST_CELL, LAST_CELL),
        clamp(box[1] >> shift, FIRST_CELL, LAST_CELL),
        clamp(box[2] >> shift, FIRST_CELL, LAST_CELL),
        clamp(box[3] >> shift, FIRST_CELL, LAST_CELL),
    )


@inlined
def bodies_meeting(world: World, page: int, cells: Pose) -> int:
    """A bit for each body of a page that is still there and may reach into a coarse box."""
    boxes = world.boxes[page]
    return bits(
        (load(boxes.left, 0, PAGE) <= cells[2])
        & (load(boxes.top, 0, PAGE) <= cells[3])
        & (load(boxes.right, 0, PAGE) >= cells[0])
        & (load(boxes.bottom, 0, PAGE) >= cells[1])
    )


@inlined
def round_bodies(world: World, page: int) -> int:
    return bits(load(world.boxes[page].is_round, 0, PAGE) > 0)


@inlined
def set_box(world: World, index: int, cells: Pose, is_round: bool) -> None:
    boxes, slot = world.boxes[index // PAGE], index % PAGE
    boxes.is_round[slot] = is_round
    boxes.left[slot], boxes.top[slot], boxes.right[slot], boxes.bottom[slot] = cells


@inlined
def erase_box(world: World, index: int) -> None:
    world.boxes[index // PAGE].left[index % PAGE] = LAST_CELL + 1


@inlined
def remove_body(world: World, index: int) -> None:
    world.wear[index].gone = 1
    erase_box(world, index)
