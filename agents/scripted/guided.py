"""Search among the shots that the shipped policy proposes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from pegenv.toolkit import PegVectorEnv, keep_best

from ..modes import shots_at
from ..policies.trained import archive_of, generalist
from .search import Objective, shot_values
from .simple import ShotAgent, best_shots


@dataclass(frozen=True)
class Guided(ShotAgent):
    """`Search`, but the `shots` that it simulates are those whose previews `generalist` likes best."""

    shots: Annotated[int, Field(ge=1, le=256)] = 8
    objective: Objective = "win"

    @property
    def training_cost(self) -> tuple[int | None, int | None]:
        return archive_of("generalist").training_cost

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        policy, seen = generalist(), envs.observe("preview")
        context = policy.context(seen["shots"], seen["scalars"])
        scores = policy.scores(seen["shots"], context, np.flatnonzero(~envs.finished))
        shots, _ = keep_best(shots_at(seen["shots"], envs), scores, self.shots)
        return best_shots(shots, shot_values(envs, shots, self.objective))
