"""The benchmark's results: each task, the aggregate, and the differences between agents."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pegenv.difficulty.intervals import Estimate, mean_of_sums, paired_difference, wilson
from pegenv.difficulty.tasks import TASKS, VERSION

RESAMPLES = 2000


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
    """

    def __init__(self, name: str, runs: Mapping[str, Mapping[str, Played]]) -> None:
        self.name, self.runs, self.tasks = name, list(runs), list(next(iter(runs.values())))
        # Each field is (runs, games).
        self._played = {
            task: Played(*np.stack([run[task] for run in runs.values()], 1)) for task in self.tasks
        }
        self.games = self._played[self.tasks[0]].won.shape[1]

    def win_rate(self, task: str) -> Estimate:
        """With Wilson's interval, widened for several runs to hold the bootstrap's."""
        won = self._played[task].won
        if len(self.runs) == 1:
            return wilson(int(won.sum()), self.games)
        drawn = _percentiles(_value(won), self._win_rates[task])
        least = wilson(drawn.value * self.games, self.games)
        return Estimate(drawn.value, min(drawn.low, least.low), max(drawn.high, least.high))

    def mean_score(self, task: str) -> Estimate:
        """With the normal interval, or for several runs the bootstrap's."""
        score = self._played[task].score
        if len(self.runs) == 1:
            return mean_of_sums(self.games, float(score.sum()), float(np.square(score).sum()))
        return _percentiles(_value(score), self._resampled(task, score))

    def effort(self, *tasks: str) -> tuple[float, float]:
        """The previews and the simulated shots of an average turn, in some tasks or by default all."""
        totals = Played(*np.sum([np.sum(self._played[task], axis=(1, 2)) for task in tasks or self.tasks], 0))
        return float(totals.previews / totals.turns), float(totals.simulations / totals.turns)

    @cached_property
    def overall(self) -> Estimate:
        """The mean of the tasks' win rates, with the interval of a bootstrap that is stratified by task."""
        value = float(np.mean([_value(played.won) for played in self._played.values()]))
        return _percentiles(value, self._overall_rates)

    def lead_over(self, other: "Standing", task: str | None = None) -> Estimate:
        """Its win rate less the other's, paired game by game: on one task, or by default overall."""
        if task is None:
            return _percentiles(
                self.overall.value - other.overall.value, self._overall_rates - other._overall_rates
            )
        ours, theirs = self._played[task].won, other._played[task].won
        if len(self.runs) == len(other.runs) == 1:
            return paired_difference(ours[0] - theirs[0])
        return _percentiles(_value(ours) - _value(theirs), self._win_rates[task] - other._win_rates[task])

    def matrix(self) -> np.ndarray:
        """The win rates, as (runs, tasks)."""
        return np.stack([played.won.mean(axis=1) for played in self._played.values()], axis=1)

    @cached_property
    def _win_rates(self) -> dict[str, np.ndarray]:
        return {task: self._resampled(task, played.won) for task, played in self._played.items()}

    @property
    def _overall_rates(self) -> np.ndarray:
        return np.mean(list(self._win_rates.values()), axis=0)

    def _resampled(self, task: str, values: np.ndarray) -> np.ndarray:
        """A task's figure in each resample.

        Every agent draws the same games, which pairs them. Every task draws the same runs, since one run
        plays them all.
        """
        games = np.random.default_rng(TASKS[task].stream)
        means = [
            values[:, games.integers(self.games, size=self.games)].mean(axis=1) for _ in range(RESAMPLES)
        ]
        runs = np.random.default_rng(zlib.crc32(self.name.encode(errors="replace")))
        drawn = runs.integers(len(self.runs), size=(RESAMPLES, len(self.runs)))
        return interquartile_mean(np.take_along_axis(np.array(means), drawn, axis=1))


@dataclass(frozen=True)
class Benchmark:
    """What `benchmark` returns. `standings` has each agent's results, by its name."""

    standings: dict[str, Standing]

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
            "task": task,
            "version": VERSION,
            "games": standing.games,
            **standing.win_rate(task).named("win_rate", "ci"),
            **standing.mean_score(task).named("mean_score", "score"),
            "previews_per_turn": previews,
            "simulations_per_turn": simulations,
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


def _value(values: np.ndarray) -> float:
    return float(interquartile_mean(values.mean(axis=1)))


def _percentiles(value: float, resampled: np.ndarray) -> Estimate:
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return Estimate(value, min(low, value), max(high, value))
