"""The tuned path equals the rules, on boards made to part them."""

import json
from pathlib import Path

import pytest

from pegenv import Board
from pegenv.kernel.simd.workspace import LANES
from tests.agreement import check_lanes, check_side_by_side
from tests.nasty import (
    Dice,
    brick_board,
    clamped_board,
    core_board,
    crowded_board,
    drawn_board,
    full_board,
    lively_board,
)

BRICK_BOARDS = Path(__file__).parents[2] / "scripts" / "yardstick" / "brick_boards.json"


def compared(tables, kinds=lambda seed: None):
    return sum(check_lanes(Board.from_dict(table), seed, kinds(seed)) for seed, table in enumerate(tables))


@pytest.mark.parametrize(
    "make", [core_board, full_board, clamped_board, brick_board, drawn_board, lively_board]
)
def test_one_player(make):
    assert compared(make(seed) | {"balls": 3} for seed in range(2000, 2080)) > 2000


def test_the_benchmarks_brick_boards():
    assert compared(json.loads(BRICK_BOARDS.read_text())) > 2000


@pytest.mark.parametrize("volley", [2, 3, 7, LANES, LANES + 1])
def test_volleys(volley):
    tables = [
        make(seed) for seed in range(6) for make in (full_board, brick_board, drawn_board, lively_board)
    ]
    assert compared(table | {"volley": volley, "balls": 2} for table in tables) > 500


@pytest.mark.parametrize("volley", [1, 2, 5])
def test_several_players(volley):
    boards = {full_board: 18, brick_board: 18, drawn_board: 18, lively_board: 4}  # The last have long shots.
    tables = [make(seed) | {"volley": volley} for seed in range(18) for make in boards if seed < boards[make]]
    assert compared(tables, lambda seed: Dice(seed).choices(["normal", "heavy"], k=2 + seed % 2)) > 2000


def test_light_balls_thrown_about_by_heavy_ones():
    """Shut in, they grow old enough for drag, and at times are too fast for a lane."""
    ball = {"radius": 12, "launch_speed": 40, "restitution": 256}
    table = {
        "width": 100, "height": 100, "max_speed": 40, "gravity_accel": 0.02, "wall_restitution": 256,
        "bucket_width": 0, "volley": 5, "balls": 3,
        "ball_kinds": {"normal": ball, "heavy": ball | {"mass": 1000}},
        "fixtures": [{"kind": "block", "shape": "bar", "x": 50, "y": 100, "width": 100, "height": 2}],
        "pegs": [{"x": 1, "y": 1, "radius": 0.01, "orange": True, "hp": 30_000}],
    }  # fmt: skip
    assert compared([table], lambda seed: ["heavy", "normal", "heavy"]) == 63


def test_unlike_boards_side_by_side_play_as_they_do_alone():
    makers = (core_board, full_board, clamped_board, brick_board, drawn_board, lively_board)
    tables = [make(seed) for seed in range(3000, 3030) for make in makers] + [crowded_board(0)]
    tables += [full_board(volley, volley=volley) for volley in (LANES - 1, LANES, LANES + 1)]
    assert check_side_by_side([Board.from_dict(table) for table in tables], seed=0) > 1000
