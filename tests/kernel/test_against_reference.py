"""The kernel equals the plain Python rules, tick for tick, on boards made to part them."""

import pytest

from pegenv import Board, Game, make_level
from pegenv.kernel.rules.events import Event
from tests.agreement import check_game, check_shot
from tests.nasty import Dice, brick_board, core_board, crowded_board, drawn_board, full_board, lively_board
from tests.reference import ReferenceGame


def kinds_of_event(history):
    return {kind for events in history for _, kind, *_ in events}


@pytest.mark.parametrize("seed", range(25))
def test_core_rules(seed):
    check_game(Board.from_dict(core_board(seed)), seed)


def test_fixtures_grip_and_odd_balls():
    seen = set()
    for seed in range(60):
        seen |= kinds_of_event(check_game(Board.from_dict(full_board(seed)), seed))
    assert seen == {event.name for event in Event} - {"RELEASE", "PORTAL"}, "the sample must reach every rule"


def test_boards_as_people_make_them():
    seen = set()
    for seed in range(30):
        seen |= kinds_of_event(check_game(Board.from_dict(drawn_board(seed, balls=2)), seed))
    assert "RELEASE" in seen, "the sample must free a stuck ball"


def test_bumpers_portals_and_smooth_motions():
    seen = set()
    for seed in range(24):
        kinds = ["normal", "heavy"] if seed % 6 == 5 else None
        seen |= kinds_of_event(check_game(Board.from_dict(lively_board(seed, balls=2)), seed, kinds))
    assert "PORTAL" in seen


@pytest.mark.parametrize("seed", range(2))
def test_as_many_bodies_as_a_board_can_have(seed):
    board = Board.from_dict(crowded_board(seed))
    assert len(board.bodies) == 512
    check_game(board, seed)


@pytest.mark.parametrize("family", ["classic", "siege", "arcade"])
def test_generated_levels(family):
    for number in range(3):
        check_game(make_level(family, number).replace(**{"balls": 3} if family == "arcade" else {}), number)


@pytest.mark.parametrize("seed", range(16))
def test_several_players_with_different_balls(seed):
    kinds = Dice(seed).choices(["normal", "heavy"], k=2 + seed % 2)
    check_game(Board.from_dict(full_board(1000 + seed, volley=1 + seed // 12)), seed, kinds)


@pytest.mark.parametrize("seed", range(4))
def test_several_players_on_drawn_boards(seed):
    check_game(Board.from_dict(drawn_board(1000 + seed, balls=2)), seed, ["normal", "heavy"])


def test_the_longest_volley():
    board = Board.from_dict(core_board(1, volley=64, balls=1, free_balls=0))
    assert "CLASH" in kinds_of_event(check_game(board, 0))


@pytest.mark.parametrize("gap", [-0.01, 0, 0.01])
@pytest.mark.parametrize(
    "body",
    [
        {"x": 474},
        {"shape": "bar", "x": 470, "width": 20, "height": 0.01},
        {"shape": "capsule", "x": 474, "x2": 800, "y2": 900},
    ],
    ids=["circle", "bar", "capsule"],
)
def test_a_ball_that_grazes_by_one_sub_unit(body, gap):
    """Culling that is not quite conservative loses exactly these contacts."""
    for y in (60, 200.5, 333.33, 700):
        board = Board.from_dict({"pegs": [body | {"x": body["x"] + gap, "y": y, "orange": True}]})
        check_shot(Game(board), ReferenceGame(board), (32768, 0, 0))


@pytest.mark.parametrize("seed", range(3))
def test_curves_of_bricks(seed):
    check_game(Board.from_dict(brick_board(seed) | {"balls": 2}), seed)
