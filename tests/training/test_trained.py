import json
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import stable_baselines3 as sb3
import torch
from pegenv_agents.policies.archive import Archive, load_archive
from pegenv_agents.policies.mirror import mirror_aims
from pegenv_agents.policies.trained import TorchAgent, archive_of, shipped
from pegenv_agents.training import network
from pegenv_agents.training.models import build_model, captured, training_env
from pegenv_agents.training.recipe_files import load_recipe

from pegenv import benchmark, make_level
from pegenv.evaluation.agent import load_agent
from pegenv.evaluation.evaluate import evaluate
from pegenv.evaluation.games import make_envs
from pegenv.support.errors import UserError

SHIPPED = Path(__file__).parents[2] / "agents" / "policies" / "ppo.npz"
SIDES = ("north", "east", "south", "west")


@pytest.fixture
def envs():
    with closing(make_envs(shipped(), 32)) as envs:
        envs.reset(seed=0)
        yield envs


def test_the_shipped_agent_is_small_and_made_by_its_recipe():
    archive = load_archive(SHIPPED)
    assert SHIPPED.stat().st_size < 2_000_000
    assert archive.recipe == load_recipe("general")
    assert archive.steps >= archive.recipe.steps


def test_the_shipped_agent_beats_the_aimer_on_unseen_levels():
    ppo, aimer = evaluate("ppo", games=300), evaluate("aimer", games=300)
    assert ppo.win_rate.value > max(0.75, aimer.win_rate.high)
    assert ppo.mean_score.value > aimer.mean_score.high


def test_the_shipped_agent_knows_siege_too():
    ppo, blind = (evaluate(agent, "siege", games=200).win_rate for agent in ("ppo", "random"))
    assert ppo.low > blind.high + 0.2


def test_the_shipped_agent_needs_no_torch():
    code = "import sys, pegenv; pegenv.evaluate('ppo', games=2); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_numpy_and_torch_choose_the_same_shots(envs, monkeypatch):
    monkeypatch.setattr(network, "NATIVE_BFLOAT16", False)
    obs = envs.observe("features")
    assert np.array_equal(shipped().act(obs, envs), TorchAgent(load_archive(SHIPPED)).act(obs, envs))


def seen_from(side, board):
    """The board turned, and mirrored if need be, so that it looks the same from that launch side."""
    sideways, reversed_depth = side in ("east", "west"), side in ("east", "south")
    pegs = [{**peg.to_dict(), "y": 1200 - peg.y if reversed_depth else peg.y} for peg in board.pegs]
    return board.replace(
        launch_side=side,
        drain={"north": "south", "south": "north", "east": "west", "west": "east"}[side],
        **({"width": 1200, "height": 900} if sideways else {}),
        pegs=[{**peg, "x": peg["y"], "y": peg["x"]} if sideways else peg for peg in pegs],
    )


def test_the_shipped_agent_plays_alike_from_every_side():
    boards = [seen_from(side, make_level("classic", 5)) for side in SIDES]
    with closing(make_envs(shipped(), 4, board=boards)) as envs:
        obs, _ = envs.reset(seed=[0] * 4, options={"level": [0, 1, 2, 3]})
        aims = []
        while not envs.finished.all():
            obs = envs.step(shipped().act(obs, envs))[0]
            aims.append(envs.last_shots[0, 1])
        assert any(aims)
        assert len(set(envs.status().score)) == 1


@pytest.mark.parametrize("action_mode", ["continuous", "bins", "discrete"])
def test_aims_are_mirrored_in_every_action_mode(action_mode):
    boards = [seen_from(side, make_level("classic", 5)) for side in SIDES]
    with closing(gym.make_vec("pegenv/Classic-v0", 40, board=boards, action_mode=action_mode)) as envs:
        envs.reset(seed=0, options={"level": [0, 1, 2, 3] * 10})
        envs.action_space.seed(0)
        actions = envs.action_space.sample()
        signs = np.tile([[1, 1, 1], [1, 1, 1], [1, -1, 1], [1, -1, 1]], (10, 1))
        assert np.array_equal(envs.decode(mirror_aims(actions, envs, None)), envs.decode(actions) * signs)


def test_games_do_not_depend_on_the_batch():
    apart, together = (evaluate("ppo", games=12, batch_size=size).games for size in (1, 12))
    assert np.array_equal(apart.shots, together.shots)


@pytest.mark.parametrize(
    ("agent", "cost"),
    [
        ("ppo", (2_406_400, 1055 * 2048 * 16)),  # Nine tenths of its rounds were rehearsed.
        ("generalist", (320_256, 320_256 * 48)),
        ("guided", (320_256, 320_256 * 48)),
        ("planner", (320_256 + 86_400, 320_256 * 48 + 86_400 * (64 + 16))),
    ],
)
def test_the_benchmark_says_what_training_cost(agent, cost):
    (row,) = benchmark(agent, 1, tasks="scarce").rows()
    assert (row["training_shots"], row["training_simulations"]) == cost


@pytest.mark.parametrize(
    ("change", "cost"),
    [({}, (4096, 65_536)), ({"rehearse": None}, (4096, 0)), ({"start": "ppo"}, (None, None))],
)
def test_a_run_that_was_cut_short_cost_what_it_played(tmp_path, change, cost):
    whole = archive_of("ppo")
    Archive(whole.recipe.model_copy(update=change), 4096, whole.weights).save(tmp_path / "agent.npz")
    assert load_agent(tmp_path).training_cost == cost


@pytest.mark.parametrize(
    ("algorithm", "modes"),
    [
        (sb3.PPO, {"obs_mode": "features", "action_mode": "bins", "action_bins": (5, 3, 2)}),
        (sb3.A2C, {"obs_mode": "pegs", "action_mode": "continuous"}),
        (sb3.SAC, {"obs_mode": "features", "action_mode": "continuous"}),
        (sb3.DQN, {"obs_mode": "image", "action_mode": "discrete"}),
    ],
)
def test_a_plain_sb3_model_needs_the_flag_and_brings_its_modes(tmp_path, algorithm, modes):
    policy = "MultiInputPolicy" if modes["obs_mode"] == "pegs" else "MlpPolicy"
    small = {"buffer_size": 2} if algorithm in (sb3.SAC, sb3.DQN) else {}
    model = algorithm(
        policy, gym.make("pegenv/Classic-v0", **modes), policy_kwargs={"net_arch": [4]}, **small
    )
    model.save(tmp_path / "model.zip")
    with pytest.raises(UserError, match="--allow-pickle"):
        load_agent(tmp_path / "model.zip")
    agent = load_agent(tmp_path / "model.zip", allow_pickle=True)
    assert agent.env_kwargs.items() >= modes.items()
    assert all(map(torch.equal, agent.policy.parameters(), model.policy.parameters()))
    assert len(evaluate(agent, games=2).games) == 2


@pytest.mark.parametrize(
    "make",
    [
        lambda: gym.make("CartPole-v1"),
        lambda: gym.wrappers.RescaleAction(gym.make("pegenv/Classic-v0"), np.float32(0), np.float32(1)),
    ],
    ids=["another environment", "rescaled"],
)
def test_a_model_whose_actions_would_be_misread_is_refused(tmp_path, make):
    sb3.A2C("MlpPolicy", make()).save(tmp_path / "model.zip")
    with pytest.raises(UserError, match=r"its actions are .*, and would be misread"):
        evaluate(load_agent(tmp_path / "model.zip", allow_pickle=True), games=2)


class LeavesAMark:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_loading_never_unpickles(tmp_path):
    np.savez(tmp_path / "agent.npz", header=np.array(LeavesAMark(tmp_path / "mark")))
    with pytest.raises(UserError, match="damaged"):
        load_agent(tmp_path, allow_pickle=True)
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize("length", [0, 100, -100])
def test_a_truncated_agent_is_refused(tmp_path, length):
    (tmp_path / "agent.npz").write_bytes(SHIPPED.read_bytes()[:length])
    with pytest.raises(UserError, match="damaged"):
        load_agent(tmp_path)


@pytest.mark.parametrize(
    ("layer", "weights", "message"),
    [
        ("lane.weight", np.zeros((1, 3)), "do not fit"),
        ("knobs.bias", np.zeros(7), "do not fit"),
        ("lane.bias", np.array([np.nan]), "not finite"),
    ],
)
def test_wrong_weights_are_refused(tmp_path, layer, weights, message):
    archive = load_archive(SHIPPED)
    replace(archive, weights={**archive.weights, layer: weights}).save(tmp_path / "agent.npz")
    with pytest.raises(UserError, match=message):
        load_agent(tmp_path)


def test_a_newer_format_is_refused(tmp_path):
    np.savez(tmp_path / "agent.npz", header=np.bytes_(json.dumps({"format": 2})))
    with pytest.raises(UserError, match="upgrade pegenv"):
        load_agent(tmp_path)


@pytest.mark.parametrize("network", ["lanes", "stock"])
@pytest.mark.parametrize("obs_mode", ["features", "pegs", "image"])
def test_a_torch_agent_refuses_other_modes(network, obs_mode):
    recipe = load_recipe(
        "continuous", [f"policy.network={network}", f"env.obs_mode={obs_mode}", "env.num_envs=8"]
    )
    with closing(training_env(recipe.env)) as env:
        agent = TorchAgent(captured(build_model(recipe, env), Archive(recipe, 0, {})))
    others = [{"obs_mode": other} for other in ("features", "pegs", "image") if other != obs_mode]
    for change in (*others, {"action_mode": "integer"}, {"action_mode": "bins"}):
        with (
            closing(make_envs(agent, 2, **change)) as envs,
            pytest.raises(ValueError, match="the agent needs"),
        ):
            agent.act(envs.reset(seed=0)[0], envs)
