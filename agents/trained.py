"""Trained agents: the shipped ones, a run's folder, and stable-baselines3's own files."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.vector.utils import create_empty_array

from pegenv.agent import Agent
from pegenv.envs.observations import preview
from pegenv.envs.plug_ins import is_import_path
from pegenv.errors import UserError, require_extra

from .archive import Archive, load_archive
from .lanes import LaneAgent
from .previews import PreviewAgent
from .recipe import SHIPPED
from .run_folder import AGENT_FILE
from .shapes import FEATURES


def archive_of(agent: str) -> Archive:
    """Of a shipped agent, a run's folder or an .npz."""
    path = Path(__file__).with_name(f"{agent}.npz") if agent in SHIPPED else Path(agent)
    path = path / AGENT_FILE if path.is_dir() else path
    if path.suffix.lower() != ".npz":
        raise UserError(
            f"{agent} is no agent that `pegenv train` made; name a run's folder, its .npz, "
            f"{' or '.join(SHIPPED)}. A .zip goes on learning in stable-baselines3, after its `load`"
        )
    return load_archive(path)


@cache
def shipped() -> LaneAgent:
    """The built-in agent `ppo`, made by `pegenv train general`."""
    archive = archive_of("ppo")
    return LaneAgent(archive.recipe, archive.weights)


@cache
def generalist() -> PreviewAgent:
    """The built-in agent `generalist`, made by `pegenv train generalist`."""
    archive = archive_of("generalist")
    return PreviewAgent(archive.recipe, archive.weights)


def load(path: Path, allow_pickle: bool = False) -> Agent | None:
    """The agent in a run's folder, an .npz or a .zip; None for any other kind of file."""
    if (path / AGENT_FILE).is_file():
        path /= AGENT_FILE
    match path.suffix.lower():
        case ".npz":
            return _load_npz(path, allow_pickle)
        case ".zip":
            return _load_zip(path, allow_pickle)
    return None


def agent_of(archive: Archive) -> Agent:
    """The preview network, and the lane network on `features` and `bins`, play without torch."""
    recipe = archive.recipe
    if recipe.policy.network == "previews":
        player = PreviewAgent(recipe, archive.weights)
        blank: Any = create_empty_array(preview.space_of(1))
        player.scores(blank["shots"], player.context(**blank), np.arange(1))
        return player
    if (recipe.policy.network, recipe.env.obs_mode, recipe.env.action_mode) == ("lanes", "features", "bins"):
        agent = LaneAgent(recipe, archive.weights)
        agent.favourite(np.zeros((1, FEATURES), np.float32))  # Weights that do not fit fail now.
        return agent
    require_extra("stable_baselines3", "train")
    from .training.players import rebuilt

    return rebuilt(archive)


def _load_npz(path: Path, allow_pickle: bool) -> Agent:
    archive = load_archive(path)
    if is_import_path(own := archive.recipe.env.obs_mode) and not allow_pickle:
        raise UserError(
            f"{path}: its observation is {own}, and loading it imports and runs that code. "
            "If you trust the file, pass --allow-pickle"
        )
    try:
        return agent_of(archive)
    except UserError:
        raise
    except (KeyError, ValueError, IndexError, RuntimeError):
        raise UserError(f"{path}: its weights do not fit the network that its recipe describes") from None


def _load_zip(path: Path, allow_pickle: bool) -> Agent:
    if not allow_pickle:
        raise UserError(
            f"{path}: a stable-baselines3 .zip is read by unpickling, which runs any code that its author "
            "put in it. If you trust the file, pass --allow-pickle"
        )
    require_extra("stable_baselines3", "train")
    from .training.players import unpickled

    return unpickled(path)
