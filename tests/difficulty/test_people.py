"""People's games, set beside the ladder."""

import json

import numpy as np
import pytest
from scipy import stats

from pegenv.difficulty.people import FinishedGame, player_records
from pegenv.difficulty.scales import SCALE
from tests.difficulty.specimens import CHANCY

BOARDS = {level: CHANCY.replace(name=f"rated {level}") for level in (30, 40, 50, 60)}


def games(skill, seed, each=30, felt=None):
    """`felt` has the difficulty that a board really has for this player, where that is not as rated."""
    luck = np.random.default_rng(seed)
    return [
        FinishedGame(
            "someone",
            board,
            luck.random() < SCALE.win_chance(skill, (felt or {}).get(level, level)),
            level,
            level,
        )
        for level, board in BOARDS.items()
        for _ in range(each)
    ]


def test_the_interval_holds_a_known_skill_and_false_alarms_are_rare():
    results = [player_records(games(47, seed, each=10))[0] for seed in range(100)]
    assert 90 <= sum(each.skill.low <= 47 <= each.skill.high for each in results) <= 99
    assert sum(any(board.verdict != "agrees" for board in each.boards) for each in results) <= 5


@pytest.mark.parametrize(("level", "felt", "verdict"), [(40, 68, "harder"), (60, 32, "easier")])
def test_a_board_that_plays_unlike_its_rating_is_named(level, felt, verdict):
    (result,) = player_records(games(50, 0, felt={level: felt}))
    assert {each.difficulty: each.verdict for each in result.boards}[level] == verdict


@pytest.mark.parametrize(("won", "end"), [(True, 100), (False, 0)])
def test_one_board_won_always_or_never_gives_only_a_bound(won, end):
    (result,) = player_records([FinishedGame("someone", CHANCY, won, 50, 50)] * 5)
    assert end in (result.skill.low, result.skill.high)
    assert result.skill.high - result.skill.low < 60
    assert json.loads(json.dumps(result.to_dict()))["boards"][0]["expected"] is None


@pytest.mark.parametrize("skill", [29, 71])
def test_the_skill_of_one_who_seldom_wins_or_seldom_loses_is_covered(skill):
    """Of 30 games, one player in nine wins none, or all."""
    chance, covered = SCALE.win_chance(skill, 50), 0
    for wins in range(31):
        (result,) = player_records([FinishedGame("someone", CHANCY, n < wins, 50, 50) for n in range(30)])
        covered += stats.binom.pmf(wins, 30, chance) * (result.skill.low <= skill <= result.skill.high)
    assert covered > 0.95
