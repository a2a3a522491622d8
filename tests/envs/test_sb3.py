import gymnasium as gym
import numpy as np
import pytest

import pegenv
from tests.envs.helpers import IDS, OBS_MODES, assert_same

vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
env_checker = pytest.importorskip("stable_baselines3.common.env_checker")

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("env_id", IDS)
def test_sb3_checker_passes(env_id):
    env_checker.check_env(gym.make(env_id))


@pytest.mark.parametrize("obs_mode", OBS_MODES)
@pytest.mark.parametrize("env_id", IDS)
def test_equals_dummy_vec_env(env_id, obs_mode):
    keywords = {
        "obs_mode": obs_mode,
        "shot_noise": 1,
        "max_episode_steps": 10 if obs_mode == "image" else None,
    }
    native = pegenv.sb3.make_vec_env(env_id, n_envs=4, seed=9, **keywords)
    dummy = vec_env.DummyVecEnv([lambda: gym.make(env_id, **keywords)] * 4)
    dummy.seed(9)
    for venv in (native, dummy):
        venv.set_options([{}, {"level": 7}, {}, {}])
    assert_same(native.reset(), dummy.reset())
    assert native.reset_infos[1]["level"] == 7
    games = 0
    for actions in np.random.default_rng(0).uniform(-1, 1, (30, 4, 3)).astype(np.float32):
        outcome = native.step(actions)
        assert_same(outcome, dummy.step(actions))
        assert_same(native.reset_infos, dummy.reset_infos)
        games += outcome[2].sum()
    assert games >= 4


def test_attributes_are_the_boards():
    venv = pegenv.sb3.make_vec_env(n_envs=3, seed=0)
    venv.reset()
    assert venv.get_attr("action_space", [0]) == [venv.action_space]
    assert [game.balls_left for game in venv.get_attr("game")] == [10, 10, 10]
    assert not venv.has_attr("action_masks")
    for error in (ValueError, AttributeError):
        with pytest.raises(error, match="all or none"):
            venv.set_attr("label", 1, indices=0)
    assert venv.get_attr("spec", np.int64(1)) == [venv.spec]
    assert venv.get_attr("np_random_seed", [2, 0]) == [2, 0]


def test_a_method_that_changes_nothing_can_be_asked_of_some_boards():
    venv = pegenv.sb3.make_vec_env(n_envs=3)
    venv.reset()
    venv.set_attr("compute_reward", lambda achieved, desired: achieved - desired)
    assert venv.env_method("compute_reward", 5, 3, indices=[0]) == [2]  # As HER asks.
    assert len(venv.env_method("status", indices=[0, 2])) == 2
    with pytest.raises(ValueError, match="all or none"):
        venv.env_method("reset", indices=[0])
