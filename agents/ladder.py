"""The ladder: five simulated players, from one who barely looks to one who weighs many shots with care.

Difficulty scale 1 is fitted to exactly these players, so they never change.
"""

from dataclasses import dataclass

import numpy as np

from pegenv.envs.vector import PegVectorEnv

from .halving import successive_halving
from .search import shot_values
from .simple import ShotAgent


@dataclass(frozen=True)
class Player(ShotAgent):
    """Plays to win by successive halving over `rounds`, allowing for its own shot noise, `tremor`."""

    rounds: tuple[int, ...]
    tremor: float

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        return successive_halving(envs, self.rounds, lambda shots: shot_values(envs, shots, "win"))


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
