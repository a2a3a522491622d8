"""The ladder: five simulated players, from one who barely looks to one who weighs many shots with care.

The difficulty scale is fitted to exactly these, so other players are another scale.
"""

from .aiming import AimingPlayer


def novice() -> AimingPlayer:
    return AimingPlayer((1,), tremor=1.6)


def casual() -> AimingPlayer:
    return AimingPlayer((4, 2), tremor=0.5)


def regular() -> AimingPlayer:
    return AimingPlayer((8, 2), tremor=0.1, blur=2)


def skilled() -> AimingPlayer:
    return AimingPlayer((16, 3), tremor=0.04, blur=3, bucket_tries=6)


def expert() -> AimingPlayer:
    return AimingPlayer((32, 6, 2), tremor=0.025, blur=3, bucket_tries=8)
