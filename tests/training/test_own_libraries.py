"""The networks in users' own training loops, and their live models as agents."""

import gymnasium as gym
import numpy as np
import pytest

import pegenv

torch = pytest.importorskip("torch")
sb3 = pytest.importorskip("stable_baselines3")

from pegenv_agents import (  # noqa: E402
    PPO_SETTINGS,
    PREVIEW_PPO_SETTINGS,
    LaneActorCritic,
    LanePolicy,
    PreviewActorCritic,
    PreviewPolicy,
)
from stable_baselines3.common.vec_env import VecNormalize  # noqa: E402

from pegenv.sb3 import make_vec_env  # noqa: E402


def same_games(first, second):
    return first.games.shots.tolist() == second.games.shots.tolist()


class Plain:
    def __init__(self, model, prepare=lambda obs: obs, **env_kwargs):
        self.model, self.prepare, self.env_kwargs = model, prepare, env_kwargs

    def act(self, obs, envs):
        rows = gym.vector.utils.iterate(envs.observation_space, self.prepare(obs))
        return [self.model.predict(row, deterministic=True)[0] for row in rows]


def test_the_three_lines_of_the_readme_learn():
    model = sb3.PPO(
        PreviewPolicy,
        make_vec_env("pegenv/Arcade-v1", 64, reward_scale=1 / 2000),
        seed=0,
        **PREVIEW_PPO_SETTINGS,
    )
    learnt, aimer = (pegenv.evaluate(agent, "arcade", 60).win_rate for agent in (model.learn(5000), "aimer"))
    assert learnt.low > aimer.high


def test_the_lane_policy_learns():
    env = make_vec_env("pegenv/Classic-v0", 256, reward_scale=1 / 2000)
    model = sb3.PPO(LanePolicy, env, seed=0, **PPO_SETTINGS)
    before = pegenv.evaluate(model, games=200).mean_score
    assert pegenv.evaluate(model.learn(50_000), games=200).mean_score.low > before.high


@pytest.mark.parametrize(
    ("policy", "modes"),
    [
        (LanePolicy, {"action_mode": "bins", "action_bins": (48, 3, 2)}),
        (LanePolicy, {"obs_mode": "pegs", "peg_rows": 200}),
        (LanePolicy, {"obs_mode": "image"}),
        (PreviewPolicy, {"obs_mode": "preview", "timing": True, "preview_shots": 100}),
        (PreviewPolicy, {"obs_mode": "preview", "action_mode": "preview", "preview_shots": 30}),
        ("MlpPolicy", {"action_mode": "bins", "timing": True}),
        ("MultiInputPolicy", {"obs_mode": "preview", "action_mode": "preview"}),
    ],
)
def test_a_model_plays_in_its_own_modes_with_or_without_its_environment(policy, modes, tmp_path):
    model = sb3.PPO(policy, make_vec_env(n_envs=2, **modes), n_steps=4, batch_size=8, seed=0).learn(8)
    model.save(tmp_path / "model.zip")
    wanted = pegenv.evaluate(Plain(model, **modes), games=4)
    stored = sb3.PPO.load(tmp_path / "model.zip"), pegenv.load_agent(tmp_path / "model.zip", True)
    assert all(same_games(pegenv.evaluate(agent, games=4), wanted) for agent in (model, *stored))


def test_a_model_brings_its_id_its_grid_and_its_normalisation():
    modes = {"action_mode": "discrete", "action_bins": (5, 7, 2)}
    env = VecNormalize(make_vec_env("pegenv/Siege-v0", 8, **modes))
    model = sb3.PPO("MlpPolicy", env, n_steps=8, seed=0).learn(64)
    played = pegenv.evaluate(model, games=8)
    assert same_games(played, pegenv.evaluate(Plain(model, env.normalize_obs, **modes), "siege", 8))
    assert not same_games(played, pegenv.evaluate(Plain(model, **modes), "siege", 8))
    assert list(pegenv.rate(pegenv.make_level("classic", 0), model, games=4).players) == ["PPO"]


def test_a_model_whose_actions_would_be_misread_is_refused():
    env = gym.wrappers.RescaleAction(gym.make("pegenv/Classic-v0"), np.float32(0), np.float32(1))
    with pytest.raises(ValueError, match=r"a wrapper may change .*RescaleAction"):
        pegenv.evaluate(sb3.PPO("MlpPolicy", env), games=2)


@pytest.mark.parametrize(
    ("modes", "message"),
    [
        ({"action_mode": "discrete"}, "48 rail bins"),
        ({"action_mode": "bins", "action_bins": (24, 3, 2)}, "48 rail bins"),
        ({"timing": True}, "no timing"),
        ({"obs_mode": "preview"}, 'needs obs_mode="features"'),
    ],
)
def test_spaces_that_the_network_cannot_serve_are_named(modes, message):
    with pytest.raises(ValueError, match=message):
        sb3.PPO(LanePolicy, make_vec_env(**modes))


@pytest.mark.parametrize("action_mode", ["bins", "continuous"])
def test_the_network_keeps_to_its_device(action_mode):
    """The meta device holds no data, and refuses to be mixed with the CPU as a GPU does."""
    env = gym.make("pegenv/Classic-v0", action_mode=action_mode)
    network = LaneActorCritic(env.observation_space, env.action_space).to("meta")
    obs = torch.zeros(5, *env.observation_space.shape, device="meta")
    actions, values, _ = network(obs)
    outputs = actions, values, *network.evaluate_actions(obs, actions)
    assert [(each.device.type, len(each)) for each in outputs] == [("meta", 5)] * 5


@pytest.mark.parametrize("algorithm", [sb3.PPO, sb3.A2C])
@pytest.mark.parametrize("policy", [LanePolicy, PreviewPolicy])
def test_a_policy_trains_under_either_algorithm_and_is_saved_alone(algorithm, policy, tmp_path):
    env = make_vec_env(n_envs=16, obs_mode="preview" if policy is PreviewPolicy else "features")
    model = algorithm(policy, env, n_steps=4, policy_kwargs={"width": 6}, seed=0)
    before = [each.clone() for each in model.policy.network.parameters()]
    model.learn(128).policy.save(tmp_path / "policy")
    assert not any(map(torch.equal, before, model.policy.network.parameters()))
    obs, loaded = env.reset(), policy.load(tmp_path / "policy")
    assert np.array_equal(*(each.predict(obs, deterministic=True)[0] for each in (model, loaded)))


@pytest.mark.parametrize("count", [1, 100, 256, 16384])
@pytest.mark.parametrize("timing", [False, True])
def test_a_continuous_action_is_the_column_that_was_drawn(count, timing):
    modes = {"obs_mode": "preview", "timing": timing, "preview_shots": count}
    outputs = []
    for action_mode in ("continuous", "preview"):
        envs = gym.make_vec("pegenv/Classic-v0", 8, action_mode=action_mode, **modes)
        obs = {key: torch.tensor(part) for key, part in envs.reset(seed=0)[0].items()}
        torch.manual_seed(0)
        network = PreviewActorCritic(envs.single_observation_space, envs.single_action_space)
        actions, _, log_probs = network(obs)
        assert torch.equal(network.evaluate_actions(obs, actions.float())[1], log_probs)
        outputs.append((envs.decode(actions).tolist(), log_probs.tolist()))
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize(
    ("modes", "message"),
    [
        ({}, 'needs obs_mode="preview"'),
        ({"obs_mode": "pegs"}, 'needs obs_mode="preview"'),
        ({"obs_mode": "preview", "action_mode": "bins"}, "needs action_mode"),
        ({"obs_mode": "preview", "action_mode": "discrete"}, "needs action_mode"),
    ],
)
def test_spaces_that_the_preview_network_cannot_serve_are_named(modes, message):
    with pytest.raises(ValueError, match=message):
        sb3.PPO(PreviewPolicy, make_vec_env(**modes))


@pytest.mark.parametrize(
    "make",
    [
        lambda: make_vec_env("pegenv/Arcade-v0", action_mode="bins"),
        lambda: make_vec_env("pegenv/Arcade-v1"),
        lambda: gym.make("pegenv/Classic-v0", board={"picture": "o#o", "rail_range": [0.3, 0.3]}),
    ],
)
def test_the_lane_policy_refuses_a_fixed_cannon(make):
    with pytest.raises(ValueError, match="cannon is fixed; use PreviewPolicy"):
        sb3.PPO(LanePolicy, make())
