import codecs
from pathlib import Path

import pytest
from pegenv_agents.training.recipe_files import built_in_recipes, load_recipe

from pegenv.support.errors import UserError


def test_every_built_in_recipe_loads_by_name_and_by_path():
    recipes = built_in_recipes()
    assert {"best", "continuous", "siege", "dqn", "distil", "ppo-bins", "ppo-lanes"} <= set(recipes)
    assert all(load_recipe(name) == load_recipe(path) for name, path in recipes.items())


def test_a_recipe_of_format_1_has_its_more_ids_first(tmp_path):
    (path := tmp_path / "old.toml").write_text(
        'format = 1\n[env]\nmore_ids = ["pegenv/Siege-v0"]\nmore = [{ shot_noise = 2 }]\n[ppo]'
    )
    turns = [(env.id, env.shot_noise) for env in load_recipe(path).env.in_turn()]
    assert turns == [("pegenv/Classic-v0", 0), ("pegenv/Siege-v0", 0), ("pegenv/Classic-v0", 2)]


def test_overrides_are_read_as_toml_or_as_bare_words():
    recipe = load_recipe(
        "ppo-lanes", ["steps=1e4", "ppo.gamma = 0.25", "env.preset=Hard", "policy.dilations=[1,2]"]
    )
    assert (recipe.steps, recipe.ppo.gamma, recipe.env.preset) == (10_000, 0.25, "hard")
    assert recipe.policy.dilations == (1, 2)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ppo.gama=0.5", "ppo.gama: unknown key; did you mean 'gamma'"),
        ("pop.gamma=0.5", "pop: unknown key; did you mean 'ppo'"),
        ("ppo.gamma=2", "ppo.gamma: must be at most 1"),
        ("ppo.learning_rate=nan", "ppo.learning_rate: must be a finite number"),
        ("steps=true", "steps: must be a number"),
        ("seed=-1", "seed: must be at least 0"),
        ("steps", "cannot read the setting 'steps'"),
        ("steps.more=1", "cannot read the setting"),
        ("env.obs_mode=feature", "did you mean 'features'"),
        ("env.action_mode=discrete", 'needs env.action_mode = "bins" or "continuous"'),
        ("env.action_bins=[24,15,4]", "needs 48 rail bins"),
        ("env.action_bins=[48,1000,1000]", "at most 131,072"),
        ("env.timing=true", "cannot use env.timing"),
        ("env.preview_shots=64", "env.preview_shots needs"),
        ("policy.second_look=64", "policy.second_look needs"),
        ("plan.shots=16", r'\[plan\] needs policy.network = "afterstates"'),
        ("dqn.gamma=0.5", "cannot share a recipe"),
        ("format=3", "upgrade pegenv"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(UserError, match=message):
        load_recipe("ppo-lanes", [setting])


def test_an_unknown_recipe_suggests_a_known_one():
    with pytest.raises(UserError, match="did you mean 'ppo-lanes'"):
        load_recipe("ppo-lane")


def test_a_recipe_needs_a_stage(tiny_file):
    with pytest.raises(UserError, match=r"tiny\.toml: there is nothing to train"):
        load_recipe(tiny_file())


def test_a_recipe_from_notepad_reads_the_same(tiny_file):
    path = tiny_file("ppo")
    clean = load_recipe(path)
    text = path.read_text().replace("\n", " \r\n").replace('"win"', '"Win"').replace("2048", "2048.0")
    path.write_bytes(codecs.BOM_UTF16_LE + text.encode("utf-16-le"))
    assert load_recipe(path) == clean


def test_boards_are_found_beside_the_recipe(tiny_file, tmp_path):
    assert load_recipe(tiny_file("ppo")).env.board == (str(tmp_path / "one-peg.toml"),)


def test_a_path_may_begin_at_home(tiny_file, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = tiny_file("distil")
    path.write_text(path.read_text().replace("one-peg", "~/boards/a") + 'teacher = "~/run"')
    recipe = load_recipe("~/tiny.toml")
    assert (recipe.env.board, recipe.distil.teacher) == ((f"{tmp_path}/boards/a.toml",), f"{tmp_path}/run")
    boards = load_recipe(path, ['env.board=["~/b", "~no-such-user.toml"]']).env.board
    assert boards == (f"{tmp_path}/b", f"{Path.cwd()}/~no-such-user.toml")


def test_stages_take_their_shares_in_order(tiny):
    recipe = tiny("ppo+rehearse", "steps=1000", "rehearse.share=3")
    stages = [recipe.stage_at(steps) for steps in (0, 375, 750, 875, 2000)]
    assert stages == [("rehearse", 0), ("rehearse", 0.5), ("ppo", 0), ("ppo", 0.5), ("ppo", 1)]


@pytest.mark.parametrize(
    ("version", "written", "read"),
    [
        (1, "search", "search:objective=score"),
        (1, "guided:shots=64", "guided:shots=64,objective=score"),
        (1, "search:objective=win", "search:objective=win"),
        (1, "expert", "expert"),
        (2, "search", "search"),
    ],
)
def test_a_stored_teacher_keeps_its_objective(tmp_path, version, written, read):
    (path := tmp_path / "recipe.toml").write_text(f'format = {version}\n[distil]\nteacher = "{written}"')
    assert load_recipe(path).distil.teacher == read
