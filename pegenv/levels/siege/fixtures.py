"""A template for a siege level's fixture, and how one is put on the grid."""

from typing import NamedTuple

import numpy as np

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.rules.building import add_fixture, add_motion
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.random import below, between, draw
from pegenv.kernel.state.records import Array, Record, record
from pegenv.kernel.state.world import Shape, World
from pegenv.levels.siege.grid import CELLAR, COLUMNS, PITCH, SKY, Grid, centre_of

_TRIES = 48  # Random places tried for a template before its level is given up.
_MOST_POINTS = 5
ANYWHERE = (SKY[1], CELLAR[1])


class Template(NamedTuple):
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

    def within(self, zone: tuple[int, int]) -> "Template":
        return self._replace(zone=zone)


_TEMPLATE = record(
    ("kind form parts radius columns rows first_row last_row inset", np.int64),
    ("coins kick_x kick_y path dx dy orbit turn period", np.int64),
    ("x y", (np.int64, _MOST_POINTS)),
)


def tabulate(templates: list[Template]) -> Array:
    """Templates as compiled code reads them: records, in sub-units."""
    table = np.zeros(len(templates), _TEMPLATE)
    for entry, template in zip(table, templates, strict=True):
        entry.kind, entry.form, entry.parts = template.kind, template.shape, template.parts
        entry.path = template.kind.traits.path or 0
        entry.columns, entry.rows = template.size
        entry.first_row, entry.last_row = template.zone
        for key in ("inset", "coins", "turn", "period"):
            entry[key] = getattr(template, key)
        lengths = PIXEL * np.array([template.radius, template.orbit, *template.kick, *template.travel])
        entry.radius, entry.orbit, entry.kick_x, entry.kick_y, entry.dx, entry.dy = lengths
        entry.x, entry.y = PIXEL * np.resize(template.points, (_MOST_POINTS, 2)).T
    return table


@compiled
def place_fixture(world: World, taken: Array, grid: Grid, template: Record, key: int) -> bool:
    """Puts a template on free cells of its zone and takes them. Returns whether it found any."""
    across, down, looks = draw(key, 0), draw(key, 1), draw(key, 2)
    for attempt in range(_TRIES):
        column = between(across, attempt, template.inset, COLUMNS - template.inset - template.columns)
        row = between(down, attempt, template.first_row, template.last_row + 1 - template.rows)
        cells, last_row = (1 << template.columns) - 1 << column, row + template.rows - 1
        if (taken[row] | taken[last_row]) & cells == 0:  # No template has more than two rows.
            taken[row] |= cells
            taken[last_row] |= cells
            _add_parts(world, template, centre_of(grid, column, row), looks)
            return True
    return False


@inlined
def _add_parts(world: World, template: Record, corner: tuple[int, int], key: int) -> None:
    """Half of all templates are mirrored."""
    facing = 1 - 2 * below(key, 0, 2)
    left, top = corner[0] + (facing < 0) * (template.columns - 1) * PITCH, corner[1]
    for part in range(template.parts):
        x, x2 = left + facing * template.x[part], left + facing * template.x[part + 1]
        if template.form == Shape.BAR and x > x2:
            x, x2 = x2, x
        at = (x, top + template.y[part], x2, top + template.y[part + 1])
        fixture = add_fixture(world, template.kind, template.form, at, template.radius)
        fixture.coins = template.coins
        fixture.kick_x, fixture.kick_y = facing * template.kick_x, template.kick_y
        if template.period:
            motion = add_motion(world, template.path)
            motion.dx, motion.dy, motion.turn = facing * template.dx, template.dy, facing * template.turn
            motion.orbit, motion.phase = template.orbit, below(key, 2, template.period)
            motion.period = template.period + below(key, 1, template.period // 2)
