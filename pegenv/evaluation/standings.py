"""The benchmark's results: each task, the aggregate, and the differences between agents."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pegenv.evaluation.agent import TrainingCost
from pegenv.evaluation.intervals import (
    Estimate,
    mean_score,
    paired_difference,
    stratified_mean,
    student,
    wilson,
)
from pegenv.evaluation.tasks import VERSION

TRACKS = ("blind", "preview", "planner")


class Played(NamedTuple):
    """One run's games of a task, an element each. Of the last two, only the sums have a meaning."""

    won: np.ndarray
    score: np.ndarray
    turns: np.ndarray
    previews: np.ndarray
    simulations: np.ndarray


class Standing:
    """One agent's results. With several runs, a task's figure is the interquartile mean of theirs.

    Attributes:
        runs: The names of its runs, which are the seeds of one recipe; most agents have one.
        tasks: The names of the tasks that it played.
        games: How many games of each task each run played.
        training_cost: The shots that its first run played and simulated in training; None where unknown.
    """

    def __init__(
        self, name: str, runs: Mapping[str, Mapping[str, Played]], training_cost: TrainingCost
    ) -> None:
        self.name, self.runs, self.tasks = name, list(runs), list(next(iter(runs.values())))
        # Each field is (runs, games).
        self._played = {
            task: Played(*np.stack([run[task] for run in runs.values()], 1)) for task in self.tasks
        }
        self.games = self._played[self.tasks[0]].won.shape[1]
        self.training_cost = training_cost

    def win_rate(self, task: str) -> Estimate:
        """With Wilson's interval. With several runs, this and every other is widened by how they differ."""
        rates = self._played[task].won.mean(axis=1)
        rate = float(interquartile_mean(rates))
        return _widened(rate, wilson(rate * self.games, self.games), [rates], 0, 1)

    def mean_score(self, task: str) -> Estimate:
        """With Student's interval."""
        by_game, by_run = (self._played[task].score.mean(axis=axis) for axis in (0, 1))
        found = mean_score(self.games, float(by_game.sum()), float(np.square(by_game).sum()))
        return _widened(float(interquartile_mean(by_run)), found, [by_run], 0, math.inf)

    def effort(self, *tasks: str) -> tuple[float, float]:
        """The previews and the simulated shots of an average turn, in some tasks or by default all."""
        totals = Played(*np.sum([np.sum(self._played[task], axis=(1, 2)) for task in tasks or self.tasks], 0))
        return float(totals.previews / totals.turns), float(totals.simulations / totals.turns)

    @property
    def track(self) -> str:
        """By the furthest that it looked ahead in any task: "blind", "preview" or "planner"."""
        previews, simulations = self.effort()
        if simulations:
            return "planner"
        return "preview" if previews else "blind"

    @cached_property
    def overall(self) -> Estimate:
        """The mean of the tasks' win rates."""
        rate, by_game, by_run = self._wins(self.tasks)
        return _widened(rate, stratified_mean(by_game), [by_run], 0, 1)

    def lead_over(self, other: "Standing", task: str | None = None) -> Estimate:
        """Its win rate less the other's, paired game by game: on one task, or by default overall."""
        tasks = self.tasks if task is None else [task]
        (ours, our_games, our_runs), (theirs, their_games, their_runs) = self._wins(tasks), other._wins(tasks)
        changes = our_games - their_games
        found = stratified_mean(changes) if len(tasks) > 1 else paired_difference(changes[0])
        return _widened(ours - theirs, found, [our_runs, their_runs], -1, 1)

    def matrix(self) -> np.ndarray:
        """The win rates, as (runs, tasks)."""
        return np.stack([played.won.mean(axis=1) for played in self._played.values()], axis=1)

    def _wins(self, tasks: list[str]) -> tuple[float, np.ndarray, np.ndarray]:
        """Some tasks' win rate; the share of the runs that won, as (tasks, games); and each run's rate."""
        won = np.stack([self._played[task].won for task in tasks])
        return float(interquartile_mean(won.mean(axis=2)).mean()), won.mean(axis=1), won.mean(axis=(0, 2))


@dataclass(frozen=True)
class Benchmark:
    """What `benchmark` returns. `standings` has each agent's results, by its name."""

    standings: dict[str, Standing]
    split: str

    def matrices(self) -> dict[str, np.ndarray]:
        """Each agent's win rates as (runs, tasks), which is the `score_dict` of rliable."""
        return {name: standing.matrix() for name, standing in self.standings.items()}

    def rows(self) -> list[dict[str, Any]]:
        """Plain data for each agent and task, as `pegenv benchmark --json` prints it."""
        return [self._row(standing, task) for standing in self.standings.values() for task in standing.tasks]

    def _row(self, standing: Standing, task: str) -> dict[str, Any]:
        previews, simulations = standing.effort(task)
        rates = standing.matrix()[:, standing.tasks.index(task)].tolist()
        return {
            "agent": standing.name,
            "track": standing.track,
            "task": task,
            "version": VERSION,
            "split": self.split,
            "games": standing.games,
            **standing.win_rate(task).named("win_rate", "ci"),
            **standing.mean_score(task).named("mean_score", "score"),
            "previews_per_turn": previews,
            "simulations_per_turn": simulations,
            "training_shots": standing.training_cost[0],
            "training_simulations": standing.training_cost[1],
            "runs": dict(zip(standing.runs, rates, strict=True)),
            **standing.overall.named("overall", "overall"),
            "lead_over": {
                name: standing.lead_over(other, task).named("difference", "ci")
                | standing.lead_over(other).named("overall", "overall")
                for name, other in self.standings.items()
                if other is not standing
            },
        }


def interquartile_mean(values: np.ndarray) -> np.ndarray:
    """Along the last axis, without the lowest and the highest quarter, rounded down as rliable does."""
    count = values.shape[-1]
    return np.sort(values)[..., count // 4 : count - count // 4].mean(axis=-1)


def _widened(value: float, of_games: Estimate, runs: list[np.ndarray], least: float, most: float) -> Estimate:
    """Around `value`, the luck of the games together with that of training, from each agent's runs."""
    training = [
        student(len(each) - 1) * each.std(ddof=1) / len(each) ** 0.5 for each in runs if len(each) > 1
    ]
    below, above = (math.hypot(end - of_games.value, *training) for end in (of_games.low, of_games.high))
    return Estimate(value, float(max(value - below, least)), float(min(value + above, most)))
