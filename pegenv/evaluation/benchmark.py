"""Playing the benchmark: the same games for every agent, with a count of how far it looks ahead."""

import math
import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import numpy as np

from pegenv.envs.registry import keywords_of
from pegenv.evaluation.agent import Agent, env_kwargs_of, training_cost_of
from pegenv.evaluation.cluster import run_jobs
from pegenv.evaluation.evaluate import env_id_for
from pegenv.evaluation.games import Progress, game_seeds, make_envs, play_batch, shot_noise_of
from pegenv.evaluation.lineup import AgentSpecs, gather_players
from pegenv.evaluation.standings import Benchmark, Played, Standing
from pegenv.evaluation.tasks import SPLITS, TASKS
from pegenv.game.effort import counting
from pegenv.support.errors import UserError
from pegenv.support.reading import read_table
from pegenv.support.tables import check_range, one_of

GAMES = 1000
MAX_GAMES = 100_000
JOB_GAMES = 256
# The keywords that leave the games as they are.
AGENTS_OWN = (
    "obs_mode", "image_size", "peg_rows", "preview_shots", "action_mode", "action_bins", "timing",
    "reward_mode", "reward_scale", "render_mode", "ascii_settings",
)  # fmt: skip


class _Job(NamedTuple):
    name: str
    agent: Agent
    modes: dict[str, Any]
    task: str
    split: str
    variant: int
    games: np.ndarray  # their numbers
    num_threads: int | None


def benchmark(
    agents: AgentSpecs,
    games: int = GAMES,
    *,
    tasks: str | Iterable[str] | None = None,
    split: str = "test",
    scheduler: str | None = None,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Play the benchmark's fixed tasks: `benchmark(["aimer", "ppo"], games=100).standings["ppo"].overall`.

    Args:
        agents: One or several agents, or what `load_agent` takes, or a dict of them by name. Run folders
            of one recipe with different seeds count as one agent.
        games: How many of each task's games are played, from its first.
        tasks: The names of some tasks, by default all.
        split: "test" to report on, or "validation" to tune on. They share no level.
        scheduler: The address of a Dask cluster to play on. The results are the same.
        num_threads: By default every core, or on a cluster one for each job.
        progress: Called with the number of games just finished.

    Returns:
        Each agent's results, and the differences between them.

    Raises:
        ValueError: An agent cannot be loaded or fails, a task or the split is unknown, or the cluster fails.
    """
    check_range("games", games, 1, MAX_GAMES)
    split = one_of(SPLITS, split, "the benchmark has no split")
    names = [tasks] if isinstance(tasks, str) else tasks or TASKS
    asked = [one_of(TASKS, name, "the benchmark has no task") for name in names]
    chosen, players = [task for task in TASKS if task in asked], gather_players(agents)
    groups = _seeds_together(players)
    modes = {name: _own_modes(name, agent) for name, agent in players.items()}
    costs = {name: training_cost_of(agent) for name, agent in players.items()}
    threads = num_threads or (None if scheduler is None else 1)  # Dask gives a job one of a worker's cores.
    jobs = {
        f"{name} {task} {numbers[0]}": _Job(name, agent, modes[name], task, split, variant, numbers, threads)
        for name, agent in players.items()
        for task in chosen
        for variant, numbers in _parts(task, games)
    }
    played = {name: {task: Played(*np.zeros((5, games))) for task in chosen} for name in players}
    for key, part in run_jobs(scheduler, _play, jobs):
        job = jobs[key]
        for column, values in zip(played[job.name][job.task], part, strict=True):
            column[job.games] = values
        if progress:
            progress(len(job.games))
    standings = {
        name: Standing(name, {run: played[run] for run in runs}, costs[runs[0]])
        for name, runs in groups.items()
    }
    return Benchmark(standings, split)


def _own_modes(name: str, agent: Agent) -> dict[str, Any]:
    """What it leaves unsaid is as in its own id. A task's id may show previews, which it would pay for."""
    keywords = env_kwargs_of(agent)
    if fixed := ", ".join(key for key in keywords if key not in AGENTS_OWN):
        warnings.warn(f"{name}: the benchmark sets {fixed}, in place of the agent's own", stacklevel=2)
    with suppress(UserError):  # The id that it was trained on need not be registered here.
        keywords = keywords_of(env_id_for(agent, None)) | keywords
    return {"obs_mode": "features"} | {key: value for key, value in keywords.items() if key in AGENTS_OWN}


def _parts(task: str, games: int) -> Iterator[tuple[int, np.ndarray]]:
    variants = len(TASKS[task].vary)
    for variant in range(min(variants, games)):
        numbers = np.arange(variant, games, variants)
        yield from ((variant, part) for part in np.array_split(numbers, math.ceil(len(numbers) / JOB_GAMES)))


def _play(job: _Job) -> Played:
    task, modes = TASKS[job.task], cast(Agent, SimpleNamespace(env_kwargs=job.modes))
    seeds = game_seeds(SPLITS.index(job.split), int(job.games[-1]) + 1, stream=task.stream)[job.games]
    split = task.split if job.split == "test" else job.split
    settings = {"split": split, "vary": task.vary[job.variant], "num_threads": job.num_threads}
    try:
        tremor = 0.0 if getattr(job.agent, "tremor", None) is None else shot_noise_of(job.agent, 1.0)
        envs = make_envs(modes, len(seeds), task.env_id, max(task.noise, tremor), **settings)
        with closing(envs), counting() as effort:  # Not round `act` alone: an observation can look ahead too.
            games = play_batch(job.agent, envs, seeds)
    except UserError as error:
        raise UserError(f"{job.name}, on {job.task}: {error}") from error
    efforts = np.zeros((2, len(seeds)))
    efforts[:, 0] = effort.previews, effort.simulations - games.turns.sum()  # less the real shots
    return Played(games.won, games.score, games.turns, *efforts)


def _seeds_together(names: Iterable[str]) -> dict[str, list[str]]:
    """The run folders of one recipe under one name, such as `runs/best-{0,1,2}`, and the rest alone."""
    groups: dict[object, list[str]] = defaultdict(list)
    seen: list[tuple[object, object]] = []
    for name in names:
        if not os.path.isfile(file := Path(name, "recipe.toml")):  # noqa: PTH113 (a name may be too long)
            groups[name].append(name)
            continue
        recipe = read_table(file)
        seen.append((recipe.pop("seed", 0), recipe))
        first = next(index for index, (_, other) in enumerate(seen) if other == recipe)
        groups[first, seen.count(seen[-1])].append(name)  # A seed that comes again is no new sample.
    return {_joint_name(runs): runs for runs in groups.values()}


def _joint_name(names: list[str]) -> str:
    start = os.path.commonprefix(names)  # noqa: RUF071 (letter by letter is meant)
    return start if len(names) == 1 else f"{start}{{{','.join(name.removeprefix(start) for name in names)}}}"
