"""The campaign: 48 fixed siege levels, eight to a biome, from easy to hard.

`scripts/choose_campaign.py` chose the seeds and settings by measuring each candidate's difficulty.
"""

from typing import NamedTuple

import numpy as np

from pegenv.kernel.compiler import inlined
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.storage import Games
from pegenv.levels.classic import PICTURES
from pegenv.levels.generator import Generator
from pegenv.levels.siege.biomes import BIOMES
from pegenv.levels.siege.layout import MOST_BODIES, ROW_SIZES, Design, build_siege

LEVELS_A_BIOME = 8


class Level(NamedTuple):
    name: str
    picture: str
    seed: int
    balls: int
    oranges: int
    pickups: int
    share: int

    def design(self, number: int) -> Design:
        picture, biome = list(PICTURES).index(self.picture), (number - 1) // LEVELS_A_BIOME
        return Design(picture, biome, self.seed, self.balls, self.oranges, self.pickups, self.share)


CAMPAIGN = [
    # Meadow
    Level("First Light", "smile", seed=105, balls=11, oranges=10, pickups=1, share=52),
    Level("Sweetheart", "heart", seed=205, balls=11, oranges=10, pickups=1, share=52),
    Level("Cabbage White", "butterfly", seed=303, balls=11, oranges=10, pickups=1, share=53),
    Level("The Cottage", "house", seed=400, balls=11, oranges=10, pickups=1, share=53),
    Level("Barn Cat", "cat", seed=501, balls=11, oranges=10, pickups=1, share=53),
    Level("April Shower", "umbrella", seed=604, balls=11, oranges=11, pickups=1, share=53),
    Level("Fairy Ring", "mushroom", seed=703, balls=11, oranges=11, pickups=1, share=54),
    Level("Evensong", "bell", seed=804, balls=11, oranges=11, pickups=1, share=54),
    # Forest
    Level("Old Growth", "fir", seed=901, balls=10, oranges=11, pickups=1, share=54),
    Level("Toadstool Hollow", "mushroom", seed=1001, balls=10, oranges=11, pickups=1, share=55),
    Level("Birdsong", "music", seed=1100, balls=10, oranges=11, pickups=1, share=55),
    Level("Woodcutter's Hut", "house", seed=1200, balls=10, oranges=11, pickups=1, share=55),
    Level("Hawk Moth", "butterfly", seed=1302, balls=10, oranges=11, pickups=1, share=56),
    Level("The Lost Key", "key", seed=1402, balls=10, oranges=11, pickups=1, share=56),
    Level("Wildcat", "cat", seed=1501, balls=10, oranges=11, pickups=1, share=56),
    Level("Will-o'-the-Wisp", "ghost", seed=1602, balls=10, oranges=12, pickups=1, share=56),
    # Harbour
    Level("Fair Wind", "sailboat", seed=1702, balls=10, oranges=12, pickups=2, share=57),
    Level("Catch of the Day", "fish", seed=1803, balls=10, oranges=12, pickups=2, share=57),
    Level("Sea Shanty", "music", seed=1905, balls=10, oranges=12, pickups=2, share=57),
    Level("Drop Anchor", "anchor", seed=2005, balls=10, oranges=12, pickups=2, share=58),
    Level("Squall", "umbrella", seed=2104, balls=10, oranges=12, pickups=2, share=58),
    Level("Ferry Queue", "car", seed=2200, balls=10, oranges=12, pickups=2, share=58),
    Level("Fog Bell", "bell", seed=2305, balls=10, oranges=12, pickups=2, share=59),
    Level("Jolly Roger", "skull", seed=2405, balls=10, oranges=12, pickups=2, share=59),
    # Desert
    Level("Prickly Welcome", "cactus", seed=2502, balls=9, oranges=13, pickups=2, share=59),
    Level("Dune Buggy", "car", seed=2602, balls=9, oranges=13, pickups=2, share=59),
    Level("Noon Sun", "smile", seed=2705, balls=9, oranges=13, pickups=2, share=60),
    Level("Sands of Time", "hourglass", seed=2804, balls=9, oranges=13, pickups=2, share=60),
    Level("Mirage", "sailboat", seed=2902, balls=9, oranges=13, pickups=2, share=60),
    Level("Launch Site", "rocket", seed=3000, balls=9, oranges=13, pickups=2, share=61),
    Level("Last Oasis", "cactus", seed=3103, balls=9, oranges=13, pickups=2, share=61),
    Level("Buried King", "crown", seed=3204, balls=9, oranges=13, pickups=2, share=61),
    # Glacier
    Level("Tree Line", "fir", seed=3300, balls=9, oranges=13, pickups=3, share=62),
    Level("Ice Fishing", "fish", seed=3401, balls=9, oranges=14, pickups=3, share=62),
    Level("Pole Star", "star", seed=3503, balls=9, oranges=14, pickups=3, share=62),
    Level("Frozen Heart", "heart", seed=3605, balls=9, oranges=14, pickups=3, share=62),
    Level("Icebound", "anchor", seed=3705, balls=9, oranges=14, pickups=3, share=63),
    Level("Whiteout", "ghost", seed=3802, balls=9, oranges=14, pickups=3, share=63),
    Level("Black Ice", "diamond", seed=3903, balls=9, oranges=14, pickups=3, share=63),
    Level("Winter Palace", "castle", seed=4004, balls=9, oranges=14, pickups=3, share=64),
    # Volcano
    Level("Falling Star", "star", seed=4101, balls=8, oranges=14, pickups=3, share=64),
    Level("Forged in Fire", "key", seed=4204, balls=8, oranges=14, pickups=3, share=64),
    Level("Under Pressure", "diamond", seed=4304, balls=8, oranges=14, pickups=3, share=65),
    Level("Eruption", "rocket", seed=4401, balls=8, oranges=15, pickups=3, share=65),
    Level("Borrowed Time", "hourglass", seed=4502, balls=8, oranges=15, pickups=3, share=65),
    Level("Ashes", "skull", seed=4603, balls=8, oranges=15, pickups=3, share=65),
    Level("Obsidian Keep", "castle", seed=4703, balls=8, oranges=15, pickups=3, share=66),
    Level("Crown of Cinders", "crown", seed=4802, balls=8, oranges=15, pickups=3, share=66),
]

_DESIGNS = np.array([level.design(number) for number, level in enumerate(CAMPAIGN, 1)])


@inlined
def _build(slot: Slot, number: int, stretch: int, library: Games) -> None:
    picture, biome, seed, balls, oranges, pickups, share = _DESIGNS[number - 1]
    build_siege(slot, Design(picture, biome, seed, balls, oranges, pickups, share), stretch)


def _labels(number: int) -> dict[str, str]:
    level = CAMPAIGN[number - 1]
    return {"name": level.name, "biome": list(BIOMES)[level.design(number).biome]}


GENERATOR = Generator(_build, _labels, ROW_SIZES, MOST_BODIES, range(1, len(CAMPAIGN) + 1))
