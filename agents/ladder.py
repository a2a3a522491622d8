"""The ladder: five simulated players, from one who barely looks to one who weighs many shots with care.

The difficulty scale is fitted to exactly these players. Changing one makes a new version of the scale.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .search import shot_values
from .simple import ShotAgent

if TYPE_CHECKING:
    from pegenv.envs.vector import PegVectorEnv


@dataclass(frozen=True)
class Player(ShotAgent):
    """Considers `shots` random shots, and plays to win, knowing that its hand shakes by `tremor`.

    It imagines each shot as its hand might play it, drops the worse half, and imagines the rest again until
    one is left. A shot that only works when it is played perfectly does not last.
    """

    shots: int
    tremor: float

    def act(self, obs: Any, envs: PegVectorEnv) -> np.ndarray:
        shots = envs.random_shots(self.shots)
        totals = np.zeros(shots.shape[:2])
        boards = np.arange(len(shots))[:, None]
        while (left := shots.shape[1]) > 1:
            totals += shot_values(envs, envs.tremble(shots, stream=left), "win")
            better = np.argsort(-totals, axis=1, kind="stable")[:, : left // 2]
            shots, totals = shots[boards, better], totals[boards, better]
        return shots[:, 0]


def novice() -> Player:
    return Player(shots=2, tremor=2.0)


def casual() -> Player:
    return Player(shots=4, tremor=1.0)


def regular() -> Player:
    return Player(shots=8, tremor=0.5)


def skilled() -> Player:
    return Player(shots=24, tremor=0.2)


def expert() -> Player:
    return Player(shots=64, tremor=0.05)
