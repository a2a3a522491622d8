"""The ladder's players use walls, time what moves, and play any board."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import pegenv
from pegenv.boards import Board
from pegenv.evaluation.games import game_seeds, play_games
from pegenv.evaluation.lineup import ladder_players
from pegenv.kernel.rules.constants import PIXEL
from tests.nasty import drawn_board

BRICKS = Path(__file__).parents[2] / "scripts" / "yardstick" / "brick_boards.json"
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
    assert wins(board, "novice") < 20  # It never waits on purpose.
    assert wins(board, "casual") >= 36


def test_an_expert_waits_for_the_bucket():
    pegs = [{"x": x, "y": 1000, "orange": True} for x in (150, 750)]
    board, expert = (
        Board.from_dict({"balls": 1, "bucket_width": 40, "pegs": pegs}),
        pegenv.load_agent("expert"),
    )
    timed, hasty = (
        pegenv.rate(board, each, games=200, noise=0).total for each in (expert, replace(expert, moments=1))
    )
    assert timed.win_rate.low > hasty.win_rate.value


@pytest.mark.parametrize("bricks", [False, True])
def test_with_the_same_hand_each_wins_more_than_the_one_below(bricks):
    boards = {"board": list(map(Board.from_dict, json.loads(BRICKS.read_text())))} if bricks else {}
    rates = [
        play_games(
            player,
            game_seeds(0, 500),
            "pegenv/Arcade-v1",
            noise=0.25 / player.tremor,
            obs_mode="features",
            **boards,
        ).won.mean()
        for player in ladder_players().values()
    ]
    assert rates == sorted(set(rates))
    assert rates[-1] > rates[1] + 0.1


@pytest.mark.parametrize("seed", [0, 2, 3, 7])
def test_boards_that_use_every_rule_get_a_place(seed):
    board = Board.from_dict(drawn_board(seed, balls=2))
    assert 0 < pegenv.rate(board, games=2).difficulty.value < 100
