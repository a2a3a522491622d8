"""Dealt orange pegs, stuck balls, bars at an angle, and things that move."""

import itertools
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from pegenv import Board, Game
from pegenv.kernel.rules.events import Event
from tests.agreement import of_kind
from tests.kernel.stage import LET_FALL, board_with, life_of_a_ball, story
from tests.nasty import Dice

BRICK_BOARDS = Path(__file__).parents[2] / "scripts" / "yardstick" / "brick_boards.json"
BOWL = {"layout": "arc", "shape": "capsule", "x": 450, "y": 120, "r": 150, "start": -20, "end": 200}


def test_each_set_of_orange_pegs_is_as_likely_as_any_other():
    pegs = [{"x": 100 * k, "y": 500, "orange": k == 1, "never_orange": k == 2} for k in range(1, 8)]
    board = Board.from_dict({"pegs": pegs, "random_orange": 2})
    deals = Counter(
        tuple(index for index, peg in enumerate(Game(board, seed=seed).board.pegs) if peg.orange)
        for seed in range(1000)
    )
    assert set(deals) == {(0, *pair) for pair in itertools.combinations(range(2, 7), 2)}
    assert sum((count - 100) ** 2 / 100 for count in deals.values()) < 27.9  # Chi-squared's 99.9% point.


def test_a_seed_fixes_the_deal():
    board = Board.from_dict({"pegs": [{"layout": "ring", "x": 450, "y": 600, "r": 300}], "random_orange": 9})
    first, again, other = (Game(board, seed=seed) for seed in (3, 3, 4))
    assert first.board == again.board != other.board
    assert (first.orange_left, first.board.random_orange) == (9, 0)


def test_a_bowl_of_marked_pegs_lets_the_ball_go_and_still_scores():
    held, freed = (Game(board_with(pegs=[BOWL], stuck=stuck)) for stuck in ("end", "clear"))
    assert story(held.record(30000, 0, 0)).count("EXPIRE") == 1
    events = freed.record(30000, 0, 0)
    assert {"RELEASE", "DRAIN"} <= set(story(events))
    assert set(of_kind(events, Event.RELEASE)["body"]) <= set(of_kind(events, Event.CLEAR)["body"])
    assert freed.shoot(30000, 0, 0).pegs_cleared == len(of_kind(events, Event.MARK))


def test_a_bowl_of_blocks_holds_the_ball_as_before():
    held, still_held = (Game(board_with(BOWL, stuck=stuck)).record(30000, 0, 0) for stuck in ("end", "clear"))
    assert np.array_equal(held, still_held)


def test_few_shots_on_bricks_end_with_a_stuck_ball():
    endings = Counter()
    for seed, table in enumerate(json.loads(BRICK_BOARDS.read_text()) * 3):
        game, dice = Game(Board.from_dict(table | {"stuck": "clear"})), Dice(seed)
        while not game.terminated:
            shot = dice.randint(0, 65536), dice.randint(-game.arc, game.arc), dice.randint(0, 65536)
            endings[len(of_kind(game.record(*shot), Event.EXPIRE))] += 1
            game.shoot(*shot)
    assert endings[1] < endings.total() / 100


@pytest.mark.parametrize("angle", [90, -90, 180, 270, 360])
def test_a_bar_at_a_right_angle_is_an_upright_one(angle):
    bar = {"shape": "bar", "x": 460, "y": 400, "hp": 9}
    size = {"width": 21, "height": 90} if angle % 180 else {"width": 90, "height": 21}
    turned = Game(board_with(pegs=[bar | size | {"angle": angle}]))
    upright = Game(board_with(pegs=[bar | {"width": 90, "height": 21}]))
    assert np.array_equal(turned.record(31000, 3, 9000), upright.record(31000, 3, 9000))


def test_a_bar_at_45_degrees_turns_a_fall_to_the_right():
    bar = {"kind": "block", "shape": "bar", "x": 450, "y": 400, "width": 200, "height": 20, "angle": 45}
    game = Game(board_with(bar, ball_kinds={"normal": {"restitution": 256}}))
    hit = of_kind(game.record(*LET_FALL), Event.HIT)[0]
    assert hit["y"] == pytest.approx(40000 - 2000 * 2**0.5, abs=150)
    vx, vy = np.diff(game.trace(*LET_FALL), axis=0)[hit["tick"] - 1]
    assert (vx, vy) == pytest.approx((hit["value"] * 2**0.5, 22), abs=4)


@pytest.mark.parametrize(
    ("motion", "after_a_quarter"),
    [
        ({"kind": "orbit", "x": 450, "y": 500}, (450, 600)),
        ({"kind": "orbit", "x": 450, "y": 500, "clockwise": False}, (450, 400)),
        ({"kind": "slide", "dx": 200}, (650, 500)),
        ({"kind": "conveyor", "dy": 200}, (550, 550)),
        ({"kind": "conveyor", "dy": 200, "phase": 300}, (550, 500)),
    ],
)
def test_where_a_motion_leads(motion, after_a_quarter):
    game = Game(board_with(pegs=[{"x": 550, "y": 500, "motion": motion | {"period": 400}}]))
    assert (game.poses(100)[0, :2] / 100).tolist() == list(after_a_quarter)
    assert np.array_equal(game.poses(100), game.poses(500))


def test_a_wheel_keeps_its_shape():
    motion = {"kind": "orbit", "x": 450, "y": 600, "period": 1303}
    game = Game(
        board_with(pegs=[{"layout": "ring", "x": 450, "y": 600, "r": 400, "count": 7, "motion": motion}])
    )
    places = np.array([game.poses(clock)[:7, :2] @ (1, 1j) for clock in range(0, 1303, 17)])
    assert np.ptp(abs(places[:, :, None] - places[:, None]), axis=0).max() < 10  # A tenth of a pixel.


def test_a_rising_peg_throws_the_ball_higher_and_is_cleared():
    def rebound(peg):
        game = Game(board_with(pegs=[{"x": 450, **peg}]))
        hit = of_kind(game.record(*LET_FALL), Event.HIT)[0]
        assert game.copy().shoot(*LET_FALL).pegs_cleared == 1
        return hit["value"], hit["y"]

    impact, y = rebound({"y": 600, "motion": {"kind": "conveyor", "dy": -400, "period": 200}})
    assert impact == pytest.approx(rebound({"y": y / 100 + 24})[0] + 200, abs=25)


def test_a_conveyor_that_reappears_on_a_ball_lets_it_through():
    belt = {"kind": "block", "x": 450, "y": 300, "radius": 40}
    board = board_with(belt | {"motion": {"kind": "conveyor", "dx": 300, "period": 200, "phase": 198}})
    assert story(life_of_a_ball(board, 450, 300)) == ["DRAIN"]


def test_a_motion_that_is_too_fast_is_refused_with_the_period_to_use():
    with pytest.raises(ValueError, match="raise its period to 315"):
        board_with(
            pegs=[{"x": 550, "y": 500, "motion": {"kind": "orbit", "x": 450, "y": 500, "period": 314}}]
        )
