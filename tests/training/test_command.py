import csv
import json
import signal
import subprocess
import sys

import pytest
from pegenv_agents.archive import load_archive
from pegenv_agents.recipe_files import load_recipe
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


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
