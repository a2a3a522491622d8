"""The campaign: 48 fixed siege levels, eight to a biome, from easy to hard.

`scripts/choose_campaign.py` chose the seeds and settings by measuring each candidate's difficulty.
"""

from typing import NamedTuple

import numpy as np

from pegenv.kernel.jit import inlined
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
    Stage("First Light", "smile", seed=1, balls=10, oranges=12, pickups=1, share=50),
    Stage("Sweetheart", "heart", seed=2, balls=10, oranges=12, pickups=1, share=50),
    Stage("Cabbage White", "butterfly", seed=3, balls=10, oranges=12, pickups=1, share=50),
    Stage("The Cottage", "house", seed=4, balls=10, oranges=12, pickups=1, share=50),
    Stage("Barn Cat", "cat", seed=5, balls=10, oranges=12, pickups=1, share=50),
    Stage("April Shower", "umbrella", seed=6, balls=10, oranges=12, pickups=1, share=50),
    Stage("Fairy Ring", "mushroom", seed=7, balls=10, oranges=12, pickups=1, share=50),
    Stage("Evensong", "bell", seed=8, balls=10, oranges=12, pickups=1, share=50),
    # Forest
    Stage("Old Growth", "fir", seed=10, balls=10, oranges=12, pickups=1, share=50),
    Stage("Toadstool Hollow", "mushroom", seed=11, balls=10, oranges=12, pickups=1, share=50),
    Stage("Birdsong", "music", seed=12, balls=10, oranges=12, pickups=1, share=50),
    Stage("Woodcutter's Hut", "house", seed=13, balls=10, oranges=12, pickups=1, share=50),
    Stage("Hawk Moth", "butterfly", seed=14, balls=10, oranges=12, pickups=1, share=50),
    Stage("The Lost Key", "key", seed=15, balls=10, oranges=12, pickups=1, share=50),
    Stage("Wildcat", "cat", seed=16, balls=10, oranges=12, pickups=1, share=50),
    Stage("Will-o'-the-Wisp", "ghost", seed=17, balls=10, oranges=12, pickups=1, share=50),
    # Harbour
    Stage("Fair Wind", "sailboat", seed=19, balls=10, oranges=12, pickups=1, share=50),
    Stage("Catch of the Day", "fish", seed=20, balls=10, oranges=12, pickups=1, share=50),
    Stage("Sea Shanty", "music", seed=21, balls=10, oranges=12, pickups=1, share=50),
    Stage("Drop Anchor", "anchor", seed=22, balls=10, oranges=12, pickups=1, share=50),
    Stage("Squall", "umbrella", seed=23, balls=10, oranges=12, pickups=1, share=50),
    Stage("Ferry Queue", "car", seed=24, balls=10, oranges=12, pickups=1, share=50),
    Stage("Fog Bell", "bell", seed=25, balls=10, oranges=12, pickups=1, share=50),
    Stage("Jolly Roger", "skull", seed=26, balls=10, oranges=12, pickups=1, share=50),
    # Desert
    Stage("Prickly Welcome", "cactus", seed=28, balls=10, oranges=12, pickups=1, share=50),
    Stage("Dune Buggy", "car", seed=29, balls=10, oranges=12, pickups=1, share=50),
    Stage("Noon Sun", "smile", seed=30, balls=10, oranges=12, pickups=1, share=50),
    Stage("Sands of Time", "hourglass", seed=31, balls=10, oranges=12, pickups=1, share=50),
    Stage("Mirage", "sailboat", seed=32, balls=10, oranges=12, pickups=1, share=50),
    Stage("Launch Site", "rocket", seed=33, balls=10, oranges=12, pickups=1, share=50),
    Stage("Last Oasis", "cactus", seed=34, balls=10, oranges=12, pickups=1, share=50),
    Stage("Buried King", "crown", seed=35, balls=10, oranges=12, pickups=1, share=50),
    # Glacier
    Stage("Tree Line", "fir", seed=37, balls=10, oranges=12, pickups=1, share=50),
    Stage("Ice Fishing", "fish", seed=38, balls=10, oranges=12, pickups=1, share=50),
    Stage("Pole Star", "star", seed=39, balls=10, oranges=12, pickups=1, share=50),
    Stage("Frozen Heart", "heart", seed=40, balls=10, oranges=12, pickups=1, share=50),
    Stage("Icebound", "anchor", seed=41, balls=10, oranges=12, pickups=1, share=50),
    Stage("Whiteout", "ghost", seed=42, balls=10, oranges=12, pickups=1, share=50),
    Stage("Black Ice", "diamond", seed=43, balls=10, oranges=12, pickups=1, share=50),
    Stage("Winter Palace", "castle", seed=44, balls=10, oranges=12, pickups=1, share=50),
    # Volcano
    Stage("Falling Star", "star", seed=46, balls=10, oranges=12, pickups=1, share=50),
    Stage("Forged in Fire", "key", seed=47, balls=10, oranges=12, pickups=1, share=50),
    Stage("Under Pressure", "diamond", seed=48, balls=10, oranges=12, pickups=1, share=50),
    Stage("Eruption", "rocket", seed=49, balls=10, oranges=12, pickups=1, share=50),
    Stage("Borrowed Time", "hourglass", seed=50, balls=10, oranges=12, pickups=1, share=50),
    Stage("Ashes", "skull", seed=51, balls=10, oranges=12, pickups=1, share=50),
    Stage("Obsidian Keep", "castle", seed=52, balls=10, oranges=12, pickups=1, share=50),
    Stage("Crown of Cinders", "crown", seed=53, balls=10, oranges=12, pickups=1, share=50),
]

_RECIPES = np.array([stage.recipe(number) for number, stage in enumerate(STAGES, 1)])


@inlined
def campaign_recipe(number: int) -> Recipe:
    picture, biome, seed, balls, oranges, pickups, share = _RECIPES[number - 1]
    return Recipe(picture, biome, seed, balls, oranges, pickups, share)
