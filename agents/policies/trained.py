"""Trained agents: the shipped ones, and those of a run's folder."""

from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from pegenv import Agent
from pegenv.toolkit import ModelAgent, PegVectorEnv, UserError, is_import_path, require_extra

from ..modes import Modes, check_actions
from ..scripted.planner import Planner
from ..training.run_folder import AGENT_FILE
from .afterstates import COUNTS, prospects_of
from .archive import Archive, load_archive, shipped_archive
from .lanes import LaneAgent
from .mirror import mirror_aims
from .previews import PreviewAgent
from .recipe import SHIPPED, Env
from .shapes import FEATURES, PREVIEW_CHANNELS, PREVIEW_SCALARS


def archive_of(agent: str) -> Archive:
    """Of a shipped agent, a run's folder or an .npz."""
    if agent in SHIPPED:
        return shipped_archive(agent)
    path = Path(agent, AGENT_FILE) if Path(agent).is_dir() else Path(agent)
    if path.suffix.lower() != ".npz":
        raise UserError(
            f"{agent} is no agent that `pegenv train` made; name a run's folder, its .npz, "
            f"{' or '.join(SHIPPED)}. A .zip goes on learning in stable-baselines3, after its `load`"
        )
    return load_archive(path)


@cache
def shipped() -> LaneAgent:
    """The built-in agent `ppo`, made by `pegenv train general`."""
    return cast(LaneAgent, agent_of(archive_of("ppo")))


@cache
def generalist() -> PreviewAgent:
    """The built-in agent `generalist`, made by `pegenv train generalist`."""
    return cast(PreviewAgent, agent_of(archive_of("generalist")))


def load(path: Path, allow_pickle: bool = False) -> Agent | None:
    """The agent in a run's folder or an .npz; None for any other kind of file."""
    if (path / AGENT_FILE).is_file():
        path /= AGENT_FILE
    return _load_npz(path, allow_pickle) if path.suffix.lower() == ".npz" else None


def agent_of(archive: Archive) -> Agent:
    """It plays without torch where it can. Weights that do not fit fail now."""
    recipe, weights = archive.recipe, archive.weights
    agent: Any
    if recipe.plan:
        agent = Planner(objective=recipe.plan.objective)
        agent.weights, agent.env_id = weights, recipe.env.id
        prospects_of(np.zeros(COUNTS), weights)
    elif recipe.policy.network == "previews":
        agent, blank = PreviewAgent(recipe, weights), np.zeros((1, PREVIEW_CHANNELS, 1), np.float32)
        agent.scores(blank, agent.context(blank, np.zeros((1, PREVIEW_SCALARS))), np.arange(1))
    elif (recipe.policy.network, recipe.env.obs_mode, recipe.env.action_mode) == (
        "lanes",
        "features",
        "bins",
    ):
        agent = LaneAgent(recipe, weights)
        agent.favourite(np.zeros((1, FEATURES), np.float32))
    else:
        agent = TorchAgent(archive)
    agent.training_cost = archive.training_cost
    return cast(Agent, agent)


class TorchAgent(ModelAgent):
    """The network that an archive's recipe describes, with the archive's weights."""

    def __init__(self, archive: Archive) -> None:
        require_extra("stable_baselines3", "train")
        from pegenv.sb3 import make_vec_env

        from ..training.models import build_model, explaining_memory, restore

        env = archive.recipe.env
        # Spaces are the same for every id and board, so the boards it was trained on need not be at hand.
        spaces_only = make_vec_env(n_envs=env.num_envs, **env.modes())
        with closing(spaces_only), explaining_memory("the agent's network does not fit"):
            restore(model := build_model(archive.recipe, spaces_only), archive.agent_only())
        super().__init__(model)
        self.env_id, self.env_kwargs = env.id, dict(env.modes())
        self._mirrors = env.from_north and env.action_mode != "preview"

    def act(self, obs: Any, envs: PegVectorEnv) -> np.ndarray:
        check_actions(cast(Modes, self.env_kwargs), envs)
        actions = super().act(obs, envs)
        return mirror_aims(actions, envs, self.env_kwargs.get("action_bins")) if self._mirrors else actions


def _load_npz(path: Path, allow_pickle: bool) -> Agent:
    archive = load_archive(path)
    if is_import_path(own := archive.recipe.env.obs_mode) and not allow_pickle:
        raise UserError(
            f"{path}: its observation is {own}, and loading it imports and runs that code. "
            "If you trust the file, pass --allow-pickle"
        )
    try:
        agent = agent_of(archive)
    except UserError:
        raise
    except (KeyError, ValueError, IndexError, RuntimeError):
        raise UserError(f"{path}: its weights do not fit the network that its recipe describes") from None
    # As text, so that a journal knows the agent again whatever becomes of its boards' files.
    vars(agent)["trained_on"] = partial(_trained_on, archive.recipe.env.model_dump_json(), allow_pickle)
    return agent


def _trained_on(table: str, allow_pickle: bool) -> dict[str, Any]:
    env = Env.model_validate_json(table)
    if not (env.board or env.generator):  # Presets, `vary` and noise were only ways to practise for the id.
        return {}
    made = [entry for entry in env.board or () if entry.count(":") > 1 and not Path(entry).is_absolute()]
    if (code := env.generator or ", ".join(made)) and not allow_pickle:
        raise UserError(f"making them imports and runs {code}. If you trust the file, pass --allow-pickle")
    return env.levels() | env.model_dump(include={"start_level", "num_levels", "shot_noise"})
