"""The table of rewards. Each is a function of a step's `ShotResult`, which holds numbers or arrays."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pegenv.envs.task.plug_ins import PlugIn, PlugInError
from pegenv.game.shots import ShotResult

REWARDS: dict[str, Callable[[ShotResult], Any]] = {
    "score": lambda result: result.reward,
    "win": lambda result: result.won & (result.ticks > 0),  # A board that stays finished plays no ticks.
}


def reward_for(mode: Any) -> Callable[[ShotResult], Any]:
    """From the keyword `reward_mode`."""
    if isinstance(mode, str) and mode in REWARDS:
        return REWARDS[mode]
    return functools.partial(_own_reward, PlugIn("reward_mode", mode))


def _own_reward(plug_in: PlugIn, result: ShotResult) -> Any:
    """It is always given flat arrays of its own, and counts only where a shot was played."""
    played = np.ravel(result.ticks) > 0
    flat: ShotResult = ShotResult._make(np.array(getattr(result, key)).ravel() for key in ShotResult._fields)
    rewards = np.where(played, plug_in.numbers(plug_in(flat), played.shape, np.float64), 0)
    if not (finite := np.isfinite(rewards)).all():
        raise PlugInError(f"{plug_in.title} must give finite numbers, not {rewards[~finite][0]}")
    return rewards.reshape(shape) if (shape := np.shape(result.ticks)) else rewards.item()
