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
_SHARED_COUNT, _PICTURE_COUNT = len(SHARED), len(PICTURES)
_CELLS = [
    [
        (column, row, mark == "o")
        for row, line in enumerate(text.split())
        for column, mark in enumerate(line)
        if mark != "."
    ]
    for text in PICTURES.values()
]
MOST_PEGS = max(map(len, _CELLS))
PEG_COUNTS = np.array([len(cells) for cells in _CELLS])
# By picture and peg: its column, its row, and whether it prefers to be orange.
PEG_CELLS = np.array([cells + [(0, 0, False)] * (MOST_PEGS - len(cells)) for cells in _CELLS], np.int8)


@inlined
def picture_of(number: int) -> int:
    """A level's index into PICTURES. Only the test split reaches the last few."""
    return number % (_PICTURE_COUNT if SPLIT_SIZE <= number < 2 * SPLIT_SIZE else _SHARED_COUNT)


@compiled
def _build(slot: Slot, number: int, stretch: int, library: Games) -> None:
    world = slot.world
    begin_board(world)
    key, picture = draw(_SALT, number), picture_of(number)
    layout, looks, oranges = draw(key, 0), draw(key, 1), draw(key, 2)
    left, top = between(layout, 0, _LEFT[0], _LEFT[1]), between(layout, 1, _TOP[0], _TOP[1])
    mirrored, orange = below(layout, 2, 2), 0
    for index in range(PEG_COUNTS[picture]):
        column, row = wide(PEG_CELLS[picture, index, 0]), wide(PEG_CELLS[picture, index, 1])
        dice = draw(looks, index)
        x, y = left + PITCH * (COLUMNS - 1 - column if mirrored else column), top + PITCH * row
        x, y = jittered(x, y, dice, JITTER)
        peg = add_body(world, _KINDS[dice >> 32 & 31], Shape.CIRCLE.value, (x, y, x, y), PEG_RADIUS)
        peg.money, state = _MONEY[dice >> 40 & 63], world.states[index]
        state.orange = PEG_CELLS[picture, index, 2] & (dice >> 48 & 3 != 0)  # Three in four get their wish.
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


GENERATOR = Generator(
    _build, _labels, row_sizes(MOST_PEGS, 0), MOST_PEGS, designs=(_SHARED_COUNT, _PICTURE_COUNT)
)
