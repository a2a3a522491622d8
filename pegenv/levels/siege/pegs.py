"""A siege level's pegs: its picture on the grid, in every kind and shape."""

import numpy as np

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import lowest_bit, wide
from pegenv.kernel.rules.building import add_body
from pegenv.kernel.rules.kinds import TRAITS, Kind
from pegenv.kernel.rules.random import below, draw
from pegenv.kernel.rules.scoring import peg_value
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.world import Points, Shape, World
from pegenv.levels.classic import IS_PEG, PEG_RADIUS, PREFERS_ORANGE, jittered
from pegenv.levels.siege.biomes import PEG_MIX_SIZE, PEG_MIXES
from pegenv.levels.siege.grid import FIELD, PITCH, REACH, Grid, centre_of

_JITTER = REACH - PEG_RADIUS
_BAR_HALF_HEIGHT, _CAPSULE_RADIUS = 800, 1000
_JOIN_ONE_IN = 16  # For each shape: how seldom a peg joins its neighbour as a bar or a capsule.
_MONEY = np.array([0] * 58 + [1, 1, 1, 2, 2, 3])
_MOST_ORANGE_HP = Kind.STURDY.traits.hp
_LAYOUTS = 4  # Mirrored or not, on the grid's first column or its second.


def _masks(cells: Array) -> Array:
    """Some cells of each picture, by picture, layout and row of the picture."""
    bits = 1 << np.arange(cells.shape[-1])
    return np.stack([cells @ order << shift for order in (bits, bits[::-1]) for shift in (0, 1)], axis=1)


_PEG_CELLS, _ORANGE_CELLS = _masks(IS_PEG), _masks(PREFERS_ORANGE)


@inlined
def sketch_picture(slot: Slot, picture: int, key: int) -> None:
    """Takes the picture's cells that no corridor has, and notes them in `slot.sketch`."""
    for row in range(FIELD[0], FIELD[1] + 1):
        slot.sketch[row] = _PEG_CELLS[picture, key % _LAYOUTS, row - FIELD[0]] & ~slot.taken[row]
        slot.taken[row] |= slot.sketch[row]
    slot.sketch[FIELD[1] + 1] = 0


@compiled
def add_pegs(world: World, sketch: Array, grid: Grid, picture: int, key: int) -> None:
    """Turns the sketch into pegs. Three in four of those that prefer to be orange are."""
    for row in range(FIELD[0], FIELD[1] + 1):
        cells, wishes = sketch[row], _ORANGE_CELLS[picture, key % _LAYOUTS, row - FIELD[0]]
        while cells:
            column, dice = lowest_bit(cells), draw(key, world.rules.bodies)
            cell, join = 1 << column, (dice >> 32) % _JOIN_ONE_IN
            x, y = centre_of(grid, column, row)
            x, y = jittered(x, y, dice, _JITTER)
            at: Points = (x, y, x, y)
            shape, radius = Shape.CIRCLE.value, PEG_RADIUS
            if join == 0 and cells & cell << 1:
                shape, radius, cells = Shape.BAR.value, 0, cells ^ cell << 1
                at = (x - PEG_RADIUS, y - _BAR_HALF_HEIGHT, x + PITCH + PEG_RADIUS, y + _BAR_HALF_HEIGHT)
            elif join == 1 and sketch[row + 1] & cell:
                shape, radius, at = Shape.CAPSULE.value, _CAPSULE_RADIUS, (x, y, x, y + PITCH)
                sketch[row + 1] ^= cell
            add_body(world, Kind.NORMAL.value, shape, at, radius)
            world.states[world.rules.bodies - 1].orange = (wishes & cell != 0) & (dice >> 48 & 3 != 0)
            cells ^= cell


@compiled
def settle_oranges(world: World, count: int, key: int) -> None:
    """Changes pegs at random until exactly `count` are orange. There must be as many pegs."""
    first, pegs = world.rules.fixtures, world.rules.bodies - world.rules.fixtures
    orange = attempt = 0
    for index in range(first, first + pegs):
        orange += world.states[index].orange
    while orange != count:
        peg, wanted = world.states[first + below(key, attempt, pegs)], wide(orange < count)
        orange, attempt, peg.orange = orange + wanted - wide(peg.orange), attempt + 1, wanted


@compiled
def draw_kinds(world: World, biome: int, key: int) -> int:
    """Gives each peg its kind and money, and returns what they are all worth."""
    worth = 0
    for index in range(world.rules.fixtures, world.rules.bodies):
        peg, dice = world.bodies[index], draw(key, index)
        kind, money = PEG_MIXES[biome, dice % PEG_MIX_SIZE], _MONEY[(dice >> 16) % len(_MONEY)]
        if world.states[index].orange and TRAITS[kind].hp > _MOST_ORANGE_HP:  # It would decide the level.
            kind = Kind.STURDY.value
        peg.kind, peg.money, world.states[index].hp = kind, money, TRAITS[kind].hp
        worth += peg_value(world, index)
    return worth
