"""The ladder's players use walls, time what moves, and play any board."""

import pytest

import pegenv
from pegenv.boards import Board
from pegenv.kernel.rules.constants import PIXEL
from tests.nasty import drawn_board

ONE_SHOT = {"balls": 1, "free_balls": 0}


def wins(board, agent):
    return pegenv.rate(board, agent, games=40).total.wins


def test_a_peg_under_a_roof_is_reached_off_the_wall():
    roof = {"kind": "block", "shape": "capsule", "x": 150, "y": 300, "x2": 250, "y2": 280, "radius": 8}
    cannon = {"rail_range": [0.5, 0.5], "power_range": [1, 1], "arc_rank": 7, "aim_steps": 10, **ONE_SHOT}
    peg = {"x": 200, "y": 450, "orange": True}
    board = Board.from_dict({**cannon, "width": 400, "fixtures": [roof], "pegs": [peg]})
    played = pegenv.rate(board, "novice", games=40).total
    path = pegenv.Game(board).preview(*played.quickest_win[0][:3], 1)
    assert played.wins >= 36
    assert abs(path[:, 0] / PIXEL - 200).max() > 180


def test_a_cannon_that_can_only_drop_waits_for_a_moving_peg():
    orbit = {"kind": "orbit", "x": 450, "y": 500, "period": 360}
    cannon = {"rail_range": [0.5, 0.5], "power_range": [0, 0], **ONE_SHOT}
    board = Board.from_dict({**cannon, "pegs": [{"x": 560, "y": 500, "orange": True, "motion": orbit}]})
    assert wins(board, "random") == 0
    assert wins(board, "casual") >= 36


@pytest.mark.parametrize("seed", [0, 2, 3, 7])
def test_boards_that_use_every_rule_get_a_place(seed):
    board = Board.from_dict(drawn_board(seed, balls=2))
    assert 0 < pegenv.rate(board, games=2).difficulty.value < 100
