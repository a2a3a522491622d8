"""What an agent's actions mean, and refusing an environment that would read them differently."""

import math
from typing import NoReturn, TypedDict

import numpy as np
from gymnasium import spaces

from pegenv.envs.actions import DEFAULT_BINS
from pegenv.envs.vector import PegVectorEnv
from pegenv.errors import UserError

from .shapes import HALF, Bins


class Modes(TypedDict, total=False):
    """An agent's `env_kwargs`."""

    obs_mode: str
    image_size: tuple[int, int]
    peg_rows: int
    action_mode: str
    action_bins: Bins
    timing: bool


def bins_of(modes: Modes) -> Bins:
    """The grid of `bins` or `discrete` actions."""
    return modes.get("action_bins") or DEFAULT_BINS[modes["action_mode"]]


def with_bins(modes: Modes) -> Modes:
    """With their grid named, since under a fixed cannon an environment has another by default."""
    return {**modes, "action_bins": bins_of(modes)} if modes["action_mode"] in DEFAULT_BINS else modes


def shots_in_bins(indices: np.ndarray, bins: Bins, arcs: np.ndarray) -> np.ndarray:
    """The shots at (boards, k, 3) places in a grid, which may lie between its points."""
    last = np.subtract(bins, 1)
    rail, aim, power = np.moveaxis(np.clip((2 * indices - last) / np.maximum(last, 1), -1, 1), -1, 0)
    shots = np.stack([(rail + 1) * HALF, aim * arcs[:, None], (power + 1) * HALF], axis=-1)
    return np.rint(shots).astype(np.int64)


def without_waiting(knobs: np.ndarray, envs: PegVectorEnv) -> np.ndarray:
    """Three knobs' integers or bins, with a wait of 0 after them if `envs` takes one."""
    return np.insert(knobs, 3, 0, axis=-1) if envs.timing else knobs


def check_actions(modes: Modes, envs: PegVectorEnv) -> None:
    """Raise a `UserError` unless `envs` reads actions as an agent with these modes means them."""
    mode, space = modes.get("action_mode", "continuous"), envs.single_action_space
    if "preview" in (mode, envs.action_mode):
        fits = mode == envs.action_mode
    elif isinstance(space, spaces.MultiDiscrete):
        fits = mode == "bins" and space.nvec.tolist()[:3] == list(bins_of(modes))[:3]
    elif isinstance(space, spaces.Discrete):
        fits = mode == "discrete" and space.n == math.prod(bins_of(modes)) and _has_grid(envs, bins_of(modes))
    else:
        fits = mode == ("integer" if space.dtype == np.int64 else "continuous")
    if not fits:
        refuse(modes, f"this environment would misread its actions (the action space is {space})")


def _has_grid(envs: PegVectorEnv, bins: Bins) -> bool:
    """Two grids of one size have the same space. They differ in where one step along each axis leads."""
    steps = np.tile(np.diag(np.greater(bins, 1)).astype(np.int64), (envs.num_envs, 1, 1))
    actions = steps @ (bins[1] * bins[2], bins[2], 1)
    return np.array_equal(envs.decode(actions), shots_in_bins(steps, bins, envs.arcs))


def refuse(modes: Modes, reason: str) -> NoReturn:
    keywords = ", ".join(f"{key}={value!r}" for key, value in modes.items())
    raise UserError(f"the agent needs {keywords}, and {reason}; make the environment with **agent.env_kwargs")
