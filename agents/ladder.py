"""The ladders: five simulated players, from one who barely looks to one who weighs many shots with care.

Each difficulty scale is fitted to exactly its own players, so they never change.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from pegenv.envs.vector import PegVectorEnv

from .aiming import AimingPlayer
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


# Each player on scale 1, and on scale 2.
PLAYERS = {
    "novice": (Player((2, 2), tremor=1.6), AimingPlayer((1,), tremor=1.6)),
    "casual": (Player((4, 2), tremor=0.8), AimingPlayer((4, 2), tremor=0.5)),
    "regular": (Player((8, 4, 2), tremor=0.4), AimingPlayer((8, 2), tremor=0.1, blur=2)),
    "skilled": (
        Player((24, 6, 2), tremor=0.2),
        AimingPlayer((16, 3), tremor=0.04, blur=3, bucket_tries=6),
    ),
    "expert": (
        Player((64, 8, 4, 2), tremor=0.1),
        AimingPlayer((32, 6, 2), tremor=0.025, blur=3, bucket_tries=8),
    ),
}
Scale = Annotated[int, Field(ge=1, le=2)]


def novice(scale: Scale = 1) -> ShotAgent:
    return PLAYERS["novice"][scale - 1]


def casual(scale: Scale = 1) -> ShotAgent:
    return PLAYERS["casual"][scale - 1]


def regular(scale: Scale = 1) -> ShotAgent:
    return PLAYERS["regular"][scale - 1]


def skilled(scale: Scale = 1) -> ShotAgent:
    return PLAYERS["skilled"][scale - 1]


def expert(scale: Scale = 1) -> ShotAgent:
    return PLAYERS["expert"][scale - 1]
