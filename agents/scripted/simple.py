"""The baselines that do not play shots out: one fires blind, and two judge by the aim preview."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from pegenv.toolkit import PegVectorEnv

from ..modes import Modes, check_actions

# What `Greedy` adds up, by channel of the `preview` observation. Tuned on the train split.
WEIGHTS = {
    5: 1.0,  # the first contact is orange
    6: 0.4,  # it breaks
    12: 0.8,  # the second is orange
    18: -0.5,  # the time to the first contact
    21: 6.0,  # pickups on the way
    23: 0.8,  # the bucket catches the ball
    **dict.fromkeys(range(30, 37), 0.5),  # orange pegs near the way
    **dict.fromkeys(range(38, 44), 0.15),  # other pegs beyond it, to bounce on
}


class ShotAgent:
    """An agent whose actions are the rules' own three integers."""

    env_kwargs: ClassVar[Modes] = {"action_mode": "integer"}

    def act(self, obs: object, envs: PegVectorEnv) -> np.ndarray:
        """A shot for each board. Raises a `ValueError` if `envs` takes another kind of action."""
        check_actions(ShotAgent.env_kwargs, envs)
        return self.choose(envs.alone() if hasattr(envs, "alone") else envs)  # One of several players.

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        """(boards, 3) integer shots, whatever the modes of `envs`."""
        raise NotImplementedError


def best_shots(shots: np.ndarray, values: np.ndarray) -> np.ndarray:
    """From (boards, k, 3) shots and (boards, k) values, each board's best shot: the first, among equals."""
    return shots[np.arange(len(shots)), values.argmax(axis=1)]


class RandomAgent(ShotAgent):
    """Any legal shot, each as likely as the next."""

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        return envs.random_shots(1)[:, 0]


@dataclass(frozen=True)
class Aimer(ShotAgent):
    """A random shot whose first contact is an orange peg, if one of `shots` tries finds such a shot."""

    shots: Annotated[int, Field(ge=1, le=2048)] = 128

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        shots = envs.random_shots(self.shots)
        return best_shots(shots, envs.preview(shots, contacts=1).orange)


@dataclass(frozen=True)
class Greedy(ShotAgent):
    """Of `shots` random shots, the one whose aim preview is best by a fixed sum of eight things."""

    env_kwargs: ClassVar[Modes] = {"action_mode": "integer", "timing": True}

    shots: Annotated[int, Field(ge=1, le=2048)] = 256

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        shots = envs.random_shots(self.shots)
        seen = envs.describe(shots)
        # Term by term, so that every machine rounds alike.
        return best_shots(shots, np.asarray(sum(weight * seen[:, at] for at, weight in WEIGHTS.items())))
