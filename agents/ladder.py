"""The ladder: five simulated players, from one who barely looks to one who weighs many shots with care.

The difficulty scale is fitted to exactly these players. Changing one makes a new version of the scale.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .knockout import steadiest
from .search import shot_values
from .simple import ShotAgent

if TYPE_CHECKING:
    from pegenv.envs.vector import PegVectorEnv


@dataclass(frozen=True)
class Player(ShotAgent):
    """Plays to win, knowing that its hand shakes by `tremor`: `rounds` are those of `steadiest`."""

    rounds: tuple[int, ...]
    tremor: float

    def act(self, obs: Any, envs: PegVectorEnv) -> np.ndarray:
        return steadiest(envs, self.rounds, lambda shots: shot_values(envs, shots, "win"))


def novice() -> Player:
    return Player(rounds=(2, 2), tremor=1.6)


def casual() -> Player:
    return Player(rounds=(4, 2), tremor=0.8)


def regular() -> Player:
    return Player(rounds=(8, 4, 2), tremor=0.4)


def skilled() -> Player:
    return Player(rounds=(24, 6, 2), tremor=0.2)


def expert() -> Player:
    return Player(rounds=(64, 8, 4, 2), tremor=0.1)
