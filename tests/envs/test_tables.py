"""The tables of ids, keywords and task parts agree with each other."""

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.envs.keywords import Keywords
from pegenv.envs.options import Options
from pegenv.envs.task.actions import ACTIONS
from pegenv.envs.task.actions.grids import Discrete
from pegenv.envs.task.rewards import REWARDS
from pegenv.levels.build import Family


def test_the_typed_keywords_are_the_options():
    assert Keywords.__optional_keys__ == set(Options.model_fields)


@pytest.mark.parametrize("name", ["Classic", "Siege", "Campaign"])
def test_a_released_id_names_its_whole_task(name):
    assert gym.spec(f"pegenv/{name}-v0").kwargs == {
        "family": name.lower(), "preset": "normal", "action_mode": "continuous", "obs_mode": "features",
        "reward_mode": "score", "reward_scale": 1,
    }  # fmt: skip


@pytest.mark.parametrize("family", Family)
def test_the_family_keyword_picks_the_levels(family):
    env = gym.make("pegenv/Classic-v0", family=family)
    env.reset(options={"level": 3})
    assert env.unwrapped.game.hash() == pegenv.Game(pegenv.make_level(family.value, 3)).hash()


def test_a_line_in_a_table_is_a_new_mode(monkeypatch):
    class Coarse(Discrete):
        default_bins = (3, 1, 1)

    monkeypatch.setitem(ACTIONS, "coarse", Coarse)
    monkeypatch.setitem(REWARDS, "ticks", lambda result: result.ticks)
    envs = gym.make_vec("pegenv/Classic-v0", 3, action_mode="coarse", reward_mode="ticks")
    envs.reset(seed=0)
    _, rewards, _, _, info = envs.step(np.arange(3))
    assert envs.last_shots[:, 0].tolist() == [0, 32768, 65536]
    assert rewards.tolist() == info["ticks"].tolist()


def test_listing_the_package_needs_no_extra():
    assert dir(pegenv) == pegenv.__all__
    assert {"Game", "register", "sb3"} & set(pegenv.__all__) == {"Game", "register"}
