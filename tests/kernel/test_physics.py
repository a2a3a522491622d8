"""What the arithmetic is for: these would fail even if the kernel and the reference shared a mistake."""

import numpy as np
import pytest

from pegenv import Board, Game
from pegenv.game.sandbox import Sandbox
from pegenv.kernel.rules.events import Event
from tests.agreement import of_kind, path_of
from tests.kernel.stage import DEATHS, LET_FALL, board_with, drop, life_of_a_ball, story
from tests.nasty import Dice, full_board

SHELF = {"kind": "block", "shape": "bar", "x": 350, "y": 600, "width": 600, "height": 10}
ON_THE_SHELF = 585


def test_a_ball_at_rest_on_a_block_is_blown_up_after_sixty_ticks_and_not_nudged():
    events = life_of_a_ball(board_with(SHELF), 300, ON_THE_SHELF)
    assert set(story(events)) == {"HIT", "BLOW_UP"}
    assert events["tick"][-1] == 60


def test_a_ball_at_rest_on_a_peg_is_nudged_instead():
    shelf = SHELF | {"kind": "vault", "hp": 30_000}
    events = life_of_a_ball(board_with(pegs=[shelf]), 300, ON_THE_SHELF)
    assert of_kind(events, Event.NUDGE)["tick"].tolist() == [42]
    assert "BLOW_UP" not in story(events)


@pytest.mark.parametrize("kind", ["normal", "heavy"])
@pytest.mark.parametrize("speed", [0.5, 1, 1.6, 2])
@pytest.mark.parametrize("height", [0, 1, 20])
def test_a_carried_ball_is_blown_up(kind, speed, height):
    cart = SHELF | {"kind": "cart", "x": 200, "width": 300, "dx": 400, "period": round(800 / speed)}
    events = life_of_a_ball(board_with(cart), 200, ON_THE_SHELF - height, kind=kind)
    assert story(events)[-1] == "BLOW_UP"
    last_second = path_of(events)[-60:, 0] / 100
    assert last_second[-1] - last_second[0] == pytest.approx(59 * speed, abs=15)


@pytest.mark.parametrize("grip", [0, 20, 256])
def test_a_ball_that_rolls_across_is_not_blown_up(grip):
    events = life_of_a_ball(board_with(SHELF, grip=grip), 300, ON_THE_SHELF, vx=3)
    assert np.ptp(of_kind(events, Event.HIT)["tick"]) > 200
    assert story(events)[-1] == "DRAIN"


@pytest.mark.parametrize(("grip", "speed", "spin"), [(0, 300, 0), (20, 200, 200), (256, 200, 200)])
def test_with_grip_a_sliding_ball_ends_up_rolling_at_two_thirds_of_its_speed(grip, speed, spin):
    sandbox = Sandbox(board_with(SHELF, grip=grip))
    drop(sandbox, 80, ON_THE_SHELF, vx=3)
    for _ in range(150):
        sandbox.tick()
    assert (sandbox.balls["vx"][0], sandbox.balls["spin"][0]) == pytest.approx((speed, spin), abs=2)


def test_friction_is_at_most_grip_times_the_normal_impulse():
    sandbox = Sandbox(board_with(SHELF, grip=16))
    drop(sandbox, 80, ON_THE_SHELF, vx=10, vy=4)
    sandbox.tick()
    impulse = 422 - sandbox.balls["vy"][0]
    assert 1000 - sandbox.balls["vx"][0] == 16 * impulse // 256 > 0


def test_a_bounce_off_a_mover_uses_the_relative_velocity():
    lift = SHELF | {"kind": "portcullis", "dy": -256, "period": 256}
    sandbox = Sandbox(board_with(lift))
    drop(sandbox, 300, ON_THE_SHELF - 1, vy=-0.22)
    sandbox.tick()
    assert sandbox.balls["vy"][0] == -(200 + 200 * 205 // 256)


@pytest.mark.parametrize("mass", [1, 3, 1000])
def test_collisions_keep_momentum_and_move_the_lighter_ball_further(mass):
    board, dice = board_with(ball_kinds={"heavy": {"mass": mass}}), Dice(mass)
    for _ in range(30):
        sandbox = Sandbox(board)
        drop(sandbox, 400, 500, dice.pixels(1, 4), dice.pixels(-1, 1))
        drop(sandbox, 418, 500 + dice.pixels(-5, 5), dice.pixels(-4, -1), dice.pixels(-1, 1), kind="heavy")
        free_v = np.stack([sandbox.balls["vx"], sandbox.balls["vy"] + 22], axis=1)
        free_p = np.stack([sandbox.balls["x"], sandbox.balls["y"]], axis=1) + free_v
        assert story(sandbox.tick()) == ["CLASH"]
        kick = np.stack([sandbox.balls["vx"], sandbox.balls["vy"]], axis=1) - free_v
        push = np.stack([sandbox.balls["x"], sandbox.balls["y"]], axis=1) - free_p
        assert np.abs(kick[0] + mass * kick[1]).max() < 2 * (1 + mass)  # Each kick is truncated twice.
        for light, heavy in (np.hypot(*kick.T), np.hypot(*push.T)):
            assert light > 2 * heavy if mass > 1 else light == heavy


def test_no_ball_outlives_the_age_limit():
    endless = board_with(height=4096, gravity_accel=0.02, max_speed=3, volley=3)
    deaths = of_kind(Game(endless).record(*LET_FALL), *DEATHS)
    assert deaths["kind"].tolist() == [Event.EXPIRE] * 3
    assert deaths["tick"].tolist() == [960, 968, 976]
    for seed in range(60):
        board, dice = Board.from_dict(full_board(seed)), Dice(seed)
        ticks = Game(board).simulate([dice.shot(board.arc) for _ in range(50)]).ticks
        assert ticks.max() <= 960 + 8 * (board.volley - 1)


HAIR = {"x": 450, "y": 600, "width": 4096, "height": 0.01}
WIRE = {"x": 0, "y": 600, "x2": 900, "y2": 600, "radius": 0.01}


@pytest.mark.parametrize("radius", [5, 10, 30])
@pytest.mark.parametrize(
    "barrier",
    [
        HAIR | {"kind": "block", "shape": "bar"},
        WIRE | {"kind": "block", "shape": "capsule", "y2": 800},
        HAIR | {"kind": "portcullis", "dy": -300, "period": 300},
        HAIR | {"kind": "cart", "dx": 120, "dy": 160, "period": 200},
        WIRE | {"kind": "drawbridge", "swing": -4, "period": 63},
    ],
    ids=lambda barrier: barrier["kind"],
)
def test_no_ball_passes_through_a_fixture_or_is_crushed_by_a_lone_mover(barrier, radius):
    """The thinnest barriers from wall to wall, the fastest movers, and the fastest balls."""
    ball = {"radius": radius, "launch_speed": 40}
    board = board_with(barrier, max_speed=40, balls=12, ball_kinds={"normal": ball})
    game, dice = Game(board), Dice(radius)
    while not game.terminated:
        shot = dice.shot(board.arc)
        assert story(game.record(*shot))[-1] in ("BLOW_UP", "EXPIRE")
        assert game.trace(*shot)[:, 1].max() < 80_000
        game.shoot(*shot)
