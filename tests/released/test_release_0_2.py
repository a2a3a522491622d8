"""Whatever release 0.2 stored opens, and goes on as it did there."""

import json
import pickle
import shutil

import numpy as np
import pytest
from pegenv_agents import LanePolicy
from pegenv_agents.policies.archive import load_archive
from pegenv_agents.training.recipe_files import load_recipe
from stable_baselines3 import PPO

import pegenv
from tests.cli.conftest import cli  # noqa: F401
from tests.released import pins
from tests.released.release_0_2 import ARCADE, BOARD, ENVIRONMENTS, OBSERVED, STORED, play_on, scores

EXPECTED = json.loads((STORED / "expected.json").read_text())


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", OBSERVED)
def test_an_id_keeps_its_observations(name):
    assert pins.digest(play_on(OBSERVED[name]())) == EXPECTED[name]


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_a_pickled_environment_continues(name):
    assert pins.digest(ENVIRONMENTS[name][1](unpickled(name))) == EXPECTED[name]


def test_a_pickled_board():
    stored, read = unpickled("board"), pegenv.load_board(STORED / "board.toml").replace(physics=1)
    assert (stored, stored.to_dict()) == (read, read.to_dict())


def test_a_pickled_replay_verifies():
    assert unpickled("replay").verify().won
    assert unpickled("read_rating").winning_replay.verify().hash() == unpickled("replay").verify().hash()


def test_a_pickled_environment_keeps_its_queue_and_its_rendering():
    envs = unpickled("rendered_env")
    assert envs.ascii_settings == pegenv.AsciiSettings()
    assert envs.reset()[1]["level"].tolist() == [-1, -1]
    assert envs.game(0).board.name == BOARD.name
    assert [type(frame) for frame in envs.render()] == [str, str]


def test_a_pickled_vec_env_steps():
    venv, actions = unpickled("sb3_env"), np.zeros((2, 3))
    foreseen = venv.simulate(venv.envs.decode(actions[:, None])).reward[:, 0]
    assert venv.step(actions)[1].tolist() == foreseen.tolist()


@pytest.mark.parametrize("name", ["rating", "read_rating"])  # The second had worked all its figures out.
def test_a_pickled_rating_keeps_its_figures(name):
    for row, then in zip(unpickled(name).rows(), EXPECTED["rating"], strict=True):
        for key in ("agent", "games", "wins", "win_rate", "mean_score", "hard_pegs", "difficulty", "scale"):
            assert row[key] == pytest.approx(then[key])


def test_a_recipe_keeps_its_turns():
    assert [env.id for env in load_recipe(STORED / "recipe.toml").env.in_turn()] == list(pins.IDS[:2])


@pytest.mark.parametrize("name", ["run", "generalist.npz"])
def test_an_agent_plays_the_games_that_it_did(name):
    assert scores(STORED / name, ARCADE) == EXPECTED[name]


def test_a_run_resumes(cli, tmp_path):  # noqa: F811
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    assert cli("train", "--out", run, "--resume", "--steps", 1536).status == 0
    assert [row["steps"] for row in load_archive(run / "checkpoint.npz").history] == [768, 1536]


def test_a_saved_model_plays_and_learns_on():
    assert scores(pegenv.load_agent(STORED / "lanes.zip", allow_pickle=True)) == EXPECTED["lanes.zip"]
    model = PPO.load(STORED / "lanes.zip", pegenv.sb3.make_vec_env(n_envs=16)).learn(256)
    assert isinstance(model.policy, LanePolicy)
