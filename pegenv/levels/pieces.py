"""The fixtures that siege levels are furnished with, and how one is put on the grid."""

from typing import NamedTuple

import numpy as np

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.rules.building import add_fixture
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.random import below, between, draw
from pegenv.kernel.rules.records import Array, Record, record
from pegenv.kernel.rules.state import Shape, World
from pegenv.levels.grid import CELLAR, COLUMNS, FIELD, FLOOR, PITCH, SKY, Grid, centre_of

_TRIES = 48  # Random places tried for a piece before its level is given up.
_MOST_POINTS = 5

UPPER = (SKY[1], FIELD[0] + 4)
LOWER = (FIELD[1] - 5, CELLAR[1])
ANYWHERE = (SKY[1], CELLAR[1])


class Piece(NamedTuple):
    """A fixture on a rectangle of cells. Lengths are in pixels, from the centre of the top left cell.

    `points` are a circle's centre, a bar's corners, or the joints of a chain of capsules.
    """

    kind: Kind
    shape: Shape = Shape.CIRCLE
    points: tuple[tuple[int, int], ...] = ((0, 0),)
    radius: int = 0
    size: tuple[int, int] = (1, 1)  # Columns and rows.
    zone: tuple[int, int] = ANYWHERE  # The first and last row that it may cover.
    inset: int = 0  # Columns that it keeps away from either wall.
    coins: int = 0
    kick: tuple[int, int] = (0, 0)
    travel: tuple[int, int] = (0, 0)
    orbit: int = 0
    turn: int = 0
    period: int = 0  # The shortest; each level draws one up to half as long again.

    @property
    def parts(self) -> int:
        return max(1, len(self.points) - 1)

    def within(self, zone: tuple[int, int]) -> "Piece":
        return self._replace(zone=zone)


BOULDER = Piece(Kind.BLOCK, radius=18)
LOG = Piece(Kind.BLOCK, Shape.CAPSULE, ((-10, -10), (76, 10)), 8, size=(2, 1))
JETTY = Piece(Kind.BLOCK, Shape.BAR, ((-14, -8), (80, 8)), size=(2, 1), zone=LOWER)
PILLAR = Piece(Kind.BLOCK, Shape.BAR, ((-10, -16), (10, 82)), size=(1, 2))
ARCH = Piece(Kind.BLOCK, Shape.CAPSULE, ((-12, 12), (22, -6), (66, -12), (110, -6), (144, 12)), 6, (3, 1))
SLIDE = Piece(Kind.BLOCK, Shape.CAPSULE, ((-12, -12), (14, 28), (50, 54), (94, 70), (144, 78)), 6, (3, 2))
BARREL = Piece(Kind.BARREL, radius=18, inset=1, coins=100)
GARGOYLE = Piece(Kind.GARGOYLE, radius=18, zone=LOWER, kick=(3, -8))
COG = Piece(Kind.COG, points=((33, 33),), radius=18, size=(2, 2), orbit=32, turn=360, period=140)
DRAWBRIDGE = Piece(Kind.DRAWBRIDGE, Shape.CAPSULE, ((-11, -11), (77, -11)), 6, (2, 2), turn=60, period=180)
PORTCULLIS = Piece(
    Kind.PORTCULLIS, Shape.BAR, ((-16, 40), (16, 84)), size=(1, 2), travel=(0, -58), period=150
)
CART = Piece(Kind.CART, Shape.BAR, ((-18, -9), (46, 9)), size=(4, 1), zone=LOWER, travel=(170, 0), period=260)
CALTROP = Piece(Kind.CALTROP, radius=10, inset=1)
HOLE = Piece(Kind.HOLE, radius=18, zone=FLOOR, coins=50)
JACKPOT = HOLE._replace(coins=200, inset=4)  # In the middle, where the picture guards it.

_PIECE = record(
    ("kind form parts radius columns rows first_row last_row inset", np.int64),
    ("coins kick_x kick_y dx dy orbit turn period", np.int64),
    ("x y", (np.int64, _MOST_POINTS)),
)


def tabulate(pieces: list[Piece]) -> Array:
    """Pieces as compiled code reads them: records, in sub-units."""
    table = np.zeros(len(pieces), _PIECE)
    for entry, piece in zip(table, pieces, strict=True):
        entry.kind, entry.form, entry.parts = piece.kind, piece.shape, piece.parts
        entry.columns, entry.rows = piece.size
        entry.first_row, entry.last_row = piece.zone
        for key in ("inset", "coins", "turn", "period"):
            entry[key] = getattr(piece, key)
        lengths = PIXEL * np.array([piece.radius, piece.orbit, *piece.kick, *piece.travel])
        entry.radius, entry.orbit, entry.kick_x, entry.kick_y, entry.dx, entry.dy = lengths
        entry.x, entry.y = PIXEL * np.resize(piece.points, (_MOST_POINTS, 2)).T
    return table


@compiled
def place_piece(world: World, taken: Array, grid: Grid, piece: Record, key: int) -> bool:
    """Puts a piece on free cells of its zone and takes them. Returns whether it found any."""
    across, down, looks = draw(key, 0), draw(key, 1), draw(key, 2)
    for attempt in range(_TRIES):
        column = between(across, attempt, piece.inset, COLUMNS - piece.inset - piece.columns)
        row = between(down, attempt, piece.first_row, piece.last_row + 1 - piece.rows)
        cells, last_row = (1 << piece.columns) - 1 << column, row + piece.rows - 1
        if (taken[row] | taken[last_row]) & cells == 0:  # No piece has more than two rows.
            taken[row] |= cells
            taken[last_row] |= cells
            _add_piece(world, piece, centre_of(grid, column, row), looks)
            return True
    return False


@inlined
def _add_piece(world: World, piece: Record, corner: tuple[int, int], key: int) -> None:
    """Half of all pieces are mirrored."""
    facing = 1 - 2 * below(key, 0, 2)
    left, top = corner[0] + (facing < 0) * (piece.columns - 1) * PITCH, corner[1]
    for part in range(piece.parts):
        x, x2 = left + facing * piece.x[part], left + facing * piece.x[part + 1]
        if piece.form == Shape.BAR and x > x2:
            x, x2 = x2, x
        at = (x, top + piece.y[part], x2, top + piece.y[part + 1])
        fixture = add_fixture(world, piece.kind, piece.form, at, piece.radius)
        fixture.coins, fixture.kick_x, fixture.kick_y = piece.coins, facing * piece.kick_x, piece.kick_y
        fixture.dx, fixture.dy, fixture.turn = facing * piece.dx, piece.dy, facing * piece.turn
        fixture.orbit, fixture.period = piece.orbit, piece.period + below(key, 1, piece.period // 2)
        fixture.phase = below(key, 2, piece.period)
