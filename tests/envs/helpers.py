from typing import NamedTuple

import gymnasium as gym
import numpy as np
import pytest

import pegenv

IDS = ["pegenv/Classic-v0", "pegenv/Siege-v0", "pegenv/Campaign-v0"]
ACTION_MODES = ["continuous", "bins", "discrete", "integer"]
OBS_MODES = ["features", "pegs", "image"]
KINDS = ["single", "vector", "sb3", "parallel"]


def assert_same(got, expected):
    """Equal in structure, values and dtypes."""
    if isinstance(expected, dict):
        assert got.keys() == expected.keys()
        for key in expected:
            assert_same(got[key], expected[key])
    elif isinstance(expected, tuple | list) or getattr(expected, "dtype", None) == np.dtype(object):
        for pair in zip(got, expected, strict=True):
            assert_same(*pair)
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(got, expected, strict=True)
    else:
        assert (got, type(got)) == (expected, type(expected))


def arrays_in(value):
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value]
    if isinstance(value, dict | tuple | list | np.ndarray):
        return [
            array
            for part in (value.values() if isinstance(value, dict) else value)
            for array in arrays_in(part)
        ]
    return []


def actions_for(env, steps, seed=0):
    env.action_space.seed(seed)
    return [env.action_space.sample() for _ in range(steps)]


def play(env, actions):
    """Every step's outcome. A single environment is reset when its game ends."""
    outcomes = []
    for action in actions:
        outcomes.append(env.step(action))
        if outcomes[-1][2] is True:
            outcomes.append(env.reset())
    return outcomes


class Step(NamedTuple):
    reward: float
    truncated: bool
    info: dict


class Player:
    """Plays any of the `KINDS` of environment, and reports on its first board or player."""

    def __init__(self, kind, env_id=IDS[0], size=2, **keywords):
        self.kind = kind
        if kind == "single":
            self.env = gym.make(env_id, **keywords)
        elif kind == "vector":
            self.env = gym.make_vec(env_id, size, **keywords)
        elif kind == "sb3":
            pytest.importorskip("stable_baselines3")
            self.env = pegenv.sb3.make_vec_env(env_id, size, **keywords)
        else:
            pytest.importorskip("pettingzoo")
            self.env = pegenv.parallel_env(env_id, size, turns=False, **keywords)

    @property
    def base(self):
        return self.env.envs if self.kind == "sb3" else self.env.unwrapped

    def set(self, name, value):
        if self.kind == "single":
            self.env.set_wrapper_attr(name, value)
        elif self.kind == "parallel":
            setattr(self.env, name, value)
        else:
            self.env.set_attr(name, value)

    def reset(self, seed=None, options=None):
        if self.kind != "sb3":
            return self._first(self.env.reset(seed=seed, options=options)[1])
        if seed is not None:
            self.env.seed(seed)
        self.env.set_options(options)
        self.env.reset()
        return self.env.reset_infos[0]

    def step(self, action=(0.1, 0.0, 0.5)):
        actions = {"single": action, "parallel": {"player_0": action, "player_1": action}}
        outcome = self.env.step(actions.get(self.kind, [action, action]))
        if self.kind == "sb3":
            return Step(outcome[1][0], outcome[3][0]["TimeLimit.truncated"], outcome[3][0])
        return Step(*(self._first(outcome[part]) for part in (1, 3, 4)))

    def _first(self, part):
        if self.kind == "vector":
            return {key: values[0] for key, values in part.items()} if isinstance(part, dict) else part[0]
        return part["player_0"] if self.kind == "parallel" else part
