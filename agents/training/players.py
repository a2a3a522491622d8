"""stable-baselines3 policies as agents."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.save_util import load_from_zip_file

from pegenv.errors import UserError
from pegenv.registry import CLASSIC
from pegenv.sb3 import make_vec_env

from ..archive import Archive
from ..mirror import mirror_aims
from .models import build_model, restore


@dataclass(frozen=True)
class PolicyAgent:
    """Plays a policy's likeliest action."""

    policy: BasePolicy
    env_kwargs: dict[str, Any]
    env_id: str = CLASSIC
    from_north: bool = False

    def act(self, obs: Any, envs: Any) -> np.ndarray:
        actions = self.policy.predict(obs, deterministic=True)[0]
        return mirror_aims(actions, envs, self.env_kwargs.get("action_bins")) if self.from_north else actions


def rebuilt(archive: Archive) -> PolicyAgent:
    """The network that the archive's recipe describes, with the archive's weights."""
    env = archive.recipe.env
    # Spaces are the same for every id and board, so the boards it was trained on need not be at hand.
    with closing(make_vec_env(CLASSIC, n_envs=env.num_envs, **env.modes())) as spaces_only:
        model = build_model(archive.recipe, spaces_only)
    restore(model, archive.agent_only())
    return PolicyAgent(model.policy, env.modes(), env.id, env.from_north)


def unpickled(path: Path) -> PolicyAgent:
    """The policy in a .zip that any of stable-baselines3's algorithms saved."""
    try:
        data: Any
        data, parameters, _ = load_from_zip_file(path, device="cpu")
        observations, actions = data["observation_space"], data["action_space"]
        options = {**data["policy_kwargs"], **({"use_sde": True} if data.get("use_sde") else {})}
        policy = data["policy_class"](observations, actions, lambda _: 0.0, **options)
        policy.load_state_dict(parameters["policy"])
    except Exception as error:
        raise UserError(f"{path}: not a model that stable-baselines3 can load: {error!r}") from error
    agent = PolicyAgent(policy, _modes_of(observations, actions))
    with closing(make_vec_env(CLASSIC, n_envs=1, **agent.env_kwargs)) as env:
        try:
            env.step(agent.act(env.reset(), env))
        except (ValueError, KeyError, AssertionError) as error:
            raise UserError(f"{path}: its spaces are not those of any mode of pegenv") from error
        if actions != env.action_space:
            raise UserError(
                f"{path}: its actions are {actions}, and would be misread as {env.action_space}; "
                "wrap the model in an agent whose env_kwargs and act say what they mean"
            )
    return agent


def _modes_of(observations: spaces.Space, actions: spaces.Space) -> dict[str, Any]:
    obs_mode = {0: "pegs", 3: "image"}.get(len(observations.shape or ()), "features")
    if isinstance(actions, spaces.MultiDiscrete):
        return {"obs_mode": obs_mode, "action_mode": "bins", "action_bins": tuple(actions.nvec.tolist())}
    discrete = isinstance(actions, spaces.Discrete)
    return {"obs_mode": obs_mode, "action_mode": "discrete" if discrete else "continuous"}
