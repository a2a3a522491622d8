import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from pegenv_agents.training.recipe_files import built_in_recipes, load_recipe
from PIL import Image

from pegenv.evaluation.evaluate import evaluate

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture
def baselines(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    return runpy.run_path(str(SCRIPTS / "baselines.py"))["main"].__globals__


def test_the_demo_shows_the_three_jobs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["demo.py", "--steps", "1", "--games", "1000"])
    runpy.run_path(str(SCRIPTS / "demo.py"))["main"]()
    shown = capsys.readouterr().out
    assert f"{evaluate('runs/demo-1', games=250).mean_score.value:,.0f}" in shown
    assert all(word in shown for word in ("aimer", "search", "windmill", "of the last"))
    assert Path("runs/demo-1/tuned.toml").exists()


def test_every_recipe_can_be_measured_and_the_manual_has_the_usual_ones(baselines):
    page = (SCRIPTS.parent / "docs" / "training.md").read_text(encoding="utf-8")
    measured = {run[0] for run in baselines["RUNS"].values()} | baselines["IN_THE_BENCHMARK"]
    assert measured == set(built_in_recipes())
    assert (
        {"previews", "best"}
        <= set(re.findall(r"\| `([^`]+)` \| \d[\d,]* \| \d", page))
        <= set(baselines["RUNS"])
    )


def test_a_row_of_the_baselines_is_replaced_and_its_run_is_trained_once(baselines, tmp_path, monkeypatch):
    page = Path(shutil.copy(SCRIPTS.parent / "docs" / "training.md", tmp_path))
    before, name = page.read_text(encoding="utf-8").splitlines(), "best --env arcade"
    monkeypatch.setattr(sys, "argv", ["", "--runs", str(tmp_path), "--page", str(page), "--", name])
    small = ["steps=1", "env.num_envs=2", "evaluation.games=1"]
    baselines.update(GAMES=10, load_recipe=lambda name, seed: load_recipe(name, [*seed, *small]))
    baselines["main"]()
    baselines["train_in_view"] = None
    baselines["main"]()
    after = page.read_text(encoding="utf-8").splitlines()
    (changed,) = (new for old, new in zip(before, after, strict=True) if new != old)
    wins = evaluate(tmp_path / "best-env-arcade-0", games=10).win_rate.value
    assert changed.startswith(f"| `{name}` | 1 | ")
    assert changed.endswith(f"| - | - | {100 * wins:.1f} | - | - | - |")


def test_the_picture_of_the_tracks_draws_what_was_measured(tmp_path):
    script = runpy.run_path(str(SCRIPTS / "tracks_picture.py"))["main"].__globals__
    drawn, draw = [], script["draw"]

    def noting(axes, *rest, **keywords):
        draw(axes, *rest, **keywords)
        drawn.append(axes.lines[-1].get_ydata().tolist())

    script.update(GAMES=4, NOISES=(1, 4), BUDGETS=(16, 256), PICTURE=tmp_path / "tracks.png", draw=noting)
    script["main"]()
    assert Image.open(tmp_path / "tracks.png").width == 990
    assert drawn[4] == [evaluate("ppo", "siege", 4, noise=noise).win_rate.value for noise in (1, 4)]
    assert drawn[1][1] == drawn[0][0]
