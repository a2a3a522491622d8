"""An agent refuses an environment that would misread its actions, or whose observations it would."""

import itertools
from contextlib import closing

import gymnasium as gym
import pytest
from pegenv_agents.modes import check_actions

from pegenv.evaluation.agent import built_in_agents, load_agent

ACTIONS = [
    {"action_mode": "continuous"},
    {"action_mode": "integer"},
    {"action_mode": "bins"},
    {"action_mode": "bins", "action_bins": (96, 15, 4)},
    {"action_mode": "discrete"},
    {"action_mode": "discrete", "action_bins": (48, 2, 3)},
    {"action_mode": "discrete", "action_bins": (24, 6, 2)},
    {"action_mode": "discrete", "action_bins": (288, 1, 1)},
    {"action_mode": "discrete", "action_bins": (1, 288, 1)},
]


def act(agent, **modes):
    with closing(gym.make_vec("pegenv/Classic-v0", 2, **modes)) as envs:
        return agent.act(envs.reset(seed=0)[0], envs)


@pytest.mark.parametrize("name", built_in_agents())
def test_a_built_in_agent_plays_only_in_its_own_action_mode(name):
    agent = load_agent(name)
    for modes in ACTIONS[:5]:
        if modes.items() <= agent.env_kwargs.items():
            seen = agent.env_kwargs.get("obs_mode", "features")
            assert act(agent, **modes, obs_mode=seen).shape == (2, 3)
        else:
            with pytest.raises(ValueError, match=r"needs .*action_mode=.*\*\*agent.env_kwargs"):
                act(agent, **modes)


def test_grids_of_one_size_are_told_apart():
    for given, wanted in itertools.product(ACTIONS, repeat=2):
        with closing(gym.make_vec("pegenv/Classic-v0", 2, **given)) as envs:
            if given == wanted:
                check_actions(wanted, envs)
            else:
                with pytest.raises(ValueError, match="would misread its actions"):
                    check_actions(wanted, envs)


@pytest.mark.parametrize("obs_mode", ["pegs", "image"])
def test_only_an_agent_that_reads_observations_minds_their_mode(obs_mode):
    with pytest.raises(ValueError, match="needs obs_mode='features'"):
        act(load_agent("ppo"), action_mode="bins", obs_mode=obs_mode)
    shots = [
        act(load_agent("guided"), action_mode="integer", obs_mode=each) for each in (obs_mode, "features")
    ]
    assert shots[0].tolist() == shots[1].tolist()
