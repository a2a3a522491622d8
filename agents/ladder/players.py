"""The ladder: five simulated players, from one who barely looks to one who weighs many shots with care.

The difficulty scale is fitted to exactly these, so other players are another scale.
"""

from .aiming import AimingPlayer
from .judging import AROUND, FIRST, ONWARD, SECOND


def novice() -> AimingPlayer:
    return AimingPlayer(6, FIRST, tremor=1.5, moments=0)


def casual() -> AimingPlayer:
    return AimingPlayer(10, SECOND, tremor=1.0)


def regular() -> AimingPlayer:
    return AimingPlayer(16, AROUND, tremor=0.7)


def skilled() -> AimingPlayer:
    return AimingPlayer(32, AROUND, tremor=0.45, second_looks=2, moments=3)


def expert() -> AimingPlayer:
    return AimingPlayer(80, ONWARD, tremor=0.25, second_looks=5, moments=10)
