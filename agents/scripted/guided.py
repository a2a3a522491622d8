"""Search among the shots that the shipped policy proposes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from pegenv.toolkit import PegVectorEnv

from ..policies.trained import shipped
from .search import Objective, shot_values
from .simple import ShotAgent, best_shots


@dataclass(frozen=True)
class Guided(ShotAgent):
    """`Search`, but the `shots` that it simulates are drawn from the policy `ppo`, not at random."""

    shots: Annotated[int, Field(ge=1, le=256)] = 8
    objective: Objective = "score"

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        shots = shipped().propose(envs, self.shots)
        return best_shots(shots, shot_values(envs, shots, self.objective))
