"""The six biomes: what stands in each, where its caltrops lie, and how tough its pegs are."""

from typing import NamedTuple

import numpy as np

from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.state.world import Shape
from pegenv.levels.siege.fixtures import Template, tabulate
from pegenv.levels.siege.grid import CELLAR, FIELD, FLOOR, SKY

PEG_MIX_SIZE = 64
UPPER = (SKY[1], FIELD[0] + 4)
LOWER = (FIELD[1] - 5, CELLAR[1])

BOULDER = Template(Kind.BLOCK, radius=18)
LOG = Template(Kind.BLOCK, Shape.CAPSULE, ((-10, -10), (76, 10)), 8, size=(2, 1))
JETTY = Template(Kind.BLOCK, Shape.BAR, ((-14, -8), (80, 8)), size=(2, 1), zone=LOWER)
PILLAR = Template(Kind.BLOCK, Shape.BAR, ((-10, -16), (10, 82)), size=(1, 2))
ARCH = Template(Kind.BLOCK, Shape.CAPSULE, ((-12, 12), (22, -6), (66, -12), (110, -6), (144, 12)), 6, (3, 1))
SLIDE = Template(Kind.BLOCK, Shape.CAPSULE, ((-12, -12), (14, 28), (50, 54), (94, 70), (144, 78)), 6, (3, 2))
BARREL = Template(Kind.BARREL, radius=18, inset=1, coins=100)
GARGOYLE = Template(Kind.GARGOYLE, radius=18, zone=LOWER, kick=(3, -8))
COG = Template(Kind.COG, points=((33, 33),), radius=18, size=(2, 2), orbit=32, turn=360, period=140)
DRAWBRIDGE = Template(Kind.DRAWBRIDGE, Shape.CAPSULE, ((-11, -11), (77, -11)), 6, (2, 2), turn=60, period=180)
PORTCULLIS = Template(
    Kind.PORTCULLIS, Shape.BAR, ((-16, 40), (16, 84)), size=(1, 2), travel=(0, -58), period=150
)
CART = Template(
    Kind.CART, Shape.BAR, ((-18, -9), (46, 9)), size=(4, 1), zone=LOWER, travel=(170, 0), period=260
)
CALTROP = Template(Kind.CALTROP, radius=10, inset=1)
HOLE = Template(Kind.HOLE, radius=18, zone=FLOOR, coins=50)
JACKPOT = HOLE._replace(coins=200, inset=4)  # In the middle, where the picture guards it.
_HOLES = [JACKPOT, HOLE, HOLE]


class Biome(NamedTuple):
    fixtures: list[Template]  # The largest first, while there is room.
    caltrops: list[Template]
    pegs: dict[Kind, int]  # Of every PEG_MIX_SIZE pegs; the rest are normal.


BIOMES = {
    "meadow": Biome(
        [ARCH.within(CELLAR), BOULDER, BOULDER, BARREL, BARREL, BARREL],
        [CALTROP.within(FLOOR)],
        {Kind.FRAGILE: 20, Kind.STURDY: 2, Kind.SHOP: 4, Kind.GATE: 1},
    ),
    "forest": Biome(
        [LOG, LOG, LOG.within(CELLAR), GARGOYLE, GARGOYLE, BARREL, BARREL],
        [CALTROP.within(CELLAR)] * 2,
        {Kind.FRAGILE: 12, Kind.STURDY: 6, Kind.SHOP: 4, Kind.GATE: 1},
    ),
    "harbour": Biome(
        [CART, DRAWBRIDGE, JETTY, BARREL, BARREL, BARREL],
        [CALTROP.within(LOWER), CALTROP.within(LOWER), CALTROP.within(FLOOR)],
        {Kind.FRAGILE: 8, Kind.STURDY: 6, Kind.SHOP: 8, Kind.GATE: 2, Kind.VAULT: 1},
    ),
    "desert": Biome(
        [COG, COG, PILLAR, PILLAR, BARREL],
        [CALTROP.within(FIELD), CALTROP.within(LOWER), CALTROP.within(LOWER)],
        {Kind.FRAGILE: 8, Kind.STURDY: 10, Kind.SHOP: 4, Kind.GATE: 2, Kind.VAULT: 2},
    ),
    "glacier": Biome(
        [SLIDE, ARCH, PORTCULLIS, PORTCULLIS, BARREL],
        [CALTROP.within(UPPER), CALTROP.within(FIELD), CALTROP.within(LOWER), CALTROP.within(LOWER)],
        {Kind.FRAGILE: 12, Kind.STURDY: 12, Kind.SHOP: 2, Kind.GATE: 4, Kind.VAULT: 1},
    ),
    "volcano": Biome(
        [CART, COG, DRAWBRIDGE, PORTCULLIS, GARGOYLE, GARGOYLE, BARREL],
        [CALTROP.within(UPPER)] * 2 + [CALTROP.within(FIELD)] + [CALTROP.within(LOWER)] * 2,
        {Kind.FRAGILE: 2, Kind.STURDY: 14, Kind.SHOP: 2, Kind.GATE: 5, Kind.VAULT: 2},
    ),
}


def _peg_mix(biome: Biome) -> list[Kind]:
    mix = [kind for kind, count in biome.pegs.items() for _ in range(count)]
    return mix + [Kind.NORMAL] * (PEG_MIX_SIZE - len(mix))


# For compiled code. A biome's are TEMPLATES[FIRST_TEMPLATE[biome] : FIRST_TEMPLATE[biome + 1]].
_BY_BIOME = [biome.fixtures + _HOLES + biome.caltrops for biome in BIOMES.values()]
MOST_FIXTURES = max(sum(template.parts for template in templates) for templates in _BY_BIOME)
MOST_MOVERS = max(sum(template.period > 0 for template in templates) for templates in _BY_BIOME)
TEMPLATES = tabulate([template for templates in _BY_BIOME for template in templates])
FIRST_TEMPLATE = np.cumsum([0, *map(len, _BY_BIOME)])
PEG_MIXES = np.array([_peg_mix(biome) for biome in BIOMES.values()])
