"""The cannon's ranges, the fine aim, and waiting."""

import math

import numpy as np
import pytest

from pegenv import Game, make_level
from tests.kernel.stage import board_with

SHOTS = [(0, -35, 0), (12345, 7, 54321), (65536, 35, 65536)]


@pytest.mark.parametrize(("rail_t", "aim", "power"), SHOTS)
def test_a_knob_runs_over_its_range(rail_t, aim, power):
    board = make_level("classic", 3)
    ranged = Game(board.replace(rail_range=[0.25, 0.75], power_range=[0.5, 1]))
    expected = Game(board).trace(16384 + rail_t // 2, aim, 32768 + power // 2)
    assert np.array_equal(ranged.trace(rail_t, aim, power), expected)


def test_a_fixed_cannon_ignores_the_rail_and_the_power():
    game = Game(board_with(rail_range=[0.5, 0.5], power_range=[1, 1]))
    assert [game.trace(knob, 0, knob)[0].tolist() for knob in (0, 999, 65536)] == [[45000, 3922]] * 3


@pytest.mark.parametrize("steps", [7, 10, 256])
def test_whole_degrees_play_as_before(steps):
    board = make_level("classic", 5).replace(volley=3)
    fine, whole = Game(board.replace(aim_steps=steps)), Game(board)
    assert fine.arc == 35 * steps
    for rail_t, aim, power in SHOTS:
        assert fine.shoot(rail_t, aim * steps, power) == whole.shoot(rail_t, aim, power)


def test_a_fine_aim_points_where_it_says():
    ball = {"normal": {"launch_speed": 40}}
    game = Game(board_with(aim_steps=10, max_speed=40, gravity_accel=0.02, ball_kinds=ball))
    for aim in range(-350, 351, 13):
        x, y = game.trace(32768, aim, 65536)[0].tolist()
        assert math.degrees(math.atan2(45000 - x, y - 3002)) == pytest.approx(aim / 10, abs=0.04)
    with pytest.raises(ValueError, match="-350 to 350"):
        game.shoot(0, 351, 0)


def test_a_wait_runs_the_clock_but_is_not_among_the_ticks():
    game = Game(board_with())
    ticks = game.copy().shoot(32768, 0, 0).ticks
    assert game.shoot(32768, 0, 0, wait=30_000).ticks == ticks
    assert game.clock == 30_000 + ticks


def test_waiting_times_the_bucket():
    game = Game(board_with(bucket_width=120))
    caught = game.simulate([(32768, 0, 0, wait) for wait in range(520)]).caught
    assert (
        caught.sum() == 2 * 41
    )  # Twice in its round trip, the bucket takes 40 ticks to pass under the ball.


@pytest.mark.parametrize("wait", [-1, 30_001])
def test_a_wait_out_of_range_changes_nothing(wait):
    game = Game(board_with())
    with pytest.raises(ValueError, match="wait must be from 0 to 30000"):
        game.shoot(0, 0, 0, wait=wait)
    assert game.clock == 0
