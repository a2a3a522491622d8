"""Recipes and runs of format 1 must keep opening."""

import shutil
from pathlib import Path

from pegenv_agents.policies.archive import load_archive
from pegenv_agents.training.recipe_files import load_recipe

from pegenv.evaluation.evaluate import evaluate

STORED = Path(__file__).parents[1] / "data" / "formats" / "v1"


def test_the_stored_recipe_is_that_of_the_stored_run():
    recipe = load_recipe(STORED / "recipe.toml")
    assert (recipe.seed, list(recipe.stages), recipe.ppo.gamma) == (7, ["distil", "rehearse", "ppo"], 0.8)
    assert (
        recipe
        == load_recipe(STORED / "run" / "recipe.toml")
        == load_archive(STORED / "run" / "agent.npz").recipe
    )


def test_the_stored_agent_plays_the_games_that_it_always_did():
    assert evaluate(STORED / "run", games=3).games.score.tolist() == [3845, 5495, 8322]


def test_the_stored_run_resumes(cli, tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    assert cli("train", "--out", run, "--resume", "--steps", 1024).status == 0
    assert [row["steps"] for row in load_archive(run / "checkpoint.npz").history] == [768, 1024]
