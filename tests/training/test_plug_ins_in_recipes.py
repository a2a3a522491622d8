"""A user's observation, reward and generator, named in a recipe and on the command line."""

import json

import pytest
from pegenv_agents.training.recipe_files import load_recipe

pytest.importorskip("stable_baselines3")

OWN = "tests.envs.test_plug_ins"
RECIPE = f"""
steps = 64
env.num_envs = 8
env.obs_mode = "{OWN}:Counts"
env.reward_mode = "{OWN}:oranges"
env.generator = "{OWN}:rows"
env.vary = {{ balls = [1, 3] }}
policy = {{ network = "stock", width = 8 }}
ppo = {{ n_steps = 8, batch_size = 32 }}
evaluation = {{ times = 1, games = 4 }}
"""


def test_a_run_uses_them_and_its_agent_is_loaded_only_on_trust(cli, tmp_path):
    (recipe := tmp_path / "own.toml").write_text(RECIPE)
    run = tmp_path / "run"
    assert cli("train", recipe, "--out", run).status == 0
    assert load_recipe(run / "recipe.toml") == load_recipe(recipe)
    refused = cli("eval", run, "--games", 2)
    assert (refused.status, "imports and runs that code" in " ".join(refused.err.split())) == (2, True)
    ratings = json.loads(
        cli("rate", f"{OWN}:rows:3-4", "--agent", run, "--allow-pickle", "--games", 4, "--json").out
    )
    assert [(rating["board"], rating["games"]) for rating in ratings] == [
        (f"{OWN}:rows:{n}", 4) for n in (3, 4)
    ]
    video = tmp_path / "game.gif"
    assert cli("watch", run, f"{OWN}:rows:0", "--allow-pickle", "--speed", 8, "--out", video).status == 0
    assert video.exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("policy.network=lanes", 'need policy.network = "stock"'),
        ("env.board=x.toml", "remove one"),
        ("env.generator=rows", "module:function"),
        ("env.vary={gravity=1}", "gravity_accel"),
    ],
)
def test_parts_that_do_not_agree_are_refused(setting, message, tmp_path):
    (recipe := tmp_path / "own.toml").write_text(RECIPE)
    with pytest.raises(ValueError, match=message):
        load_recipe(recipe, [setting])
