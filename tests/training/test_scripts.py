import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from pegenv_agents.training.recipe_files import built_in_recipes, load_recipe

from pegenv.evaluation.evaluate import evaluate
from pegenv.evaluation.games import BATCH_SIZE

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


def test_the_baselines_page_has_every_recipe(baselines):
    page = (SCRIPTS.parent / "docs" / "baselines.md").read_text(encoding="utf-8")
    assert {run[0] for run in baselines["RUNS"].values()} == set(built_in_recipes())
    assert [name for name in baselines["RUNS"] if not re.search(rf"\| `{name}` \| \d", page)] == []


def test_a_row_of_the_baselines_is_replaced_and_its_run_is_trained_once(baselines, tmp_path, monkeypatch):
    page = Path(shutil.copy(SCRIPTS.parent / "docs" / "baselines.md", tmp_path))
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


def test_every_board_blind_game_begins_with_the_same_shot(baselines):
    results = []

    def keep(*args, **keywords):
        results.append(evaluate(*args, **keywords))
        return results[-1]

    baselines.update(GAMES=BATCH_SIZE + 2, FAMILIES=["classic"], evaluate=keep)
    baselines["BoardBlind"].BOARDS = 8
    baselines["agent_row"]("board-blind")
    games = results[0].games
    assert len({tuple(games.shots_of(game)[0]) for game in range(len(games))}) == 1
