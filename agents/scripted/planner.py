"""The strongest built-in agent: it plays for the whole game, and allows for its own noise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from pegenv.toolkit import BatchView, PegVectorEnv, keep_best

from ..modes import Modes
from ..policies.afterstates import Prospects
from ..policies.archive import shipped_archive
from ..policies.previews import PreviewAgent
from .search import Objective
from .simple import ShotAgent, best_shots

Judge = Callable[[np.ndarray], np.ndarray]
"""From (boards, k, knobs) shots to (boards, k) values."""

# What the two prospects count for: the chance of winning, and the share of the most points.
# With more at stake in points, it loses games by waiting for a full streak.
STAKES = {"score": (1, 0.1), "win": (1, 0.001)}
BOARDS_AT_ONCE = 16  # Their previews fit the CPU's cache.

# The rest were tuned on the train split. Distances are as `shot_noise`.
FAVOURITES, AROUND = 64, 6.0
PARENTS, NEARBY = 8, 0.5  # near enough to hit the same first peg, far enough to end differently
NARROWING = (1, 3, 8, 16)  # Each round of noisy samples goes to this part of the favourites.
REACH = 1.5  # How far a sample speaks for other shots, in deviations of the noise,
LEAST_REACH = np.array([1, 0.5, 1, 20])  # and in each knob's own steps. Noise never moves a wait.
PRIOR = 0.07  # What a unit of the policy's score promises, in deviations of the samples' values,
PRIOR_SAMPLES = 3  # and how many samples it takes to outweigh that.


@dataclass
class Planner(ShotAgent):
    """Simulates `shots` shots a turn, near those that `generalist` likes, and values what each leaves.

    The policy scores `previews` shots. A trained network values the afterstates: by the chance of winning,
    and with the objective `score` by the points of the whole game as well.
    """

    env_kwargs: ClassVar[Modes] = {"action_mode": "integer", "timing": True}

    shots: Annotated[int, Field(ge=8, le=4096)] = 256
    objective: Objective = "score"
    previews: Annotated[int, Field(ge=128, le=16384)] = 2048
    # A run's own, in place of the shipped ones.
    weights: Mapping[str, np.ndarray] | None = field(default=None, init=False, repr=False, compare=False)

    @cached_property
    def training_cost(self) -> tuple[int | None, int | None]:
        return shipped_archive("planner").training_cost

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        chosen, playing = envs.random_shots(1)[:, 0], np.flatnonzero(~envs.finished)
        for start in range(0, len(playing), BOARDS_AT_ONCE):
            some = playing[start : start + BOARDS_AT_ONCE]
            chosen[some] = self._plan(envs.view(some))
        return chosen

    def _plan(self, boards: BatchView) -> np.ndarray:
        prospects = Prospects(boards, self.weights or shipped_archive("planner").weights)

        def value_of(shots: np.ndarray) -> np.ndarray:
            return (prospects.after(shots) * STAKES[self.objective]).sum(axis=2)

        shots, scores = _proposals(boards, self.previews)
        if boards.shot_noise:
            favourites = keep_best(shots, scores, min(FAVOURITES, self.shots // len(NARROWING)))
            return _best_on_average(boards, *favourites, value_of, self.shots)
        shots, _ = keep_best(shots, scores, self.shots // 2)
        values = value_of(shots)
        for stream in (1, 2):
            near = _trembled(boards, keep_best(shots, values, PARENTS)[0], self.shots // 4, stream, NEARBY)
            shots, values = np.hstack([shots, near]), np.hstack([values, value_of(near)])
        return best_shots(shots, values)


def _proposals(boards: BatchView, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Shots and the policy's scores of them. Half are random, and half lie around the best of those."""
    archive, every = shipped_archive("generalist"), np.arange(boards.num_envs)
    policy = PreviewAgent(archive.recipe, archive.weights)
    context = policy.context(**boards.observe("preview"))
    shots = boards.random_shots(count // 2)
    scores = policy.scores(boards.describe(shots), context, every)
    near = _trembled(boards, keep_best(shots, scores, FAVOURITES)[0], count // 2, 0, AROUND)
    return np.hstack([shots, near]), np.hstack([scores, policy.scores(boards.describe(near), context, every)])


def _best_on_average(
    boards: BatchView, shots: np.ndarray, scores: np.ndarray, value_of: Judge, budget: int
) -> np.ndarray:
    """The shot that does best under noise. Each round samples those that now seem best.

    A noisy sample is an exact shot that any of its neighbours might have become. So a shot's estimate is the
    policy's opinion, moved by how much better than expected the samples around it did.
    """
    aimed = shots.repeat(4, axis=1)
    slips = (boards.tremble(aimed, 1) - aimed).std(axis=1, keepdims=True)  # in each board's own steps
    reach = np.maximum(REACH * slips, LEAST_REACH[: shots.shape[2]])
    estimates = priors = PRIOR * scores
    count, values, expected, nearness = budget // len(NARROWING), [], [], []
    for stream, part in enumerate(NARROWING, 2):
        kept = max(shots.shape[1] // part, 2)
        samples = _trembled(boards, keep_best(shots, estimates, kept)[0], count, stream)
        values.append(value_of(samples))
        expected.append(keep_best(priors, estimates, kept)[0][:, np.arange(count) % kept])
        nearness.append(_nearness(shots / reach, samples / reach))
        surprises = _centred(np.hstack(values)) / (np.hstack(values).std(axis=1, keepdims=True) + 1e-12)
        surprises -= _centred(np.hstack(expected))
        kernel = np.dstack(nearness)
        estimates = priors + (kernel @ surprises[..., None])[..., 0] / (kernel.sum(axis=2) + PRIOR_SAMPLES)
    return best_shots(shots, estimates)


def _trembled(
    boards: BatchView, shots: np.ndarray, count: int, stream: int, noise: float | None = None
) -> np.ndarray:
    """`count` noisy copies, of each of the shots in turn."""
    return boards.tremble(shots[:, np.arange(count) % shots.shape[1]], stream, noise)


def _nearness(shots: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """A Gaussian kernel: (boards, shots, samples)."""
    squares = sum(
        (shots[:, :, None, knob] - samples[:, None, :, knob]) ** 2 for knob in range(shots.shape[2])
    )
    return np.exp(-np.minimum(squares, 100) / 2)  # An exponential that underflows is slow.


def _centred(values: np.ndarray) -> np.ndarray:
    return values - values.mean(axis=1, keepdims=True)
