"""The table of rewards. Each is a function of a step's `ShotResult`, which holds numbers or arrays."""

from collections.abc import Callable
from typing import Any

from pegenv.shots import ShotResult

REWARDS: dict[str, Callable[[ShotResult], Any]] = {
    "score": lambda result: result.reward,
    "win": lambda result: result.won & (result.ticks > 0),  # A board that stays finished plays no ticks.
}
