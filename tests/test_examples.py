"""The examples of docs/integrations.md and docs/extending.md, run as they stand."""

import json
import multiprocessing
import runpy
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList

import pegenv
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
    example = run("single_file_ppo")
    agents = (example["Agent"](example["train"](steps)) for steps in (0, 40_000))
    before, after = (pegenv.evaluate(agent, games=200).mean_score for agent in agents)
    assert after.low > before.high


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
    assert example["env"].unwrapped.game.board == pegenv.load_board(board_files("configs/boards")[3])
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


def test_level_replay_plays_the_levels_that_it_picks():
    example = run("level_replay")
    queued, started = (np.concatenate(part) for part in zip(*example["play"](40), strict=True))
    assert len(started) > 150
    assert started.tolist() == queued.tolist()
    sampler = example["LevelSampler"](5)
    sampler.update(np.arange(5), np.array([1, 2, 9, 3, 4]))
    assert np.bincount(sampler.sample(1000)).argmax() == 2


def test_mutated_boards_grow_harder():
    boards, wins = run("mutating_boards")["evolve"](300)
    assert np.mean(wins[:32]) > 0.8
    assert 0.35 < np.mean(wins[-300:]) < 0.7
    assert len(set(boards)) > 16


def test_afterstate_values_are_learned():
    agent = run("afterstate_values")["AfterstateAgent"]
    before, after = (pegenv.evaluate(agent().learn(steps), games=200).win_rate for steps in (0, 120))
    assert after.low > before.high


def test_text_is_played():
    example = run("text_play")
    answers = ["x=1 aim=1 power=1? No: X = 240, aim = -99, power = 50.", "I resign."]
    envs = example["TextActions"](gym.make_vec("pegenv/Classic-v0", 2, obs_mode=example["Description"]()))
    assert envs.reset(seed=0)[0] in envs.observation_space
    envs.step(answers)
    assert envs.unwrapped.last_shots.tolist() == [[16384, -35, 32768], [32768, 0, 0]]
    models = example["scripted_model"], lambda prompt: "Pass."
    scripted, silent = (pegenv.evaluate(example["TextAgent"](model), games=40).mean_score for model in models)
    assert scripted.low > silent.high
