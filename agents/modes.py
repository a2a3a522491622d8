"""What an agent's actions mean, and refusing an environment that would read them differently."""

import math
from typing import NoReturn, TypedDict

import numpy as np
from gymnasium import spaces

from pegenv.toolkit import PegVectorEnv, UserError

from .policies.shapes import HALF, Bins

DEFAULT_BINS = {"bins": (48, 15, 4), "discrete": (48, 3, 2)}


class Modes(TypedDict, total=False):
    """An agent's `env_kwargs`."""

    obs_mode: str
    image_size: tuple[int, int]
    peg_rows: int
    preview_shots: int
    action_mode: str
    action_bins: Bins
    timing: bool


def bins_of(modes: Modes) -> Bins:
    """The grid of `bins` or `discrete` actions."""
    return modes.get("action_bins") or DEFAULT_BINS[modes["action_mode"]]


def with_bins(modes: Modes) -> Modes:
    """With their grid named, since under a fixed cannon an environment has another by default."""
    return {**modes, "action_bins": bins_of(modes)} if modes["action_mode"] in DEFAULT_BINS else modes


def shots_at(columns: np.ndarray, envs: PegVectorEnv) -> np.ndarray:
    """The (boards, k, knobs) integer shots of the `preview` observation's columns."""
    rail, aim, power, wait = columns[:, :4].transpose(1, 0, 2).astype(float)  # Each from -1 to 1.
    knobs = (
        (rail + 1) * HALF,
        aim * envs.arcs[:, None],
        (power + 1) * HALF,
        (wait + 1) * envs.longest_wait / 2,
    )
    return np.rint(np.stack(knobs[: 3 + envs.timing], axis=-1)).astype(np.int64)


def without_waiting(knobs: np.ndarray, envs: PegVectorEnv) -> np.ndarray:
    """Three knobs' integers or bins, with a wait of 0 after them if `envs` takes one."""
    return np.insert(knobs, 3, 0, axis=-1) if envs.timing else knobs


def check_actions(modes: Modes, envs: PegVectorEnv) -> None:
    """Raise a `UserError` unless `envs` reads actions as an agent with these modes means them."""
    mode, space = modes.get("action_mode", "continuous"), envs.single_action_space
    if mode != envs.action_mode or (mode in DEFAULT_BINS and _grid_of(envs) != tuple(bins_of(modes))[:3]):
        refuse(modes, f"this environment would misread its actions (the action space is {space})")


def _grid_of(envs: PegVectorEnv) -> tuple[int, ...] | None:
    """Without its waits. None for the grid that a fixed cannon has by default."""
    grid, space = (envs.action_bins or DEFAULT_BINS[envs.action_mode])[:3], envs.single_action_space
    size = space.nvec.prod() if isinstance(space, spaces.MultiDiscrete) else spaces.flatdim(space)
    return None if size % math.prod(grid) else grid


def refuse(modes: Modes, reason: str) -> NoReturn:
    keywords = ", ".join(f"{key}={value!r}" for key, value in modes.items())
    raise UserError(f"the agent needs {keywords}, and {reason}; make the environment with **agent.env_kwargs")
