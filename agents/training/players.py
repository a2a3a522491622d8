"""stable-baselines3 policies as agents."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.save_util import load_from_zip_file

from pegenv.envs.vector import PegVectorEnv
from pegenv.errors import UserError
from pegenv.registry import CLASSIC
from pegenv.sb3 import make_vec_env
from pegenv.sb3_agent import modes_of

from ..archive import Archive
from ..mirror import mirror_aims
from ..modes import Modes, check_actions, refuse
from ..shapes import Observations
from .models import build_model, explaining_memory, restore


@dataclass(frozen=True)
class PolicyAgent:
    """Plays a policy's likeliest action."""

    policy: BasePolicy
    env_kwargs: Modes
    env_id: str = CLASSIC
    from_north: bool = False

    @explaining_memory("play fewer games at a time")
    def act(self, obs: Observations, envs: PegVectorEnv) -> np.ndarray:
        """An action for each board. Raises a `ValueError` if `envs` is not in the modes of `env_kwargs`."""
        check_actions(self.env_kwargs, envs)
        try:
            actions = self.policy.predict(obs, deterministic=True)[0]
        except (ValueError, LookupError, AssertionError):  # The ways in which `predict` rejects a shape.
            refuse(self.env_kwargs, "these are not such observations")
        return mirror_aims(actions, envs, self.env_kwargs.get("action_bins")) if self.from_north else actions


@explaining_memory("the agent's network does not fit")
def rebuilt(archive: Archive) -> PolicyAgent:
    """The network that the archive's recipe describes, with the archive's weights."""
    env = archive.recipe.env
    # Spaces are the same for every id and board, so the boards it was trained on need not be at hand.
    with closing(make_vec_env(CLASSIC, n_envs=env.num_envs, **env.modes())) as spaces_only:
        model = build_model(archive.recipe, spaces_only)
    restore(model, archive.agent_only())
    return PolicyAgent(model.policy, env.modes(), env.id, env.from_north and env.action_mode != "preview")


def unpickled(path: Path) -> PolicyAgent:
    """The policy in a .zip that any of stable-baselines3's algorithms saved."""
    try:
        data, parameters, _ = load_from_zip_file(path, device="cpu")
        assert data is not None, "it holds no settings"
        observations, actions = data["observation_space"], data["action_space"]
        options = {**data["policy_kwargs"], **({"use_sde": True} if data.get("use_sde") else {})}
        policy = data["policy_class"](observations, actions, lambda _: 0.0, **options)
        policy.load_state_dict(parameters["policy"])
    except Exception as error:
        raise UserError(f"{path}: not a model that stable-baselines3 can load: {error!r}") from error
    agent = PolicyAgent(policy, cast(Modes, modes_of(observations, actions)))
    with closing(make_vec_env(CLASSIC, n_envs=1, **agent.env_kwargs)) as env:
        try:
            env.step(policy.predict(env.reset(), deterministic=True)[0])
        except (ValueError, KeyError, AssertionError) as error:
            raise UserError(f"{path}: its spaces are not those of any mode of pegenv") from error
        if actions != env.action_space:
            raise UserError(
                f"{path}: its actions are {actions}, and would be misread as {env.action_space}; "
                "wrap the model in an agent whose env_kwargs and act say what they mean"
            )
    return agent
