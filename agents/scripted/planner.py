"""The strongest built-in agent: it plays for the whole game, not for the next shot."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from pegenv.toolkit import PegVectorEnv, keep_best, successive_halving

from .heuristic import ScoreHeuristic
from .search import Objective, shot_values
from .simple import ShotAgent, best_shots

PARENTS = 8
FINALISTS = 4
NEARBY = 0.5  # as `shot_noise`: near enough to hit the same first peg, far enough to end differently


@dataclass(frozen=True)
class Planner(ShotAgent):
    """Simulates `shots` shots a turn in all, and values each with what it leaves for later.

    Without noise it tries random shots, then neighbours of the best, and then plays the finalists on
    copies of the board to see what they leave for the next shot. With `shot_noise` no such plan would
    hold, so the same budget goes on finding a shot whose neighbours are good too.
    """

    shots: Annotated[int, Field(ge=32, le=4096)] = 256
    objective: Objective = "score"

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        value_of = self._value_function(envs)
        if envs.shot_noise:
            halving = [self.shots >> n for n in range(1, self.shots.bit_length() - 1)]
            shots = envs.random_shots(halving[0])
            return successive_halving(shots, halving, lambda kept, n: value_of(envs.tremble(kept, n)))[:, 0]
        eighth = self.shots // 8
        shots = envs.random_shots(3 * eighth)
        shots, values = keep_best(shots, value_of(shots), PARENTS)
        nearby = envs.tremble(shots[:, np.arange(3 * eighth) % PARENTS], noise=NEARBY)
        shots, values = keep_best(
            np.hstack([shots, nearby]), np.hstack([values, value_of(nearby)]), FINALISTS
        )
        ahead = self._look_ahead(envs, shots, values, tries=2 * eighth // FINALISTS - 1)
        return best_shots(shots, values + ahead)

    def _value_function(self, envs: PegVectorEnv) -> Callable[[np.ndarray], np.ndarray]:
        return (
            ScoreHeuristic(envs) if self.objective == "score" else partial(shot_values, envs, objective="win")
        )

    def _look_ahead(
        self, envs: PegVectorEnv, shots: np.ndarray, values: np.ndarray, tries: int
    ) -> np.ndarray:
        """A second estimate for each shot: play it on a copy, and take the best of `tries` next shots."""
        with closing(envs.fork(np.arange(envs.num_envs).repeat(FINALISTS))) as later:
            score = later.status().score
            later.step(shots.reshape(-1, shots.shape[2]))
            ahead = self._value_function(later)(later.random_shots(tries)).max(axis=1)
            if self.objective == "score":
                ahead += later.status().score - score
            return np.where(later.finished, values.ravel(), ahead).reshape(values.shape)
