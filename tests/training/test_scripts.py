import runpy
import sys
from pathlib import Path

import pytest
from pegenv_agents.training.recipe_files import built_in_recipes

from pegenv.evaluation.evaluate import evaluate
from pegenv.evaluation.games import BATCH_SIZE

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture
def baselines(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    return runpy.run_path(str(SCRIPTS / "baselines.py"))["main"].__globals__


def test_the_demo_shows_the_three_jobs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["demo.py", "--steps", "1", "--games", "200"])
    runpy.run_path(str(SCRIPTS / "demo.py"))["main"]()
    shown = capsys.readouterr().out
    assert f"{evaluate('runs/demo-1', games=200).mean_score.value:,.0f}" in shown
    assert all(word in shown for word in ("aimer", "search", "windmill", "of the last"))
    assert Path("runs/demo-1/tuned.toml").exists()


def test_the_baselines_cover_every_recipe(baselines):
    assert {recipe for recipe, _ in baselines["RUNS"]} == set(built_in_recipes())


def test_the_baselines_page_is_measured_once(baselines, tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    monkeypatch.setattr(sys, "argv", ["", "--runs", str(tmp_path), "--page", str(page), "--no-training"])
    baselines.update(AGENTS=["aimer"], GAMES=20)
    baselines["BoardBlind"].BOARDS = 8
    baselines["main"]()
    first = page.read_text(encoding="utf-8")
    assert f"| `aimer` | {evaluate('aimer', games=20).win_rate.value:.1%} (" in first
    baselines["evaluate"] = None
    baselines["main"]()
    assert page.read_text(encoding="utf-8") == first


def test_every_board_blind_game_begins_with_the_same_shot(baselines, tmp_path):
    results = []

    def keep(*args, **keywords):
        results.append(evaluate(*args, **keywords))
        return results[-1]

    baselines.update(GAMES=BATCH_SIZE + 2, ENVS={"Classic": "pegenv/Classic-v0"}, evaluate=keep)
    baselines["BoardBlind"].BOARDS = 8
    list(baselines["cells"](None, tmp_path / "record.json"))
    games = results[0].games
    assert len({tuple(games.shots_of(game)[0]) for game in range(len(games))}) == 1
