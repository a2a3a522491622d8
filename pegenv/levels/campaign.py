"""The campaign: 48 fixed siege levels, eight to a biome, from easy to hard.

`scripts/choose_campaign.py` chose the seeds and settings by measuring each candidate's difficulty.
"""

from typing import NamedTuple

import numpy as np

from pegenv.kernel.compiler import inlined
from pegenv.levels.classic import PICTURES
from pegenv.levels.siege import Recipe

STAGES_A_BIOME = 8


class Stage(NamedTuple):
    name: str
    picture: str
    seed: int
    balls: int
    oranges: int
    pickups: int
    share: int

    def recipe(self, number: int) -> Recipe:
        picture, biome = list(PICTURES).index(self.picture), (number - 1) // STAGES_A_BIOME
        return Recipe(picture, biome, self.seed, self.balls, self.oranges, self.pickups, self.share)


STAGES = [
    # Meadow
    Stage("First Light", "smile", seed=105, balls=11, oranges=10, pickups=1, share=52),
    Stage("Sweetheart", "heart", seed=205, balls=11, oranges=10, pickups=1, share=52),
    Stage("Cabbage White", "butterfly", seed=303, balls=11, oranges=10, pickups=1, share=53),
    Stage("The Cottage", "house", seed=400, balls=11, oranges=10, pickups=1, share=53),
    Stage("Barn Cat", "cat", seed=501, balls=11, oranges=10, pickups=1, share=53),
    Stage("April Shower", "umbrella", seed=604, balls=11, oranges=11, pickups=1, share=53),
    Stage("Fairy Ring", "mushroom", seed=703, balls=11, oranges=11, pickups=1, share=54),
    Stage("Evensong", "bell", seed=804, balls=11, oranges=11, pickups=1, share=54),
    # Forest
    Stage("Old Growth", "fir", seed=901, balls=10, oranges=11, pickups=1, share=54),
    Stage("Toadstool Hollow", "mushroom", seed=1001, balls=10, oranges=11, pickups=1, share=55),
    Stage("Birdsong", "music", seed=1100, balls=10, oranges=11, pickups=1, share=55),
    Stage("Woodcutter's Hut", "house", seed=1200, balls=10, oranges=11, pickups=1, share=55),
    Stage("Hawk Moth", "butterfly", seed=1302, balls=10, oranges=11, pickups=1, share=56),
    Stage("The Lost Key", "key", seed=1402, balls=10, oranges=11, pickups=1, share=56),
    Stage("Wildcat", "cat", seed=1501, balls=10, oranges=11, pickups=1, share=56),
    Stage("Will-o'-the-Wisp", "ghost", seed=1602, balls=10, oranges=12, pickups=1, share=56),
    # Harbour
    Stage("Fair Wind", "sailboat", seed=1702, balls=10, oranges=12, pickups=2, share=57),
    Stage("Catch of the Day", "fish", seed=1803, balls=10, oranges=12, pickups=2, share=57),
    Stage("Sea Shanty", "music", seed=1905, balls=10, oranges=12, pickups=2, share=57),
    Stage("Drop Anchor", "anchor", seed=2005, balls=10, oranges=12, pickups=2, share=58),
    Stage("Squall", "umbrella", seed=2104, balls=10, oranges=12, pickups=2, share=58),
    Stage("Ferry Queue", "car", seed=2200, balls=10, oranges=12, pickups=2, share=58),
    Stage("Fog Bell", "bell", seed=2305, balls=10, oranges=12, pickups=2, share=59),
    Stage("Jolly Roger", "skull", seed=2405, balls=10, oranges=12, pickups=2, share=59),
    # Desert
    Stage("Prickly Welcome", "cactus", seed=2502, balls=9, oranges=13, pickups=2, share=59),
    Stage("Dune Buggy", "car", seed=2602, balls=9, oranges=13, pickups=2, share=59),
    Stage("Noon Sun", "smile", seed=2705, balls=9, oranges=13, pickups=2, share=60),
    Stage("Sands of Time", "hourglass", seed=2804, balls=9, oranges=13, pickups=2, share=60),
    Stage("Mirage", "sailboat", seed=2902, balls=9, oranges=13, pickups=2, share=60),
    Stage("Launch Site", "rocket", seed=3000, balls=9, oranges=13, pickups=2, share=61),
    Stage("Last Oasis", "cactus", seed=3103, balls=9, oranges=13, pickups=2, share=61),
    Stage("Buried King", "crown", seed=3204, balls=9, oranges=13, pickups=2, share=61),
    # Glacier
    Stage("Tree Line", "fir", seed=3300, balls=9, oranges=13, pickups=3, share=62),
    Stage("Ice Fishing", "fish", seed=3401, balls=9, oranges=14, pickups=3, share=62),
    Stage("Pole Star", "star", seed=3503, balls=9, oranges=14, pickups=3, share=62),
    Stage("Frozen Heart", "heart", seed=3605, balls=9, oranges=14, pickups=3, share=62),
    Stage("Icebound", "anchor", seed=3705, balls=9, oranges=14, pickups=3, share=63),
    Stage("Whiteout", "ghost", seed=3802, balls=9, oranges=14, pickups=3, share=63),
    Stage("Black Ice", "diamond", seed=3903, balls=9, oranges=14, pickups=3, share=63),
    Stage("Winter Palace", "castle", seed=4004, balls=9, oranges=14, pickups=3, share=64),
    # Volcano
    Stage("Falling Star", "star", seed=4101, balls=8, oranges=14, pickups=3, share=64),
    Stage("Forged in Fire", "key", seed=4204, balls=8, oranges=14, pickups=3, share=64),
    Stage("Under Pressure", "diamond", seed=4304, balls=8, oranges=14, pickups=3, share=65),
    Stage("Eruption", "rocket", seed=4401, balls=8, oranges=15, pickups=3, share=65),
    Stage("Borrowed Time", "hourglass", seed=4502, balls=8, oranges=15, pickups=3, share=65),
    Stage("Ashes", "skull", seed=4603, balls=8, oranges=15, pickups=3, share=65),
    Stage("Obsidian Keep", "castle", seed=4703, balls=8, oranges=15, pickups=3, share=66),
    Stage("Crown of Cinders", "crown", seed=4802, balls=8, oranges=15, pickups=3, share=66),
]

_RECIPES = np.array([stage.recipe(number) for number, stage in enumerate(STAGES, 1)])


@inlined
def campaign_recipe(number: int) -> Recipe:
    picture, biome, seed, balls, oranges, pickups, share = _RECIPES[number - 1]
    return Recipe(picture, biome, seed, balls, oranges, pickups, share)
