"""The preview network, and the shipped agent that it makes."""

import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from pegenv_agents.policies.previews import PreviewAgent
from pegenv_agents.policies.trained import archive_of
from pegenv_agents.training.recipe_files import load_recipe, overridden

import pegenv

ARCHIVE = archive_of("generalist")


def test_the_shipped_weights_come_from_the_shipped_recipe():
    assert ARCHIVE.recipe == load_recipe("generalist", [])


@pytest.mark.parametrize(
    ("env_id", "keywords"),
    [("classic", {"vary": {"stretch": 1.5, "balls": 6}}), ("siege", {}), ("arcade", {})],
)
def test_it_beats_the_aimer(env_id, keywords):
    mine, aimer = (pegenv.evaluate(name, env_id, 40, **keywords) for name in ("generalist", "aimer"))
    assert mine.win_rate.low > aimer.win_rate.high


def test_it_previews_and_never_simulates():
    standing = pegenv.benchmark("generalist", games=4, tasks=["classic"]).standings["generalist"]
    assert tuple(standing.effort()) == (1024, 0)


def test_it_plays_without_torch():
    program = "import pegenv, sys; pegenv.evaluate('generalist', games=2); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_numpy_scores_shots_as_torch_does():
    torch = pytest.importorskip("torch")
    from pegenv_agents import PreviewActorCritic

    agent = pegenv.load_agent("generalist")
    envs = gym.make_vec("pegenv/Siege-v0", 20, **agent.env_kwargs)
    spaces = envs.single_observation_space, envs.single_action_space
    module = PreviewActorCritic(*spaces, ARCHIVE.recipe.policy.width)
    module.load_state_dict({name: torch.tensor(array) for name, array in ARCHIVE.weights.items()})
    obs, _ = envs.reset(seed=0)
    wanted = module.choice({key: torch.tensor(part) for key, part in obs.items()}).shots.detach()
    scores = agent.scores(obs["shots"], agent.context(**obs), np.arange(20))
    np.testing.assert_allclose(torch.tensor(scores).log_softmax(-1), wanted, atol=1e-3)


@pytest.mark.parametrize("timing", [False, True])
def test_a_second_look_finds_shots_that_the_network_likes_better(timing):
    envs = gym.make_vec("pegenv/Arcade-v1", 16, timing=timing)
    obs, _ = envs.reset(seed=0)

    def liking(second_look):
        agent = PreviewAgent(
            overridden(ARCHIVE.recipe, [f"policy.second_look={second_look}"]), ARCHIVE.weights
        )
        actions = agent.act(obs, envs)
        assert actions in envs.action_space
        played = envs.describe(envs.decode(actions[:, None]))
        return agent.scores(played, agent.context(**obs), np.arange(16))[:, 0]

    gain = liking(768) - liking(0)
    assert gain.min() > -1e-4
    assert (gain > 0.01).mean() > 0.5


def test_its_games_do_not_depend_on_the_batch():
    apart, together = (pegenv.evaluate("generalist", "arcade", 10, batch_size=n).games for n in (1, 10))
    assert np.array_equal(apart.shots, together.shots)


def test_other_modes_are_refused():
    envs = gym.make_vec("pegenv/Classic-v0", 2, action_mode="discrete", action_bins=(16, 16, 1))
    with pytest.raises(ValueError, match="obs_mode='preview'"):
        pegenv.load_agent("generalist").act(envs.reset(seed=0)[0], envs)


def test_the_recipe_trains_and_a_device_that_is_not_there_is_named(cli, tmp_path):
    pytest.importorskip("stable_baselines3")
    small = ["--steps=640", "--set=env.num_envs=16", "--set=rehearse.n_steps=8", "--set=evaluation.games=2"]
    refused = cli("train", "generalist", *small, "--out", tmp_path / "run", "--device", "cuda:99")
    assert "torch cannot use the device 'cuda:99'" in refused.err
    assert cli("train", "generalist", *small, "--out", tmp_path / "run", "--device", "cpu").status == 0
    trained, random = (pegenv.evaluate(agent, games=40).mean_score for agent in (tmp_path / "run", "random"))
    assert trained.low > random.high
