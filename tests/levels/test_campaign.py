import json
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import pegenv
from pegenv.boards.settings import Biome
from pegenv.levels.campaign import CAMPAIGN
from pegenv.levels.pictures import SHARED

NUMBERS = range(1, 49)
WINS = Path(__file__).parent.parent / "data" / "campaign_wins.json"


@pytest.fixture(scope="module")
def campaign():
    return [pegenv.make_level("campaign", number) for number in NUMBERS]


def test_it_is_48_named_levels_in_six_biomes_of_eight(campaign):
    assert len({board.name for board in campaign}) == 48
    assert [board.biome for board in campaign] == [biome for biome in get_args(Biome) for _ in range(8)]


def test_it_shows_every_picture_but_the_test_splits():
    assert {stage.picture for stage in CAMPAIGN} == set(SHARED)


def test_each_biome_has_its_own_fixtures(campaign):
    furniture = {
        (board.biome, frozenset((fixture.kind, fixture.shape) for fixture in board.fixtures))
        for board in campaign
    }
    assert len(furniture) == len({fixtures for _, fixtures in furniture}) == 6


def test_every_level_can_be_won_on_hard():
    wins = json.loads(WINS.read_text())
    for number in NUMBERS:
        game = pegenv.Game(pegenv.make_level("campaign", number, preset="hard"))
        for shot in wins[str(number)]:
            game.shoot(*shot)
        assert game.won, number


def test_the_aimer_wins_less_in_each_biome():
    rates = [
        pegenv.evaluate("aimer", "pegenv/Campaign-v0", 600, start_level=start, num_levels=8).win_rate.value
        for start in range(0, 48, 8)
    ]
    assert all(earlier > later for earlier, later in pairwise([1, *rates, 0]))


def test_difficulty_rises_with_the_level_number(campaign):
    difficulties = [pegenv.rate(board, games=12, num_threads=1).difficulty.value for board in campaign]
    ranks = np.argsort(np.argsort(difficulties))
    assert np.corrcoef(NUMBERS, ranks)[0, 1] >= 0.8
