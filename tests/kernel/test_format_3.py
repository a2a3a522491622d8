"""What each key of format 3 does, against values worked out by hand."""

import math
import pickle

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv import Board, Game
from pegenv.kernel.rules.events import Event
from tests.agreement import of_kind, path_of
from tests.kernel.stage import LET_FALL, OUT_OF_THE_WAY, board_with, life_of_a_ball, story
from tests.nasty import lively_board

PORTAL = {"kind": "portal", "x": 450, "y": 300, "to_x": 700, "to_y": 600}
MOTIONS = [
    ({"kind": "slide", "dx": 90, "dy": -40, "ease": True}, lambda a: (90 - 40j) * (1 - math.cos(a)) / 2),
    ({"kind": "ellipse", "rx": 150, "ry": 60}, lambda a: 150 * (math.cos(a) - 1) + 60j * math.sin(a)),
    ({"kind": "ellipse", "ry": 60, "clockwise": False}, lambda a: -60j * math.sin(a)),
    (
        {"kind": "swing", "x": 300, "y": 300, "swing": 35.5},
        lambda a: 200j * (np.exp(1j * math.radians(35.5) * math.sin(a)) - 1),
    ),
]


@pytest.mark.parametrize(("motion", "shift"), MOTIONS)
def test_a_motion_follows_its_formula_and_its_image_the_mirrored_one(motion, shift):
    peg = {"x": 300, "y": 500, "motion": motion | {"period": 601, "phase": 7}, "mirror": "xy"}
    game = Game(board_with(pegs=[peg]))
    for clock in range(0, 700, 13):
        at = 300 + 500j + shift(math.tau * (clock + 7) / 601)
        (x, y), *images = game.poses(clock)[:4, :2].tolist()
        assert (x / 100, y / 100) == pytest.approx((at.real, at.imag), abs=0.05)
        assert images == [[90_000 - x, y], [x, 120_000 - y], [90_000 - x, 120_000 - y]]


def test_a_bar_on_a_swing_turns():
    swing = {"kind": "swing", "x": 300, "y": 500, "swing": 90, "period": 400}
    bar = {"shape": "bar", "x": 300, "y": 500, "width": 100, "height": 10, "motion": swing}
    assert Game(board_with(pegs=[bar])).poses(100)[0, :4].tolist() == [30_000, 45_000, 30_000, 55_000]


@pytest.mark.parametrize("bounce", [50, 100, 300, 700])
@pytest.mark.parametrize("preset", ["normal", "easy"])
def test_a_bodys_bounce_takes_the_place_of_the_balls(bounce, preset):
    caltrop = {"kind": "caltrop", "x": 50, "y": 50}  # The preset takes it away, which renumbers the rest.
    board = board_with(caltrop, {"kind": "block", "x": 450, "y": 120, "bounce": bounce})
    envs = gym.make_vec("pegenv/Classic-v0", 1, preset=preset)
    envs.queue_levels(board)
    envs.reset()
    events = envs.game(0).record(*LET_FALL)
    hit, heights = of_kind(events, Event.HIT)[0], path_of(events)[:, 1]
    rising = heights[hit["tick"] - 1] - heights[hit["tick"]] + 22
    assert rising == hit["value"] * bounce // 256


def test_a_portal_sends_a_ball_on_with_its_velocity_and_the_preview_follows():
    game = Game(board_with(PORTAL))
    (entry,), path = of_kind(game.record(*LET_FALL), Event.PORTAL), game.trace(*LET_FALL)
    tick = entry["tick"]
    assert path[tick - 1 : tick + 1].tolist() == [[70_000, 60_000], [70_000, 60_000 + 22 * (tick + 1)]]
    assert game.preview(*LET_FALL).tolist() == path.tolist()


def test_a_ball_goes_once_through_a_pair_of_portals():
    back = {"kind": "portal", "x": 700, "y": 600, "to_x": 450, "to_y": 300}
    assert story(life_of_a_ball(board_with(PORTAL, back), 450, 250)) == ["PORTAL", "DRAIN"]


@pytest.mark.parametrize("life", [120, 960, 2000, 10_000])
def test_a_ball_in_a_loop_of_portals_lives_as_long_as_the_board_says(life):
    board = board_with(PORTAL | {"y": 900, "to_x": 450, "to_y": 100}, ball_life=life, gravity_accel=0.02)
    envs = gym.make_vec("pegenv/Classic-v0", 1, board=board)
    envs.reset()
    path = Game(board).trace(*LET_FALL)
    assert len(path) == Game(board).shoot(*LET_FALL).ticks == envs.simulate([[LET_FALL]]).ticks == life
    assert envs.trace([[LET_FALL]])[0][0, 0].tolist() == path.tolist()


def test_drag_sets_in_at_three_eighths_of_a_life():
    ball = {"normal": {"launch_speed": 12}}
    board = board_with(ball_life=2000, gravity_accel=0.02, launch_side="south", height=4096, ball_kinds=ball)
    gains = np.diff(Game(board).trace(0, 0, 65536)[:, 1], 2)
    assert set(gains[:748]) == {2}
    assert gains[-1] < 2


@pytest.mark.parametrize(("scores", "back"), [([], 0), ([11], 0), ([10], 1), ([10, 5, 11], 2)])
def test_a_shot_gives_a_ball_back_for_each_score_that_it_reaches(scores, back):
    game = Game(board_with(pegs=[{"x": 455, "y": 300}], score_balls=scores, balls=1, free_balls=0))
    result = game.shoot(*LET_FALL)
    assert (result.reward, result.balls_left, result.terminated) == (10, back, not back)
    assert pickle.loads(pickle.dumps(game)).hash() == game.hash()


def test_a_game_ends_though_every_shot_earns_its_ball():
    board = board_with({"kind": "hole", "x": 450, "y": 70}, score_balls=[200], balls=1)
    assert pegenv.Replay.of(board, [LET_FALL] * 1001).verify().terminated


def test_a_player_whose_score_gives_a_ball_back_still_takes_turns():
    board = board_with({"kind": "hole", "x": 450, "y": 70}, score_balls=[200, 100])
    env = pegenv.parallel_env(board=board, action_mode="integer")
    env.reset(seed=0)
    scorers = []
    for _ in range(4):
        rewards = env.step(dict.fromkeys(env.agents, LET_FALL))[1]
        scorers.append(max(rewards, key=rewards.get))
    assert scorers[0] == scorers[2] != scorers[1] == scorers[3]


def test_each_key_is_in_the_hash():
    changes = [{}, {"ball_life": 961}, {"score_balls": [5]}, {"score_balls": [6]}]
    changes += [{"pegs": [OUT_OF_THE_WAY | {"bounce": bounce}]} for bounce in (0, 205)]
    changes += [{"fixtures": [PORTAL | {"to_x": x}]} for x in (1, 2)]
    slide = {"kind": "slide", "dx": 9}
    changes += [{"pegs": [OUT_OF_THE_WAY | {"motion": slide | {"ease": ease}}]} for ease in (False, True)]
    assert len({Game(board_with().replace(**change)).hash() for change in changes}) == len(changes)


@pytest.mark.parametrize("obs_mode", ["features", "pegs", "image", "preview"])
def test_observations_keep_within_their_spaces_and_states_go_on(obs_mode):
    boards = [Board.from_dict(lively_board(seed)) for seed in range(12)]
    envs, twin = (gym.make_vec("pegenv/Classic-v0", 12, board=boards, obs_mode=obs_mode) for _ in range(2))
    envs.reset(seed=0, options={"level": list(range(12))})
    envs.action_space.seed(0)
    for _ in range(4):
        twin.set_state(envs.get_state())
        obs, rewards, *_ = envs.step(actions := envs.action_space.sample())
        assert obs in envs.observation_space
        assert twin.step(actions)[1].tolist() == rewards.tolist()
        assert [twin.game(i).hash() for i in range(12)] == [envs.game(i).hash() for i in range(12)]


@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_a_board_is_saved_whole(suffix, tmp_path):
    for seed in range(6):
        (board := Board.from_dict(lively_board(seed))).save(path := tmp_path / f"board.{suffix}")
        assert pegenv.load_board(path) == board


@pytest.mark.parametrize(
    ("fixture", "words"),
    [
        ({"kind": "portal"}, "a portal needs 'to_x'"),
        (PORTAL | {"to_x": 901}, r"\(901, 600\) is off the board"),
        (PORTAL | {"bounce": 300}, "no ball bounces off a portal"),
        ({"to_x": 5}, "a block has no 'to_x'"),
        ({"bounce": 1025}, "at most 1,024"),
        ({"x": -5}, "off the board"),
        ({"motion": {"kind": "ellipse"}}, "give it rx or ry"),
        ({"motion": {"kind": "ellipse", "rx": 100, "period": 314}}, "raise its period to 315"),
        ({"motion": {"kind": "slide", "dx": 100, "ease": True, "period": 157}}, "raise its period to 158"),
        ({"motion": {"kind": "swing", "x": 450, "y": 200, "period": 328}}, "raise its period to 329"),
        ({"motion": {"kind": "swing", "x": 450, "y": 2400, "swing": 1}}, "over 2000 px"),
        ({"motion": {"kind": "swing"}}, "a swing needs 'x'"),
        ({"motion": {"kind": "conveyor", "dx": 9, "ease": True}}, "has no 'ease'"),
    ],
)
def test_what_cannot_be_played_is_refused(fixture, words):
    with pytest.raises(pegenv.BoardError, match=words):
        board_with({"kind": "block", "x": 450, "y": 300} | fixture)


def test_a_wheel_may_be_half_behind_a_wall():
    orbit = {"kind": "orbit", "x": 0, "y": 150, "period": 600}
    board = board_with(pegs=[{"layout": "ring", "x": 0, "y": 150, "r": 80, "count": 8, "motion": orbit}])
    assert Game(board).poses(300)[4, :2].tolist() == [8000, 15_000]
