"""What every id promises, in every mode. A warning fails these tests."""

import copy
import importlib.util
import itertools
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

import pegenv
from tests.envs.helpers import ACTION_MODES, IDS, OBS_MODES, actions_for, arrays_in, assert_same, play

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.parametrize("env_id", IDS)]


def test_gymnasium_checker_passes(env_id):
    check_env(gym.make(env_id).unwrapped, skip_render_check=not importlib.util.find_spec("pygame"))


@pytest.mark.parametrize(("action_mode", "obs_mode"), list(zip(ACTION_MODES, itertools.cycle(OBS_MODES))))
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_vector_env_equals_sync_vector_env(env_id, mode, action_mode, obs_mode):
    keywords = {"action_mode": action_mode, "obs_mode": obs_mode, "shot_noise": 1, "reward_scale": 0.5}
    if action_mode == "integer":
        keywords["max_episode_steps"] = 10
    native = gym.make_vec(env_id, 5, autoreset_mode=mode, **keywords)
    sync = gym.make_vec(env_id, 5, "sync", vector_kwargs={"autoreset_mode": mode}, **keywords)
    assert native.metadata["autoreset_mode"] is native.autoreset_mode is mode
    assert (native.action_space, native.observation_space) == (sync.action_space, sync.observation_space)
    assert_same(native.reset(seed=3), sync.reset(seed=3))
    games = 0
    for actions in actions_for(native, 30):
        outcome = native.step(actions)
        assert_same(outcome, sync.step(actions))
        ended = outcome[2] | outcome[3]
        games += ended.sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            options = {"reset_mask": ended}
            assert_same(native.reset(options=options), sync.reset(options=dict(options)))
    assert games >= 5


def test_results_do_not_depend_on_batch_size_or_threads(env_id):
    large = gym.make_vec(env_id, 700, num_threads=3, shot_noise=1)
    small = gym.make_vec(env_id, 3, num_threads=1, shot_noise=1)
    large.reset(seed=0)
    small.reset(seed=697)
    for actions in actions_for(large, 25):
        assert_same(small.step(actions[-3:])[:3], tuple(part[-3:] for part in large.step(actions)[:3]))
    large.close()


@pytest.mark.parametrize("obs_mode", OBS_MODES)
def test_observations_stay_in_their_space_and_are_fresh(env_id, obs_mode):
    envs = gym.make_vec(env_id, 8, obs_mode=obs_mode, autoreset_mode="same_step")
    outcomes = [envs.reset(seed=0), *play(envs, actions_for(envs, 14))]
    assert all(outcome[0] in envs.observation_space for outcome in outcomes)
    for earlier, later in itertools.pairwise(outcomes):
        pairs = itertools.product(arrays_in(earlier), arrays_in(later))
        assert not any(np.may_share_memory(*pair) for pair in pairs)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("make", [gym.make, lambda *args, **keywords: gym.make_vec(*args, 4, **keywords)])
def test_a_copy_made_mid_game_continues_identically(env_id, make, clone):
    env = make(env_id, shot_noise=2, preset="easy")
    env.reset(seed=1)
    play(env, actions_for(env, 4))
    twin, actions = clone(env), actions_for(env, 30, seed=1)
    assert_same(play(twin, actions), play(env, actions))


@pytest.mark.parametrize("make", [gym.make, lambda *args, **keywords: gym.make_vec(*args, 4, **keywords)])
def test_set_state_goes_back_in_time(env_id, make):
    env = make(env_id, shot_noise=1)
    env.reset(seed=1)
    play(env, actions_for(env, 6))
    state, actions = env.unwrapped.get_state(), actions_for(env, 30, seed=1)
    first = play(env, actions)
    env.unwrapped.set_state(state)
    assert_same(play(env, actions), first)


def test_a_step_is_a_shot_of_the_level_that_make_level_gives(env_id):
    env = gym.make(env_id, action_mode="integer", preset="hard")
    _, info = env.reset(seed=5)
    game = pegenv.Game(pegenv.make_level(env.spec.kwargs["family"], info["level"], preset="hard"))
    assert env.unwrapped.game.board == game.board
    for action in actions_for(env, 20):
        _, reward, terminated, truncated, info = env.step(action)
        result = game.shoot(*action)
        assert (reward, terminated, truncated) == (result.reward, result.terminated, False)
        assert (info["ticks"], info["score"], info["is_success"]) == (result.ticks, game.score, result.won)
        assert env.unwrapped.game.hash() == game.hash()
        if terminated:
            break
    assert game.terminated


def test_the_spec_survives_json(env_id):
    spec = gym.envs.registration.EnvSpec.from_json(gym.make(env_id, preset="hard").spec.to_json())
    assert_same(gym.make(spec).reset(seed=0), gym.make(env_id, preset="hard").reset(seed=0))
