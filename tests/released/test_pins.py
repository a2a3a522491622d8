"""What release 0.1 computed, it computes for ever. A change is a new version beside it."""

import json
import pickle

import gymnasium as gym
import pytest

import pegenv
from tests.released import pins

GOLDEN = json.loads((pins.DATA / "golden_0_1.json").read_text())
STORED = pins.DATA / "formats" / "v1"


@pytest.mark.parametrize("group", GOLDEN)
def test_golden_hashes(group):
    assert pins.hashes_of(group) == GOLDEN[group]


def single_env():
    env = gym.make("pegenv/Siege-v0", shot_noise=1, obs_mode="image", preset="hard")
    env.reset(seed=1)
    return env


def vector_env():
    keywords = {"action_mode": "bins", "autoreset_mode": "same_step", "max_episode_steps": 5, "shot_noise": 1}
    envs = gym.make_vec("pegenv/Classic-v0", 3, board=pins.odd_boards()[:2], num_threads=2, **keywords)
    envs.reset(seed=2)
    return envs


def parallel_env():
    env = pegenv.parallel_env("pegenv/Campaign-v0", ["heavy", "normal"], turns=False, shot_noise=1)
    env.reset(seed=3)
    return env


# Each was pickled after two steps.
PICKLED = {
    "single_env": (single_env, pins.play_alone),
    "vector_env": (vector_env, pins.play_on),
    "parallel_env": (parallel_env, pins.play_together),
}


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickled_environment_opens_and_continues(name):
    make, play = PICKLED[name]
    stored, fresh = pickle.loads((STORED / f"{name}.pickle").read_bytes()), make()
    list(play(fresh, 2))
    assert pins.digest(play(stored)) == pins.digest(play(fresh))


def test_a_pickled_board_opens_and_plays():
    stored, fresh = pickle.loads((STORED / "board.pickle").read_bytes()), pegenv.make_level("campaign", 48)
    assert (stored, stored.to_dict()) == (fresh, fresh.to_dict())
    assert pins.digest(pins.paths(stored)) == pins.digest(pins.paths(fresh))
    assert stored.replace(balls=3) == fresh.replace(balls=3)
