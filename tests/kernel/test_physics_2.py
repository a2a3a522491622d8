"""Seams, ramps and squeezed balls, and which games play by the rules for them."""

import json
import math
import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv import Board, Game
from pegenv.kernel.rules.events import Event
from tests.agreement import check_lanes, check_shot, of_kind
from tests.kernel.stage import board_with, life_of_a_ball, story
from tests.reference import ReferenceGame

STORED = Path(__file__).parents[1] / "data" / "formats"
BRICKS = [{"shape": "bar", "x": x, "y": 700, "width": 40, "height": 20, "orange": True} for x in (430, 470)]
BESIDE_THE_SEAM = (32799, 0, 0)


def wall(shape, degrees, **keys):
    dx, dy = 200 * math.cos(math.radians(degrees)), 200 * math.sin(math.radians(degrees))
    points = [[450 - dx, 600 - dy], [450 + dx, 600 + dy]]
    size = {"radius": 10} if shape == "capsule" else {}
    return {"layout": "line", "shape": shape, "points": points, **size, **keys}


def strays(game):
    """How far a ball that falls beside the seam of BRICKS goes sideways."""
    return np.ptp(game.trace(*BESIDE_THE_SEAM)[:150, 0])


def test_a_ball_beside_a_seam_bounces_straight_up_unless_the_board_says_physics_1():
    assert [strays(Game(Board.from_dict({"format": old, "pegs": BRICKS}))) for old in (1, 2, 3)] == [0, 0, 0]
    assert strays(Game(Board.from_dict({"physics": 1, "pegs": BRICKS}))) > 1000


@pytest.mark.parametrize("shape", ["bar", "capsule"])
@pytest.mark.parametrize("degrees", [0, 0.7, 13, 45, -61.3])
def test_a_wall_of_many_pieces_throws_a_ball_as_one_piece_does(shape, degrees):
    """That is square to the wall, but for rounding. The ball falls at about 1,500 sub-units a tick."""

    def most_thrown_along_it(count, physics):
        game, thrown = Game(board_with(wall(shape, degrees, count=count), physics=physics)), []
        for rail_t in range(31_000, 34_500, 5):
            tick = len(game.preview(rail_t, 0, 0, 1))
            before, after = game.trace(rail_t, 0, 0)[tick - 1 : tick + 1]
            x, y = after - before - (0, 22 * (tick + 1))
            thrown.append(abs(x * math.cos(math.radians(degrees)) + y * math.sin(math.radians(degrees))))
        return max(thrown)

    assert max(most_thrown_along_it(1, 2), most_thrown_along_it(20, 2)) < 15 < most_thrown_along_it(20, 1)


@pytest.mark.parametrize("shape", ["bar", "capsule"])
@pytest.mark.parametrize("degrees", [0, 7, -40])
def test_the_reference_and_the_lanes_agree_beside_seams(shape, degrees):
    board = board_with(pegs=[wall(shape, degrees, count=100, hp=30_000)], balls=2)
    for rail_t in range(32_700, 33_020, 80):
        check_shot(Game(board), ReferenceGame(board), (rail_t, 0, 0))
    assert check_lanes(board.replace(rail_range=[0.4, 0.6]), 0, tries=200) == 400


@pytest.mark.parametrize("speed", [0, 0.1, 0.2, 0.5])
def test_a_ball_that_creeps_over_a_seam_of_a_floor_fares_as_on_one_piece(speed):
    whole, pieces = (life_of_a_ball(board_with(wall("bar", 0, count=n)), 447, 580, speed) for n in (1, 10))
    assert pieces[["tick", "kind", "x", "y"]].tolist() == whole[["tick", "kind", "x", "y"]].tolist()


@pytest.mark.parametrize("shape", ["bar", "capsule"])
@pytest.mark.parametrize("degrees", [3, 5, 8])
@pytest.mark.parametrize("count", [1, 9])
def test_a_ball_that_turns_round_on_a_ramp_rolls_off_it(shape, degrees, count):
    def ends(physics):
        board = board_with(wall(shape, degrees, count=count), physics=physics)
        return [story(life_of_a_ball(board, 450, 579.5, -speed)) for speed in (0.5, 0.7, 0.9, 1.3)]

    assert all(events[-1] == "DRAIN" and "NUDGE" not in events for events in ends(2))
    assert "BLOW_UP" in [events[-1] for events in ends(1)]


def test_a_ball_that_comes_to_rest_between_two_ramps_is_still_blown_up():
    ramp = {"kind": "block", "shape": "capsule", "x": 300, "y": 580, "x2": 450, "y2": 600, "mirror": True}
    assert story(life_of_a_ball(board_with(ramp), 445, 574))[-1] == "BLOW_UP"


@pytest.mark.parametrize(("stuck", "physics", "crushes"), [("clear", 2, 0), ("clear", 1, 1), ("end", 2, 1)])
def test_a_marked_peg_gives_way_to_a_ball_that_it_would_crush(stuck, physics, crushes):
    floor = {"kind": "block", "shape": "bar", "x": 450, "y": 100, "width": 200, "height": 10}
    press = {"shape": "bar", "x": 450, "y": 50, "width": 60, "height": 10}
    press |= {"motion": {"kind": "slide", "dy": 40, "period": 60}}
    events = life_of_a_ball(board_with(floor, pegs=[press], stuck=stuck, physics=physics), 450, 85)
    assert len(of_kind(events, Event.CRUSH)) == crushes
    assert len(of_kind(events, Event.RELEASE)) == 1 - crushes


def test_only_arcade_v1_generates_levels_of_physics_2():
    def physics(env_id, **keywords):
        envs = gym.make_vec(f"pegenv/{env_id}", 1, obs_mode="features", **keywords)
        envs.reset(seed=0)
        assert envs.get_state()["physics"] == envs.game(0).board.physics
        return envs.game(0).board.physics

    assert [physics(name) for name in ("Classic-v0", "Siege-v0", "Campaign-v0", "Arcade-v0")] == [1] * 4
    assert physics("Arcade-v1") == physics("Arcade-v1", num_levels=2) == physics("Siege-v0", physics=2) == 2
    assert physics("Classic-v0", board={"pegs": BRICKS}) == 2
    assert pegenv.make_level("arcade", 0).physics == 1
    with pytest.raises(ValueError, match="physics is for generated levels"):
        physics("Classic-v0", board={"pegs": BRICKS}, physics=1)


def test_what_earlier_releases_stored_has_physics_1_and_keeps_it():
    for release in ("v1", "v2"):
        game = pickle.loads((STORED / release / "game.pickle").read_bytes())
        assert pickle.loads(pickle.dumps(game)).board.physics == 1
        assert pegenv.load_replay(STORED / release / "replay.json").board.physics == 1
        assert pegenv.load_board(STORED / release / "board.toml").physics == 2
    assert pickle.loads((STORED / "v1" / "vector_env.pickle").read_bytes()).game(0).board.physics == 1


@pytest.mark.parametrize("physics", [1, 2])
def test_a_replay_verifies_by_its_own_physics(physics, tmp_path):
    board, path = Board.from_dict({"physics": physics, "pegs": BRICKS}), tmp_path / "replay.json"
    pegenv.Replay.of(board, [BESIDE_THE_SEAM]).save(path)
    assert pegenv.load_replay(path).verify().board == board
    if physics == 1:  # As release 0.2 wrote it.
        table = json.loads(path.read_text())
        del table["board"]["physics"]
        path.write_text(json.dumps(table | {"board": table["board"] | {"format": 2}}))
        assert pegenv.load_replay(path).verify().board == board


def test_an_old_state_goes_on_by_physics_1_until_its_game_ends():
    envs = gym.make_vec("pegenv/Classic-v0", 1, board={"pegs": BRICKS})
    envs.reset(seed=0)
    state = envs.get_state()
    with pytest.raises(ValueError, match="its physics"):
        envs.set_state(state | {"physics": [3]})
    del state["physics"]
    envs.set_state(state | {"format": 1})
    envs.set_state(envs.get_state())
    assert strays(envs.game(0)) > 1000
    assert strays(Game(envs.game(0).board)) > 1000
    envs.reset()
    assert strays(envs.game(0)) == 0
