"""The six biomes: what stands in each, where its caltrops lie, and how tough its pegs are."""

from typing import NamedTuple

import numpy as np

from pegenv.kernel.rules.kinds import Kind
from pegenv.levels.siege.fixtures import (
    ARCH,
    BARREL,
    BOULDER,
    CALTROP,
    CART,
    COG,
    DRAWBRIDGE,
    GARGOYLE,
    HOLE,
    JACKPOT,
    JETTY,
    LOG,
    LOWER,
    PILLAR,
    PORTCULLIS,
    SLIDE,
    UPPER,
    Template,
    tabulate,
)  # fmt: skip
from pegenv.levels.siege.grid import CELLAR, FIELD, FLOOR

PEG_MIX_SIZE = 64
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
