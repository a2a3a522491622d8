"""While an agent is judged, nothing that it can reach foretells the noise."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest

import pegenv

GAMES = 4


def fresh(seed=None):
    envs = gym.make_vec("pegenv/Classic-v0", GAMES, action_mode="integer", shot_noise=1, split="test")
    envs.reset(seed=seed)
    return envs


def from_state(agent, envs):
    (twin := fresh()).set_state(envs.get_state())
    return twin


TWINS = {
    "deepcopy": lambda agent, envs: copy.deepcopy(envs),
    "pickle": lambda agent, envs: pickle.loads(pickle.dumps(envs)),
    "state": from_state,
    "fork": lambda agent, envs: envs.fork(range(GAMES)),
    "the state's seeds": lambda agent, envs: fresh(envs.get_state()["seed"].astype(np.uint64)),
    "np_random_seed": lambda agent, envs: fresh(envs.np_random_seed),
    "get_attr": lambda agent, envs: fresh(envs.get_attr("np_random_seed")),
    "np_random": lambda agent, envs: fresh(envs.np_random.bit_generator.seed_seq.entropy),
    "a wrapper's reset": lambda agent, envs: fresh(agent.seeds),
    "a copy before the reset": lambda agent, envs: (agent.early.reset(), agent.early)[1],
}


class Seer:
    """Plays its first shot on a twin, and notes whether the real one went the same way."""

    env_kwargs = {"action_mode": "integer"}  # noqa: RUF012

    def __init__(self, twin_of):
        self.twin_of, self.foreseen, self.hits = twin_of, None, None

    def wrap_envs(agent, envs):
        class Listener(gym.vector.VectorWrapper):
            def reset(self, *, seed=None, options=None):
                agent.seeds = seed
                return super().reset(seed=seed, options=options)

        agent.early = copy.deepcopy(envs)
        return Listener(envs)

    def act(self, obs, envs):
        shots = np.tile([30000, 0, 40000], (GAMES, 1))
        if self.foreseen is None:
            (twin := self.twin_of(self, envs)).step(shots)
            self.foreseen = twin.last_shots
        elif self.hits is None:
            self.hits = (envs.last_shots == self.foreseen).all(axis=1).sum()
        return shots


@pytest.mark.parametrize("way", TWINS)
def test_a_twin_has_noise_of_its_own(way):
    pegenv.evaluate(seer := Seer(TWINS[way]), games=GAMES, noise=1)
    assert seer.hits == 0


@pytest.mark.parametrize("way", [way for way in TWINS if way != "fork"])
def test_outside_judging_the_same_twin_is_exact(way):
    seer, envs = Seer(TWINS[way]), fresh(seeds := [5, 9, 2**63 + 1, 0])
    seer.wrap_envs(envs).reset(seed=seeds)
    seer.early.reset = lambda: None
    for _ in range(2):
        envs.step(seer.act(None, envs))
    assert seer.hits == GAMES


@pytest.mark.parametrize(
    "meddle",
    [
        lambda envs: envs.set_state(envs.get_state()),
        lambda envs: (envs.step(envs.random_shots(1)[:, 0]), envs.reset()),
        lambda envs: setattr(envs, "np_random", np.random.default_rng(0)),
        lambda envs: envs.set_attr("shot_noise", 0),
        lambda envs: envs.queue_levels(0),
    ],
)
def test_the_judged_games_cannot_be_rewound_or_chosen(meddle):
    with pytest.raises(ValueError, match="while it is judged"):
        pegenv.evaluate(Seer(lambda agent, envs: meddle(envs)), games=GAMES, noise=1)
