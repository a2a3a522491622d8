"""The `classic` family: a picture in round pegs, twelve of them orange."""

import numpy as np

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.building import add_body, begin_board, finish_level
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.random import below, between, draw
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.storage import Games, row_sizes
from pegenv.kernel.state.world import Shape
from pegenv.levels.generator import SPLIT_SIZE, Generator
from pegenv.levels.pictures import SHARED, TEST_ONLY
from pegenv.levels.stretch import stretch_board

COLUMNS, ROWS = 12, 11
PITCH = 6400
PEG_RADIUS = 1400
JITTER = 300  # Two pegs jittered toward each other still leave the ball's diameter plus 10 px.
ORANGE_PEGS = 12
_LEFT = (4800, 14800)  # The first column's x: both outer columns stay a ball and 11 px from the walls.
_TOP = (24000, 32000)
_SALT = 0x636C6173  # Keeps these draws apart from other families' with the same number.
_KINDS = np.array([Kind.NORMAL] * 24 + [Kind.FRAGILE] * 4 + [Kind.STURDY] * 3 + [Kind.SHOP])
_MONEY = np.array([0] * 60 + [1, 1, 2, 3])

PICTURES = SHARED | TEST_ONLY
PICTURE_COUNTS = len(SHARED), len(PICTURES)  # In every split, and in the test split.
_MARKS = np.array([[list(row) for row in text.split()] for text in PICTURES.values()])
IS_PEG, PREFERS_ORANGE = _MARKS != ".", _MARKS == "o"  # By picture, row and column.
_PEG_COUNTS = IS_PEG.sum(axis=(1, 2))
MOST_PEGS = int(_PEG_COUNTS.max())
# The picture, row and column of every peg, and where each picture's begin.
_CELLS, _FIRST_CELL = np.argwhere(IS_PEG).astype(np.int8), np.cumsum([0, *_PEG_COUNTS])


@inlined
def picture_of(number: int) -> int:
    """A level's index into PICTURES. Only the test split reaches the last few."""
    return number % (PICTURE_COUNTS[1] if SPLIT_SIZE <= number < 2 * SPLIT_SIZE else PICTURE_COUNTS[0])


@compiled
def _build(slot: Slot, number: int, stretch: int, library: Games) -> None:
    world = slot.world
    begin_board(world)
    key, picture = draw(_SALT, number), picture_of(number)
    layout, looks, oranges = draw(key, 0), draw(key, 1), draw(key, 2)
    left, top = between(layout, 0, _LEFT[0], _LEFT[1]), between(layout, 1, _TOP[0], _TOP[1])
    mirrored, first, orange = below(layout, 2, 2), _FIRST_CELL[picture], 0
    for index in range(_PEG_COUNTS[picture]):
        row, column = wide(_CELLS[first + index, 1]), wide(_CELLS[first + index, 2])
        dice = draw(looks, index)
        x, y = left + PITCH * (COLUMNS - 1 - column if mirrored else column), top + PITCH * row
        x, y = jittered(x, y, dice, JITTER)
        peg = add_body(world, _KINDS[dice >> 32 & 31], Shape.CIRCLE.value, (x, y, x, y), PEG_RADIUS)
        peg.money, state = _MONEY[dice >> 40 & 63], world.states[index]
        # Three in four get their wish.
        state.orange = PREFERS_ORANGE[picture, row, column] & (dice >> 48 & 3 != 0)
        orange += state.orange
    attempt = 0
    while orange < ORANGE_PEGS:
        state = world.states[below(oranges, attempt, world.rules.bodies)]
        orange, attempt, state.orange = orange + 1 - state.orange, attempt + 1, 1
    stretch_board(world, stretch)
    finish_level(world)


@inlined
def jittered(x: int, y: int, dice: int, most: int) -> tuple[int, int]:
    """A point moved by up to `most` along each axis. It uses the low 32 bits of `dice`."""
    span = 2 * most + 1
    return x + ((dice & 65535) * span >> 16) - most, y + ((dice >> 16 & 65535) * span >> 16) - most


def _labels(number: int) -> dict[str, str]:
    return {"name": f"classic-{number}-{list(PICTURES)[picture_of(number)]}"}


GENERATOR = Generator(_build, _labels, row_sizes(MOST_PEGS, 0), MOST_PEGS, designs=PICTURE_COUNTS)
