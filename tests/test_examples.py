"""The examples of docs/integrations.md, run as they stand."""

import json
import multiprocessing
import runpy
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList

from pegenv.boards import board_files
from pegenv.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("algorithm", ["ppo", "sac", "dqn"])
def test_stock_sb3(algorithm):
    pytest.importorskip("stable_baselines3")
    quickest = "fork" if "fork" in multiprocessing.get_all_start_methods() else None  # No torch to import.
    assert 1000 < run("stock_sb3")["train"](algorithm, 128, quickest) < 100_000


def test_single_file_ppo_learns():
    pytest.importorskip("torch")
    scores = list(run("single_file_ppo")["train"](120_000))
    assert np.mean(scores[-3:]) > 1.05 * np.mean(scores[:3])


def test_vector_wrappers():
    games = run("vector_wrappers")["games"]
    assert len(games) >= 200
    assert all(game["episode"]["r"] == game["score"] for game in games)


def test_own_agent_beats_random_play(monkeypatch, capsys):
    monkeypatch.chdir(EXAMPLES)
    monkeypatch.setattr(sys, "path", sys.path.copy())  # The command adds the current folder.
    agents = ["--agent", "own_agent:OrangeHunter", "--agent", "random"]
    with pytest.raises(SystemExit, match="0"):
        main(["rate", "classic:0", *agents, "--games", "200", "--json"])
    own, random = json.loads(capsys.readouterr().out)
    assert own["agent"] == "own_agent:OrangeHunter"
    assert own["ci_low"] > random["ci_high"]


def test_own_boards():
    example = run("own_boards")
    del gym.registry["mine/Gallery-v0"]
    assert example["env"].unwrapped.game.board.name == "The Ferry"
    assert set(example["infos"]["level"].tolist()) == set(range(len(board_files("configs/boards"))))
    assert type(example["envs"]).__name__ == "PegVectorEnv"


def test_the_calls_that_rllib_makes():
    native = gym.make_vec("pegenv:pegenv/Classic-v0", num_envs=3, vectorization_mode="vector_entry_point")
    envs = DictInfoToList(native)
    _, infos = envs.reset(seed=0, options=None)
    assert [info["score"] for info in infos] == [0, 0, 0]
    ended, games = np.zeros(3, bool), 0
    for _ in range(30):
        _, rewards, terminated, _, infos = envs.step(np.zeros((3, 3), np.float32))
        # RLlib relies on the step after a game's last being the next game's reset.
        assert [info["ticks"] == 0 for info in infos] == ended.tolist()
        assert not rewards[ended].any()
        ended, games = terminated, games + terminated.sum()
    assert games >= 6
