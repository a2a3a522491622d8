"""The grid that a siege level is laid out on, which is what makes it permeable.

Each obstacle owns a rectangle of cells and reaches at most REACH beyond their centres, in any pose.
Two obstacles are then always a ball's diameter plus 10 px apart, and no distance need be measured.
A row of cells is a bit mask, with column 0 as the lowest bit.
"""

from typing import NamedTuple

from pegenv.kernel.compiler import inlined
from pegenv.kernel.rules.random import between

COLUMNS, ROWS = 13, 16
PITCH = 6600
REACH = 1800

# The first and last row of each part of the board. The picture fills the field, but for one column.
SKY, FIELD, CELLAR, FLOOR = (0, 1), (2, 12), (13, 14), (15, 15)

_LEFT = (4800, 6000)  # The outer columns keep the same gap from the walls.
_TOP = (13000, 15400)


class Grid(NamedTuple):
    """Where the centre of the top left cell lies."""

    left: int
    top: int


@inlined
def place_grid(key: int) -> Grid:
    return Grid(between(key, 0, _LEFT[0], _LEFT[1]), between(key, 1, _TOP[0], _TOP[1]))


@inlined
def centre_of(grid: Grid, column: int, row: int) -> tuple[int, int]:
    return grid.left + PITCH * column, grid.top + PITCH * row


@inlined
def cell_at(grid: Grid, x: int, y: int) -> tuple[int, int]:
    """The column and row of a point. Above the grid, the row is negative."""
    return (x - grid.left + PITCH // 2) // PITCH, (y - grid.top + PITCH // 2) // PITCH
