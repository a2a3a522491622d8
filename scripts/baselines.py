"""Train recipes, measure them and other agents, and write their rows in docs/baselines.md.

python scripts/baselines.py [NAME...]       recipes or agents, by default all; the other rows are kept

Runs are kept in a folder and used again, so the script can be stopped and restarted. Delete the folder after
a change to the rules, the levels or the recipes.
"""

import argparse
import itertools
import re
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from pegenv_agents.policies.archive import Archive, load_archive
from pegenv_agents.policies.recipe import Recipe
from pegenv_agents.scripted.search import shot_values
from pegenv_agents.scripted.simple import ShotAgent
from pegenv_agents.training.command import train_in_view
from pegenv_agents.training.recipe_files import built_in_recipes, load_recipe, playing
from pegenv_agents.training.run_folder import CHECKPOINT_FILE, locked
from standings import with_rows

from pegenv.cli.endings import clean_endings
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.evaluate import evaluate
from pegenv.evaluation.games import game_seeds, make_envs
from pegenv.support.errors import UserError
from pegenv.support.files import write_atomically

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
FAMILIES = list(TASKS)[:2]
AGENTS = [
    "board-blind",
    *(f"search:shots={shots}" for shots in (8, 64, 128, 256)),
    *("search:objective=win", "planner:objective=win"),
]
# Each run's recipe, what it plays instead of the recipe's own, its seeds, and the tasks that judge it.
RUNS: dict[str, tuple[str, dict[str, Any], int, list[str]]] = {
    "previews": ("previews", {}, 3, list(TASKS)),
    "previews --env arcade": ("previews", {"env_id": "pegenv/Arcade-v1"}, 3, ["arcade"]),
    "previews --board windmill": ("previews", {"boards": [str(TASKS["windmill"]["board"])]}, 3, ["windmill"]),
    "best": ("best", {}, 1, list(TASKS)),
    "best --env arcade": ("best", {"env_id": "pegenv/Arcade-v1"}, 1, ["arcade"]),
    "generalist": ("generalist", {}, 3, list(TASKS)),
}
RUNS |= {name: (name, {}, 1, FAMILIES) for name in built_in_recipes() if name not in RUNS}


class BoardBlind(ShotAgent):
    """Plays one list of shots on every board of one batch."""

    BOARDS = 1024
    CANDIDATES = 512

    def __init__(self, env_id: str) -> None:
        self.plan: list[np.ndarray] = []
        with closing(make_envs(self, self.BOARDS, env_id, split="train")) as envs:
            envs.reset(seed=game_seeds(0, self.BOARDS).tolist())
            while not envs.finished.all():
                self.plan.append(self._best_for_all(envs))
                envs.step(np.tile(self.plan[-1], (envs.num_envs, 1)))
        self.shots = itertools.cycle(self.plan)

    def _best_for_all(self, envs: PegVectorEnv) -> np.ndarray:
        rng = np.random.default_rng(len(self.plan))
        arc = envs.arcs.min()
        shots = rng.integers([0, -arc, 0], [65536, arc, 65536], (self.CANDIDATES, 3), endpoint=True)
        values = shot_values(envs, np.tile(shots, (envs.num_envs, 1, 1)), "win")
        return shots[values[~envs.finished].mean(axis=0).argmax()]

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        return np.tile(next(self.shots), (envs.num_envs, 1))


def finished_run(recipe: Recipe, folder: Path) -> Archive:
    """The run's final state, after whatever training it still needs."""
    state = load_archive(folder / CHECKPOINT_FILE) if (folder / CHECKPOINT_FILE).exists() else None
    if state and state.recipe != recipe:
        raise UserError(f"{folder} was trained from an older form of its recipe; delete it")
    if state and state.steps >= recipe.steps:
        return state
    with locked(folder):
        return train_in_view(recipe, folder, state)


def agent_row(name: str) -> list[str]:
    row = [f"`{name}`"]
    for env_id in (TASKS[family]["env_id"] for family in FAMILIES):
        agent = BoardBlind(env_id) if name == "board-blind" else name
        result = evaluate(agent, env_id, GAMES, batch_size=GAMES)
        row += [f"{100 * result.win_rate.value:.1f}", f"{result.mean_score.value:,.0f}"]
    return row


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
    parser.add_argument("names", nargs="*", metavar="NAME", default=[*RUNS, *AGENTS])
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "baselines", help="the folder of runs")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "baselines.md")
    options = parser.parse_args()
    for name in options.names:
        row = {"Recipes": recipe_row(name, options.runs)} if name in RUNS else {"Search": agent_row(name)}
        write_atomically(options.page, with_rows(options.page.read_text(encoding="utf-8"), row))
        print(*row.values())


if __name__ == "__main__":
    with clean_endings(own_process=True):
        main()
