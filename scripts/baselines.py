"""Train recipes, measure them, and write their rows in docs/training.md. The other rows are kept.

python scripts/baselines.py RECIPE...

Runs are kept in a folder and used again, so the script can be stopped and restarted. Delete the folder after
a change to the rules, the levels or the recipes.
"""

import argparse
import re
from pathlib import Path
from typing import Any

from pegenv_agents.policies.archive import Archive, load_archive
from pegenv_agents.policies.recipe import Recipe
from pegenv_agents.training.command import train_in_view
from pegenv_agents.training.recipe_files import built_in_recipes, load_recipe, playing
from pegenv_agents.training.run_folder import CHECKPOINT_FILE, locked
from standings import with_rows

from pegenv.cli.endings import clean_endings
from pegenv.evaluation.evaluate import evaluate
from pegenv.support.errors import UserError
from pegenv.support.saving import write_atomically

ROOT = Path(__file__).resolve().parents[1]
GAMES = 2000
TASKS: dict[str, dict[str, Any]] = {
    "classic": {"env_id": "pegenv/Classic-v0"},
    "siege": {"env_id": "pegenv/Siege-v0"},
    "arcade": {"env_id": "pegenv/Arcade-v1"},
    "scarce": {"env_id": "pegenv/Classic-v0", "vary": {"balls": 5}},
    "shaky": {"env_id": "pegenv/Classic-v0", "noise": 1},
    "windmill": {"board": ROOT / "configs" / "boards" / "windmill.toml"},
}
# Each run's recipe, what it plays instead of the recipe's own, its seeds, and the tasks that judge it.
RUNS: dict[str, tuple[str, dict[str, Any], int, list[str]]] = {
    "previews": ("previews", {}, 3, list(TASKS)),
    "previews --env arcade": ("previews", {"env_id": "pegenv/Arcade-v1"}, 3, ["arcade"]),
    "previews --board windmill": ("previews", {"boards": [str(TASKS["windmill"]["board"])]}, 3, ["windmill"]),
    "best": ("best", {}, 1, list(TASKS)),
    "best --env arcade": ("best", {"env_id": "pegenv/Arcade-v1"}, 1, ["arcade"]),
}
IN_THE_BENCHMARK = {"general", "generalist", "planner"}
RUNS |= {
    name: (name, {}, 1, ["classic", "siege"])
    for name in built_in_recipes().keys() - {*RUNS, *IN_THE_BENCHMARK}
}


def finished_run(recipe: Recipe, folder: Path) -> Archive:
    """The run's final state, after whatever training it still needs."""
    state = load_archive(folder / CHECKPOINT_FILE) if (folder / CHECKPOINT_FILE).exists() else None
    if state and state.recipe != recipe:
        raise UserError(f"{folder} was trained from an older form of its recipe; delete it")
    if state and state.steps >= recipe.steps:
        return state
    with locked(folder):
        return train_in_view(recipe, folder, state)


def recipe_row(name: str, runs: Path) -> list[str]:
    """Each cell lists the seeds, in their order."""
    config, played, seeds, tasks = RUNS[name]
    columns: list[list[str]] = []
    for seed in range(seeds):
        recipe = playing(load_recipe(config, [f"seed={seed}"]), played.get("env_id"), played.get("boards"))
        state = finished_run(recipe, folder := runs / f"{re.sub('[ -]+', '-', name)}-{seed}")
        wins = {task: evaluate(folder, games=GAMES, **TASKS[task]).win_rate.value for task in tasks}
        columns.append([f"{state.cpu_seconds:.0f}", *(f"{100 * wins[task]:.1f}" for task in tasks)])
    cells = dict(zip(["seconds", *tasks], map(", ".join, zip(*columns, strict=True)), strict=True))
    return [f"`{name}`", f"{recipe.steps:,}", *(cells.get(key, "-") for key in ["seconds", *TASKS])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="RECIPE", choices=sorted(RUNS))
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "baselines", help="the folder of runs")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "training.md")
    options = parser.parse_args()
    for name in options.names:
        row = {"Results": recipe_row(name, options.runs)}
        write_atomically(options.page, with_rows(options.page.read_text(encoding="utf-8"), row))
        print(*row.values())


if __name__ == "__main__":
    with clean_endings(own_process=True):
        main()
