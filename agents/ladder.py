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
    """Plays to win, knowing that its hand shakes by `tremor`.

    It thinks of `rounds[0]` random shots. In each round it imagines those still in the running as its hand
    might play them, and the best so far go on to the next. A shot that only works when it is played
    perfectly does not last.
    """

    rounds: tuple[int, ...]
    tremor: float

    def act(self, obs: Any, envs: PegVectorEnv) -> np.ndarray:
        shots = envs.random_shots(self.rounds[0])
        totals = np.zeros(shots.shape[:2])
        boards = np.arange(len(shots))[:, None]
        for stream, kept in enumerate((*self.rounds[1:], 1)):
            totals += shot_values(envs, envs.tremble(shots, stream), "win")
            best = np.argsort(-totals, axis=1, kind="stable")[:, :kept]
            shots, totals = shots[boards, best], totals[boards, best]
        return shots[:, 0]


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
