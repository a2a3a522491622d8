import gymnasium as gym
import pytest

from pegenv import Game, make_level
from pegenv.levels.arcade.designs import SHARED, TEST_ONLY
from pegenv.levels.generator import SPLIT_SIZE
from tests.levels.layout.rules import flaws

DESIGNS = len(SHARED) + len(TEST_ONLY)


def design_of(board):
    return board.name.rpartition("-")[2]


@pytest.fixture(scope="module")
def one_of_each():
    return [make_level("arcade", SPLIT_SIZE + number) for number in range(DESIGNS)]


def test_every_design_keeps_the_familys_rules(one_of_each):
    assert len({design_of(board) for board in one_of_each}) == DESIGNS >= 24
    for board in one_of_each:
        assert board.width > board.height and 80 <= len(board.pegs) <= 140, board.name
        assert (board.rail_range, board.power_range, board.arc) == ((0.5, 0.5), (1, 1), 84)
        assert (board.aim_steps, board.stuck, Game(board).orange_left) == (10, "clear", 25)
        assert flaws(board) == [], board.name


def test_a_third_of_the_designs_move(one_of_each):
    assert sum(any(peg.moves for peg in board.pegs) for board in one_of_each) == DESIGNS // 3


@pytest.mark.parametrize("first", [0, 2 * SPLIT_SIZE], ids=["train", "validation"])
def test_only_the_test_split_has_the_last_designs(first):
    assert {design_of(make_level("arcade", first + number)) for number in range(DESIGNS)} == set(SHARED)


def test_a_level_depends_on_its_number_alone_and_levels_of_one_design_differ():
    levels = [make_level("arcade", 2 + lap * len(SHARED)) for lap in range(4)]
    assert levels[0] == make_level("arcade", 2) and {design_of(board) for board in levels} == {"mill"}
    assert len({tuple(peg.orange for peg in board.pegs) for board in levels}) == 4
    assert len({board.pegs[0].motion for board in levels}) == 4
    assert Game(levels[0], seed=1).hash() == Game(levels[0], seed=2).hash()


def test_the_environment_plays_the_same_levels():
    envs = gym.make_vec("pegenv/Arcade-v0", 8, split="test", num_threads=1).unwrapped
    _, info = envs.reset(seed=0)
    for index, level in enumerate(info["level"].tolist()):
        assert envs.game(index).hash() == Game(make_level("arcade", level)).hash()


def test_the_widest_stretch_makes_no_finding():
    for number in (6, 9, 15, 21):  # Two with wheels, and two with rows that slide.
        assert flaws(make_level("arcade", number, stretch=1.5)) == []
