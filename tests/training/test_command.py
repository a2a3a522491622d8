import csv
import json
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from pegenv_agents.policies.archive import load_archive
from pegenv_agents.policies.trained import archive_of
from pegenv_agents.training.models import training_env
from pegenv_agents.training.recipe_files import built_in_recipes, load_recipe, playing
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import pegenv

FORMATS = Path(__file__).parents[1] / "data" / "formats"


@pytest.fixture
def run(cli, tiny_file, tmp_path):
    folder = tmp_path / "my [red]run é"
    assert cli("train", tiny_file("ppo"), "--out", folder, "--steps", 512, "--seed", 3).status == 0
    return folder


def logged_steps(run):
    with (run / "progress.csv").open() as file:
        return [int(row["steps"]) for row in csv.DictReader(file)]


def test_a_run_holds_its_recipe_logs_and_agents(run, cli):
    recipe = load_recipe(run / "recipe.toml")
    assert (recipe.steps, recipe.seed) == (512, 3)
    assert logged_steps(run) == [256, 512]
    assert [load_archive(path).steps for path in sorted((run / "snapshots").iterdir())] == [256, 512]
    assert Image.open(run / "curve.png").format == "PNG"
    events = EventAccumulator(str(run / "tensorboard")).Reload()
    assert [event.step for event in events.Scalars("validation/win_rate")] == [256, 512]
    assert json.loads(cli("eval", run, "--games", 5, "--json").out)["games"] == 5
    [rating] = json.loads(cli("rate", "classic:1", "--agent", run, "--games", 5, "--json").out)
    assert rating["games"] == 5


def test_a_run_is_extended_but_never_overwritten_or_altered(run, cli, tiny_file):
    before = (run / "checkpoint.npz").read_bytes()
    again = cli("train", tiny_file("ppo"), "--out", run)
    assert (again.status, "add --resume" in again.err) == (2, True)
    altered = cli("train", "--out", run, "--resume", "--set", "policy.width=4")
    assert (altered.status, "this changes policy" in altered.err) == (2, True)
    assert (run / "checkpoint.npz").read_bytes() == before

    longer = cli("train", tiny_file("ppo"), "--out", run, "--seed", 3, "--resume", "--steps", 1024, "--json")
    assert json.loads(longer.out)["steps"] == 1024
    assert logged_steps(run) == [256, 512, 1024]


def test_there_must_be_a_run_to_resume(cli, tmp_path):
    outcome = cli("train", "--out", tmp_path, "--resume")
    assert (outcome.status, "no run to resume" in outcome.err) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_saves_the_run(tiny_file, tmp_path):
    settings = ["--steps", "500000", "--set", "evaluation.times=1000"]
    command = [
        sys.executable,
        "-m",
        "pegenv",
        "train",
        tiny_file("ppo"),
        "--out",
        tmp_path / "run",
        *settings,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        first_report = next(line for line in process.stderr if "validation" in line)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert "512 steps" in first_report
    assert (process.returncode, "--resume" in rest, "Traceback" in rest) == (130, True, False)
    assert load_archive(tmp_path / "run" / "checkpoint.npz").steps >= 512


SHORT = ("--steps=1", "--set=env.num_envs=8", "--set=evaluation.games=2")


def trained(cli, folder, *words):
    outcome = cli("train", *words, *SHORT, "--out", folder)
    assert outcome.status == 0, outcome.err
    return load_archive(folder / "agent.npz")


def test_the_default_recipe_learns_a_drawn_board_under_a_fixed_cannon(cli, tmp_path):
    pegenv.make_level("arcade", 4).replace(random_orange=5).save(board := tmp_path / "mine.toml")
    assert cli("train", "--board", board, "--steps=3000", "--out", tmp_path / "run").status == 0
    mine, aimer = (pegenv.evaluate(agent, games=60, board=board) for agent in (tmp_path / "run", "aimer"))
    assert mine.win_rate.low > aimer.win_rate.high


@pytest.mark.parametrize("name", built_in_recipes())
def test_any_recipe_plays_only_what_it_is_told_to(name, tmp_path):
    pegenv.make_level("classic", 1).save(path := tmp_path / "mine.toml")
    (env,) = playing(
        load_recipe(name, ["env.vary={stretch=1.2}"]), None, [str(path), "siege:3-4"]
    ).env.in_turn()
    with closing(training_env(env)) as venv:
        venv.set_options([{"level": min(board, 2)} for board in range(env.num_envs)])
        venv.reset()
        wanted = [pegenv.make_level(*level) for level in (("classic", 1), ("siege", 3), ("siege", 4))]
        assert [game.board for game in venv.get_attr("game", [0, 1, 2])] == wanted
    (env,) = playing(load_recipe(name), "siege", None).env.in_turn()
    assert env.id == "pegenv/Siege-v0"


def test_a_lane_recipe_refuses_a_fixed_cannon(cli, tmp_path):
    outcome = cli("train", "ppo-lanes", "--env", "pegenv/Arcade-v1", "--out", tmp_path / "run")
    assert (outcome.status, "recipe previews" in outcome.err) == (2, True)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "start", ["generalist", "planner", "ppo", str(FORMATS / "v1/run"), str(FORMATS / "v2/run/agent.npz")]
)
def test_a_run_starts_from_a_trained_agent_and_resumes_with_the_same_words(cli, tmp_path, start):
    theirs, mine = archive_of(start), trained(cli, tmp_path / "run", "--from", start, "--board", "classic:1")
    assert (mine.recipe.policy, mine.recipe.env.modes()) == (theirs.recipe.policy, theirs.recipe.env.modes())
    moved = [np.abs(mine.weights[name] - array).max() for name, array in theirs.weights.items()]
    assert 0 < max(moved) < 0.05
    assert load_recipe(tmp_path / "run" / "recipe.toml") == mine.recipe
    again = trained(cli, tmp_path / "run", "--from", start, "--board", "classic:1", "--resume")
    assert again.steps == mine.steps


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--from", "aimer"), "no agent that `pegenv train` made"),
        (("--from", "nowhere.npz"), "cannot be read"),
        (("ppo-lanes", "--from", "generalist"), "another kind of network"),
        (("--from", "generalist", "--set", "policy.width=8"), "do not fit"),
        (("--env", "clasic"), "there is no environment 'clasic'"),
    ],
)
def test_a_start_that_cannot_work_is_named(cli, tmp_path, words, message):
    outcome = cli("train", *words, "--out", tmp_path / "run")
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
    assert not (tmp_path / "run").exists()
