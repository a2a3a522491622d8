"""Looking ahead: observations after shots, paths, and actions for shots."""

import copy

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.envs.task.actions import ACTIONS
from pegenv.envs.task.observations import OBSERVATIONS
from pegenv.envs.task.observations.own import mapped
from tests.envs.helpers import Player, actions_for, assert_same, play
from tests.envs.test_plug_ins import Mixed, oranges

SIEGE = "pegenv/Siege-v0"
MODES = [
    *({"obs_mode": mode} for mode in (*OBSERVATIONS, Mixed())),
    {"obs_mode": "image", "image_size": (84, 84)},
    {"obs_mode": "pegs", "peg_rows": 128},
]


@pytest.mark.parametrize("keywords", MODES)
def test_simulate_and_a_game_show_what_a_step_does(keywords):
    task = {"action_mode": "integer", "timing": True, "reward_mode": oranges, "reward_scale": 3}
    envs = gym.make_vec(SIEGE, 3, autoreset_mode="disabled", **task, **keywords)
    envs.queue_levels(pegenv.make_level("siege", 0).replace(balls=1, free_balls=0), 0)
    envs.reset(seed=0)
    envs.step(envs.random_shots(1)[:, 0])
    shots, before, space = envs.random_shots(2), envs.get_state(), envs.single_observation_space
    results = envs.simulate(shots, observe=True)
    assert_same(envs.get_state(), before)
    assert_same(results[:12], tuple(envs.simulate(shots)))
    assert results._fields[:12] == envs.simulate(shots)._fields
    for k in range(2):
        twin = copy.deepcopy(envs)
        obs, rewards, *_ = twin.step(shots[:, k])
        assert obs in twin.observation_space
        assert_same(results.env_reward[:, k], rewards)
        for board in range(3):
            expected = mapped(space, lambda part: part[board], obs)  # noqa: B023
            assert_same(mapped(space, lambda part: part[board][k], results.observation), expected)  # noqa: B023
    assert_same(twin.game(2).observe(**keywords, timing=True), expected)


def test_simulate_has_no_noise_in_any_kind_of_environment():
    shots = [[30000, 5, 40000], [9000, -5, 60000]]
    env, venv = gym.make(SIEGE, shot_noise=9), Player("sb3", SIEGE, 1, shot_noise=9).env
    env.reset(seed=1), venv.seed(1), venv.reset()
    results, game = env.unwrapped.simulate(shots, observe=True), env.unwrapped.game.copy()
    assert results.env_reward[1] == game.shoot(*shots[1]).reward
    assert_same(results.observation[1], game.observe())
    assert_same(venv.unwrapped.simulate([shots], observe=True).observation[0], results.observation)


@pytest.mark.parametrize("contacts", [None, 2])
def test_traces_are_the_games_own(contacts):
    envs = gym.make_vec(SIEGE, 3, timing=True, vary={"volley": (1, 3)})
    envs.queue_levels(pegenv.make_level("siege", 0).replace(balls=1, free_balls=0), 0)
    envs.reset(seed=0)
    play(envs, actions_for(envs, 1))
    points, ticks = envs.trace(shots := envs.random_shots(5), contacts)
    assert points.shape == (3, 5, ticks.max(), 2)
    assert not ticks[0].any()
    for board, k in np.ndindex(2, 5):
        game, (*knobs, wait) = envs.game(board + 1), shots[board + 1, k]
        path = game.preview(*knobs, contacts, wait=wait) if contacts else game.trace(*knobs, wait)
        assert ticks[board + 1, k] == len(path)
        assert points[board + 1, k].tolist() == [
            *path.tolist(),
            *[path[-1].tolist()] * (ticks.max() - len(path)),
        ]


@pytest.mark.parametrize("timing", [False, True])
@pytest.mark.parametrize("env_id", [SIEGE, "pegenv/Arcade-v0"])
@pytest.mark.parametrize("mode", ACTIONS)
def test_encode_undoes_decode(mode, env_id, timing):
    envs = gym.make_vec(env_id, 2, action_mode=mode, timing=timing)
    envs.reset(seed=0)
    actions = np.stack(actions_for(envs, 50), 1)
    shots = envs.decode(actions)
    assert_same(envs.decode(envs.encode(shots)), shots)
    assert envs.encode(shots[:, 0]) in envs.action_space
    if mode != "continuous":
        assert_same(envs.encode(shots), actions)


def test_encode_finds_the_nearest_action():
    envs = gym.make_vec(SIEGE, 1, action_mode="bins", action_bins=(3, 3, 1))
    envs.reset(seed=0)
    assert envs.encode([[[16000, 18, 0], [17000, 17, 9]]]).tolist() == [[[0, 2, 0], [1, 1, 0]]]
    with pytest.raises(ValueError, match="timing=True"):
        envs.encode([[0, 0, 0, 5]])


def test_a_shorter_table_has_the_same_rows():
    game = pegenv.Game(pegenv.make_level("siege", 3))
    whole, bodies = game.observe("pegs"), len(game.board.bodies)
    expected = whole | {key: whole[key][:bodies] for key in ("mask", "table")}
    assert_same(game.observe("pegs", peg_rows=bodies), expected)
    with pytest.raises(ValueError, match="rows are too few"):
        gym.make(SIEGE, obs_mode="pegs", peg_rows=40)


def test_a_larger_image_puts_a_peg_in_its_place():
    game = pegenv.Game(pegenv.Board.from_dict({"pegs": [{"x": 225, "y": 900, "orange": True}]}))
    orange = game.observe("image", image_size=(240, 180))[:-1, :, 1] / 255
    rows, columns = np.indices(orange.shape) + 0.5
    assert [np.average(axis, weights=orange) for axis in (rows, columns)] == pytest.approx([180, 45])
    assert orange.sum() == pytest.approx(np.pi * (14 / 5) ** 2, rel=0.05)
