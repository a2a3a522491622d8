"""The best of K random shots, each played out by the simulator."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from pegenv.toolkit import PegVectorEnv

from .simple import ShotAgent, best_shots

Objective = Literal["score", "win"]

# What things are worth to a player who wants to win, in units of about one good shot.
WIN = 10.0
BALL = 0.6
PICKUP = 2.0
WHOLE_QUOTA = 10.0
ORANGE_PEG = 0.7
ORANGE_PEG_UNDER_QUOTA = 0.1  # a clean board wins there too, but is the longer way
ANY_PEG = 0.02  # it opens the way to those behind it

SHOTS_AT_ONCE = 256  # bounds the memory of a wide search, and its wait for Ctrl-C


def shot_values(envs: PegVectorEnv, shots: np.ndarray, objective: Objective) -> np.ndarray:
    """Simulate (boards, k, 3) shots and say what each is worth, as (boards, k) floats."""
    outcome = envs.simulate(shots)
    if objective == "score":
        return outcome.reward.astype(np.float64)
    quota = envs.status().quota[:, None]
    toward_clean = ORANGE_PEG * outcome.orange_cleared
    toward_quota = (
        WHOLE_QUOTA * np.minimum(outcome.coins, quota) / np.maximum(quota, 1)
        + PICKUP * outcome.pickups
        + ORANGE_PEG_UNDER_QUOTA * outcome.orange_cleared
    )
    progress = np.where(quota > 0, toward_quota, toward_clean) + ANY_PEG * outcome.pegs_cleared
    return progress + BALL * outcome.balls_left + WIN * outcome.won


@dataclass(frozen=True)
class Search(ShotAgent):
    """Plays the best of `shots` random shots, with no allowance for shot noise.

    With the objective `win` the best shot is the one that gets nearest to winning: orange pegs, or coins
    and pickups, and a ball won back. With `score` it is the one that pays most now.
    """

    shots: Annotated[int, Field(ge=1, le=65536)] = 32
    objective: Objective = "win"

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        finalists, worth = [], []
        for stream, tried in enumerate(range(0, self.shots, SHOTS_AT_ONCE)):
            shots = envs.random_shots(min(SHOTS_AT_ONCE, self.shots - tried), stream)
            values = shot_values(envs, shots, self.objective)
            finalists.append(best_shots(shots, values))
            worth.append(values.max(axis=1))
        return best_shots(np.stack(finalists, axis=1), np.stack(worth, axis=1))
