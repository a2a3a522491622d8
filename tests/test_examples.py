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


def test_tree_search_finds_a_line_that_wins():
    game = pegenv.Game(pegenv.make_level("arcade", 7))
    line = run("tree_search")["winning_line"](game)
    assert game.clock == 0
    assert [game.shoot(*shot).won for shot in line] == [False] * (len(line) - 1) + [True]
    assert 3 <= len(line) <= 7  # Of its ten balls.


def test_the_jax_loop_plays_what_a_plain_one_does():
    jax = pytest.importorskip("jax")
    jitted, plain = (gym.make_vec("pegenv/Classic-v0", 8) for _ in range(2))
    obs, _ = jitted.reset(seed=0)
    plain.reset(seed=0)
    rollout = run("jax_loop")["make_rollout"](jitted, 20)
    last, (actions, rewards, ended) = rollout(np.full((488, 3), 0.01, np.float32), obs, jax.random.key(0))
    steps = [plain.step(each) for each in actions]
    assert rewards.tolist() == [step[1].tolist() for step in steps]
    assert ended.tolist() == [step[2].tolist() for step in steps] and ended.any()
    assert last.tolist() == steps[-1][0].tolist()


def in_words(env_id, size, **keywords):
    example = run("text_play")
    envs = example["TextActions"](gym.make_vec(env_id, size, obs_mode=example["Description"](), **keywords))
    return example, envs, envs.reset(seed=0)[0]


def test_text_is_played():
    example, envs, prompts = in_words("pegenv/Classic-v0", 1)
    assert prompts in envs.observation_space
    envs.step(["x=1 aim=1 power=1? No: X = 240, aim = -99, power = 50."])
    assert envs.unwrapped.last_shots.tolist() == [[16384, -35, 32768]]
    models = example["scripted_model"], lambda prompt: "x=450 aim=0 power=0"
    scripted, idle = (pegenv.evaluate(example["TextAgent"](model), games=40).mean_score for model in models)
    assert scripted.low > idle.high


def test_text_may_have_fractions_of_a_degree():
    board = {"picture": "o", "aim_steps": 4, "rail_range": [0.5, 1]}
    _, envs, prompts = in_words("pegenv/Classic-v0", 2, board=board)
    assert "x is from 450 to 870" in prompts[0] and "up to 35," in prompts[0]
    envs.step(["x=660 aim=-10.5 power=12.5", "x=555.0 px, aim=\N{MINUS SIGN}.25 degrees, power=100%"])
    assert envs.unwrapped.last_shots.tolist() == [[32768, -42, 8192], [16384, -1, 65536]]


def test_an_answer_without_a_move_is_asked_for_again_and_never_played():
    example, envs, prompts = in_words("pegenv/Classic-v0", 1)
    second_thoughts = example["TextAgent"](lambda text: "x=1 aim=2 power=3" if "'Hm'" in text else "Hm")
    assert second_thoughts.act(prompts, envs.unwrapped) == ["x=1 aim=2 power=3"]
    with pytest.raises(ValueError, match=r"no move like .* in the answer 'I resign'"):
        envs.step(example["TextAgent"](lambda text: "I resign").act(prompts, envs.unwrapped))
    assert envs.unwrapped.conditions().turns.item() == 0


def test_the_model_is_not_asked_about_finished_games():
    example, asked = run("text_play"), []
    agent = example["TextAgent"](lambda prompt: asked.append(prompt) or example["scripted_model"](prompt))
    turns = pegenv.evaluate(agent, games=20).games.turns
    assert len(asked) == turns.sum() < 20 * turns.max()


def test_the_prompt_has_the_fixtures_and_the_quota():
    fixtures = [
        {"kind": "pickup", "x": 415, "y": 900, "radius": 12},
        {"kind": "portal", "x": 100, "y": 500, "radius": 20, "to_x": 700, "to_y": 600},
    ]
    board = {"picture": "o", "objective": "quota", "quota": 120, "fixtures": fixtures}
    (prompt,) = in_words("pegenv/Classic-v0", 1, board=board)[2]
    assert "120 coins (you have 0) and every pickup (1 left)" in prompt
    assert "pickup (415, 900) 24x24, portal (100, 500) 40x40" in prompt
    assert "coins" not in in_words("pegenv/Classic-v0", 1)[2][0]
