"""Train every recipe, measure every agent, and write docs/baselines.md.

Runs and measurements are kept in a folder and used again, so the script can be stopped and restarted.
Delete the folder after a change to the rules, the levels or the agents.
"""

import argparse
import itertools
import json
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from pegenv_agents.policies.archive import Archive, load_archive
from pegenv_agents.scripted.search import shot_values
from pegenv_agents.scripted.simple import ShotAgent
from pegenv_agents.training.command import train_in_view
from pegenv_agents.training.recipe_files import load_recipe
from pegenv_agents.training.run_folder import CHECKPOINT_FILE, locked
from speed.measuring import processor

from pegenv.cli.common import err
from pegenv.cli.endings import clean_endings
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.evaluate import evaluate
from pegenv.evaluation.games import game_seeds, make_envs
from pegenv.support.errors import UserError
from pegenv.support.files import write_atomically

ROOT = Path(__file__).resolve().parents[1]
GAMES = 2000
ENVS = {"Classic": "pegenv/Classic-v0", "Siege": "pegenv/Siege-v0"}
AGENTS = [
    *(f"search:shots={shots}" for shots in (8, 64, 128, 256)),
    *("search:objective=win", "planner:objective=win"),
]
RECIPES = [
    "general",
    "siege",
    "continuous",
    "ppo-lanes",
    "ppo-pegs",
    "ppo-image",
    "ppo-bins",
    "dqn",
    "distil",
]
RUNS = [*itertools.product(("generalist", "best"), range(3)), *((recipe, 0) for recipe in RECIPES)]

PAGE = """\
# Baselines

`python scripts/baselines.py` trains the recipes, measures them and writes this page.

Each cell is {games:,} games on levels of the test split, the same levels for every agent, as played by
`pegenv eval AGENT --env ID --games {games}`. Brackets hold 95% intervals: Wilson's for wins, and the normal
one for scores. They cover the choice of levels, not the luck of a training run; the seeds of `generalist`
and `best` show that.

## Search budgets, and a floor

[The benchmark](benchmark.md) has the built-in agents as they come. These rows show what their
[options](agents.md) change, and what a list of shots does without looking at the board.

{agents}

The board-blind policy is the best fixed list of shots that a greedy search found, for each family apart:
at each turn, the one of {candidates} random shots that does most toward winning {boards:,} training levels.

## Recipes

Each is `pegenv train RECIPE --seed SEED --out DIR`; [training.md](training.md) describes them. `generalist`
and `general`, which is the built-in `ppo`, train on both families, `siege` on Siege, and the rest on Classic.
For those, the other family's columns show how far an agent carries over. None simulates a shot as it plays.

Training time is process CPU time, validation included, with torch on one thread ({processor}).

{recipes}
"""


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


def finished_run(name: str, seed: int, folder: Path, may_train: bool) -> Archive | None:
    """The run's final state, after whatever training it still needs."""
    recipe, path = load_recipe(name, [f"seed={seed}"]), folder / CHECKPOINT_FILE
    state = load_archive(path) if path.exists() else None
    if state and state.recipe != recipe:
        raise UserError(f"{folder} was trained from an older form of the recipe {name}; delete it")
    if state and state.steps >= recipe.steps:
        return state
    err.print(f"{'Training' if may_train else 'Leaving out'} {name}, seed {seed}")
    if not may_train:
        return None
    with locked(folder):
        return train_in_view(recipe, folder, state)


def cells(agent: str | None, record: Path) -> Iterator[str]:
    """An agent's wins and score on each family, measured unless `record` has them. None is board-blind."""
    results = json.loads(record.read_text()) if record.exists() else {}
    for env_id in ENVS.values():
        if env_id not in results:
            err.print(f"Measuring {record} on {env_id}")
            results[env_id] = evaluate(agent or BoardBlind(env_id), env_id, GAMES, batch_size=GAMES).to_dict()
            write_atomically(record, json.dumps(results, indent=2))
        result = results[env_id]
        yield f"{result['win_rate']:.1%} ({100 * result['ci_low']:.1f}-{100 * result['ci_high']:.1f})"
        yield f"{result['mean_score']:,.0f} (±{result['score_high'] - result['mean_score']:,.0f})"


def agent_rows(folder: Path) -> Iterator[list[str]]:
    yield ["board-blind", *cells(None, folder / "agents" / "board-blind.json")]
    for spec in AGENTS:
        record = folder / "agents" / f"{re.sub(r'[:=,]', '-', spec)}.json"
        yield [f"`{spec}`", *cells(spec, record)]


def recipe_rows(folder: Path, may_train: bool) -> Iterator[list[str]]:
    for name, seed in RUNS:
        run = folder / f"{name}-{seed}"
        if state := finished_run(name, seed, run, may_train):
            effort = [str(seed), f"{state.steps / 1e6:.1f}M", f"{state.cpu_seconds / 60:.1f} min"]
            yield [f"`{name}`", *effort, *cells(str(run), run / "test.json")]


def table(headings: list[str], rows: Iterator[list[str]]) -> str:
    headings = [*headings, *(f"{family} {measure}" for family in ENVS for measure in ("wins", "score"))]
    lines = [headings, ["---", *["--:"] * (len(headings) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "baselines", help="the folder of runs")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "baselines.md")
    parser.add_argument("--no-training", action="store_true", help="leave out the unfinished runs")
    options = parser.parse_args()
    recipes = table(
        ["Recipe", "Seed", "Steps", "Training"], recipe_rows(options.runs, not options.no_training)
    )
    page = PAGE.format(
        games=GAMES,
        agents=table(["Agent"], agent_rows(options.runs)),
        recipes=recipes,
        boards=BoardBlind.BOARDS,
        candidates=BoardBlind.CANDIDATES,
        processor=processor(),
    )
    write_atomically(options.page, page)


if __name__ == "__main__":
    with clean_endings(own_process=True):
        main()
