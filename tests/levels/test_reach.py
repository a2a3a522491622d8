import numpy as np
import pytest

from pegenv import Board, Game
from pegenv.difficulty.reach import unreachable
from pegenv.difficulty.tally import Tally
from pegenv.kernel.rules.events import Event
from pegenv.levels.reach import walled_off

BOX = {"layout": "outline", "points": [[300, 500], [600, 500], [600, 800], [300, 800]], "radius": 5}
INSIDE, OUTSIDE = {"x": 450, "y": 650, "orange": True}, {"x": 150, "y": 650, "orange": True}


def board(fixtures, pegs=(INSIDE, OUTSIDE), **keys):
    return Board.from_dict({"fixtures": fixtures, "pegs": list(pegs), **keys})


@pytest.mark.parametrize("drain", ["north", "east", "south", "west"])
def test_a_peg_in_a_box_is_out_of_reach(drain):
    assert walled_off(board([BOX], drain=drain)) == [4]
    assert walled_off(board([BOX | {"layout": "line", "count": 3}], drain=drain)) == []


def test_only_what_a_win_may_need_is_listed():
    blue, pickup = {"x": 450, "y": 650}, {"kind": "pickup", "x": 400, "y": 600}
    assert walled_off(board([pickup, BOX], [blue, OUTSIDE])) == [0]
    assert unreachable(board([pickup, BOX], [blue, OUTSIDE]), Tally()) == ([], [])
    with_quota = board([pickup, BOX], [blue, OUTSIDE], objective="quota", quota=10)
    assert unreachable(with_quota, Tally()) == ([], [0])
    assert walled_off(board([BOX], [blue, OUTSIDE], random_orange=1)) == [4]
    assert walled_off(board([BOX], [blue | {"never_orange": True}, {"x": 9, "y": 99}], random_orange=1)) == []


def test_the_boards_walls_help_to_seal_and_tilted_bars_do():
    corner = {"kind": "block", "shape": "bar", "x": 100, "y": 300, "width": 400, "height": 10, "angle": -45}
    side = {"kind": "block", "shape": "bar", "x": 220, "y": 100, "width": 10, "height": 240}
    peg = {"x": 80, "y": 200, "orange": True}
    assert walled_off(board([corner, side], [peg], rail_range=[0.5, 1])) == [2]
    assert walled_off(board([corner, side], [peg])) == []


def test_what_moves_or_breaks_seals_nothing_and_a_peg_may_come_out():
    slide = {"kind": "slide", "dx": 200, "period": 4000}
    assert walled_off(board([BOX | {"motion": slide}])) == []
    assert walled_off(board([], [INSIDE, BOX])) == []
    assert walled_off(board([BOX], [INSIDE | {"motion": slide}])) == []
    assert walled_off(board([BOX], [INSIDE | {"motion": slide | {"dx": 90}}])) == [4]
    belt = {"kind": "conveyor", "dx": 90, "period": 100, "phase": 50}
    assert walled_off(board([BOX], [INSIDE | {"motion": belt}])) == [4]


def test_no_ball_touches_what_is_said_to_be_out_of_reach():
    """Under a funnel from wall to wall, whose slit is about as wide as the ball."""
    chance, outcomes = np.random.default_rng(0), set()
    for slit in range(6, 24, 2):
        arm = {"kind": "block", "shape": "capsule", "x": 0, "y": 100, "x2": 148 - slit / 2, "y2": 300}
        peg = {"x": 150, "y": 340, "orange": True}
        game = Game(board([arm | {"radius": 2, "mirror": True}], [peg], width=300, height=400))
        shots = chance.integers([0, -35, 0], [65537, 36, 65537], (40, 3)).tolist()
        events = np.concatenate([game.record(*shot) for shot in shots])
        touched = bool(((events["kind"] == Event.HIT) & (events["body"] == 2)).any())
        outcomes.add((bool(walled_off(game.board)), touched))
    assert {(True, False), (False, True)} <= outcomes
    assert (True, True) not in outcomes


def test_a_portal_leads_into_a_box_and_is_no_wall():
    portal = {"kind": "portal", "x": 100, "y": 300, "to_x": 450, "to_y": 550}
    assert walled_off(board([BOX, portal])) == []
    assert walled_off(board([BOX, portal | {"to_x": 700}])) == [5]
    assert walled_off(board([portal | {"x": 450, "y": 650, "radius": 100, "to_x": 700}])) == []


@pytest.mark.parametrize(
    ("leaves", "stays"),
    [
        ({"kind": "ellipse", "rx": 100, "ry": 20}, {"kind": "ellipse", "rx": 40, "ry": 80}),
        (
            {"kind": "swing", "x": 450, "y": 300, "swing": 40},
            {"kind": "swing", "x": 450, "y": 300, "swing": 9},
        ),
    ],
)
def test_a_peg_may_come_out_on_a_curve(leaves, stays):
    assert walled_off(board([BOX], [INSIDE | {"motion": leaves | {"period": 1000}}])) == []
    assert walled_off(board([BOX], [INSIDE | {"motion": stays | {"period": 1000}}])) == [4]
