"""What each body does to a ball, as `Game.record` tells it, with values worked out from the rules."""

import numpy as np
import pytest

from pegenv import Board, Game
from pegenv.kernel.rules.events import Event
from tests.agreement import of_kind, path_of
from tests.kernel.stage import DEATHS, LET_FALL, board_with, story
from tests.nasty import Dice, full_board

BELOW = {"x": 450, "y": 300}


def test_a_record_is_in_time_order_and_changes_nothing():
    for seed in range(20):
        board = Board.from_dict(full_board(seed, volley=3))
        game = Game(board)
        before, events = game.hash(), game.record(*Dice(seed).shot(board.arc))
        assert game.hash() == before
        assert (np.diff(events["tick"]) >= 0).all()
        deaths = of_kind(events, *DEATHS)
        assert sorted(deaths["ball"]) == [0, 1, 2]
        for death in deaths:
            assert path_of(events, death["ball"])[-1].tolist() == [death["x"], death["y"]]


def test_a_peg_is_damaged_marked_and_cleared_only_when_the_shot_is_over():
    events = Game(board_with(pegs=[{"x": 460, "y": 300, "kind": "shop", "money": 2}])).record(*LET_FALL)
    assert [name for name in story(events) if name != "WALL"] == ["HIT", "DAMAGE", "DRAIN"]
    events = Game(board_with(pegs=[{"x": 460, "y": 300, "money": 2}])).record(*LET_FALL)
    assert [name for name in story(events) if name != "WALL"] == ["HIT", "DAMAGE", "MARK", "DRAIN", "CLEAR"]
    (cleared,) = of_kind(events, Event.CLEAR)
    assert (cleared["tick"], cleared["ball"], cleared["body"], cleared["value"]) == (
        events["tick"][-1],
        -1,
        0,
        60,
    )


def test_a_barrel_shatters_at_its_second_hit_and_pays_unmultiplied():
    game = Game(board_with(BELOW | {"kind": "barrel", "coins": 70}))
    assert story(game.record(*LET_FALL)) == ["HIT", "DAMAGE", "HIT", "DAMAGE", "SHATTER", "DRAIN"]
    result = game.shoot(*LET_FALL)
    assert (result.reward, result.coins, result.pegs_cleared, game.present[0]) == (70, 70, 0, False)


def test_a_gargoyle_adds_its_kick():
    def velocity_after_the_hit(fixture):
        events = Game(board_with(BELOW | fixture)).record(*LET_FALL)
        tick = of_kind(events, Event.HIT)["tick"][0]
        return np.diff(path_of(events), axis=0)[tick - 1]

    kicked = velocity_after_the_hit({"kind": "gargoyle", "kick_x": 3, "kick_y": -2})
    assert (kicked - velocity_after_the_hit({"kind": "block", "radius": 18})).tolist() == [300, -200]


@pytest.mark.parametrize(("kind", "end", "pay"), [("caltrop", "SPIKE", 0), ("hole", "SWALLOW", 200)])
def test_caltrops_and_holes_end_the_ball_without_a_catch(kind, end, pay):
    game = Game(board_with(BELOW | {"kind": kind}, bucket_width=900))
    assert story(game.record(*LET_FALL)) == [end]
    result = game.shoot(*LET_FALL)
    assert (result.reward, result.coins, result.caught, result.balls_left) == (pay, pay, 0, 9)


def test_a_pickup_is_collected_once_and_does_not_touch_the_ball():
    game = Game(board_with(BELOW | {"kind": "pickup"}))
    assert story(game.record(*LET_FALL)) == ["COLLECT", "DRAIN"]
    assert np.array_equal(game.trace(*LET_FALL), Game(board_with()).trace(*LET_FALL))
    game.shoot(*LET_FALL)
    assert (game.pickups_left, story(game.record(*LET_FALL))) == (0, ["DRAIN"])


@pytest.mark.parametrize(
    ("quota", "pickup_x", "won"), [(400, 450, True), (401, 450, False), (400, 100, False)]
)
def test_a_quota_is_won_at_the_end_with_the_coins_and_every_pickup(quota, pickup_x, won):
    fixtures = BELOW | {"kind": "hole"}, {"kind": "pickup", "x": pickup_x, "y": 100}
    game = Game(board_with(*fixtures, objective="quota", quota=quota, balls=2))
    results = [game.shoot(*LET_FALL) for _ in range(2)]
    assert [(result.terminated, result.won) for result in results] == [(False, False), (True, won)]


def test_the_preview_ends_at_the_second_contact_and_ignores_cleared_pegs():
    game = Game(board_with(pegs=[BELOW]))
    first, second = of_kind(game.record(*LET_FALL), Event.HIT)["tick"][:2]
    assert np.array_equal(game.preview(*LET_FALL), game.trace(*LET_FALL)[:second])
    assert len(game.preview(*LET_FALL, contacts=1)) == first
    game.shoot(*LET_FALL)
    assert np.array_equal(game.preview(*LET_FALL), Game(board_with()).trace(*LET_FALL))


@pytest.mark.parametrize(
    "fixture",
    [
        {"kind": "barrel"},
        {"kind": "gargoyle"},
        {"kind": "cog", "orbit": 5},
        {"kind": "drawbridge", "x": 400, "x2": 500, "y2": 300},
        {"kind": "portcullis", "width": 100, "height": 10},
        {"kind": "cart", "width": 300, "height": 10},
    ],
    ids=lambda fixture: fixture["kind"],
)
def test_the_preview_stops_at_an_unpredictable_fixture(fixture):
    game = Game(board_with(BELOW | fixture))
    first = of_kind(game.record(*LET_FALL), Event.HIT)["tick"][0]
    assert np.array_equal(game.preview(*LET_FALL), game.trace(*LET_FALL)[:first])


def test_clears_go_to_the_player_that_marked_them():
    """Player 1 fires from the east, so its ball falls from (870, 600)."""
    game = Game(board_with(pegs=[{"x": 460, "y": 300}, {"x": 860, "y": 800, "money": 1}]), players=2)
    assert [result.reward for result in game.shoot_together([LET_FALL, LET_FALL])] == [10, 35]
