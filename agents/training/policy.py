"""The networks as policies for stable-baselines3's PPO and A2C, and settings with which PPO learns."""

from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from stable_baselines3.common.utils import ConstantSchedule
from torch import Tensor

from pegenv.toolkit import UserError

from ..policies.recipe import rate_at
from .actor_critic import ActorCritic, AfterstateCritic, LaneActorCritic, PreviewActorCritic


# Saved models name these two functions.
def _learning_rate(progress_remaining: float) -> float:
    return rate_at(0.006, 1 - progress_remaining)


def _preview_learning_rate(progress_remaining: float) -> float:
    return rate_at(0.01, 1 - progress_remaining)


PPO_SETTINGS: dict[str, Any] = {
    "n_steps": 16,
    "batch_size": 256,
    "n_epochs": 2,
    "gamma": 0.7,
    "gae_lambda": 0.5,
    "ent_coef": 0.005,
    "learning_rate": _learning_rate,
}
"""Keywords for stable-baselines3's `PPO` with `LanePolicy`, on some 256 boards with rewards over 2,000."""

PREVIEW_PPO_SETTINGS: dict[str, Any] = {
    "n_steps": 8,
    "batch_size": 128,
    "n_epochs": 1,
    "gamma": 0.3,
    "gae_lambda": 0.3,
    "learning_rate": _preview_learning_rate,
}
"""Keywords for stable-baselines3's `PPO` with `PreviewPolicy`, on some 64 boards with rewards over 2,000."""


class _Policy(ActorCritic, BasePolicy):
    """Comes before a network among a class's bases. `sizes` are its keywords; the rest are any policy's."""

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        *,
        use_sde: bool = False,
        optimizer_class: Any = torch.optim.Adam,
        optimizer_kwargs: dict[str, Any] | None = None,
        **sizes: Any,
    ) -> None:
        if use_sde:
            raise UserError("this policy has its own distribution of actions; leave out use_sde")
        BasePolicy.__init__(self, observation_space, action_space)
        super().__init__(observation_space, action_space, **sizes)
        if optimizer_kwargs is None:
            optimizer_kwargs = {"eps": 1e-5, "fused": True} if optimizer_class is torch.optim.Adam else {}
        self.optimizer = optimizer_class(self.parameters(), lr_schedule(1), **optimizer_kwargs)
        self._sizes = sizes

    def _predict(self, observation: PyTorchObs, deterministic: bool = False) -> Tensor:
        return self.forward(observation, deterministic)[0]

    def _get_constructor_parameters(self) -> dict[str, Any]:
        """What `save` stores for `load`."""
        spaces = {"observation_space": self.observation_space, "action_space": self.action_space}
        return {**spaces, "lr_schedule": ConstantSchedule(0.0), **self._sizes}


class LanePolicy(_Policy, LaneActorCritic):
    """`LaneActorCritic` for stable-baselines3: `PPO(LanePolicy, env, **PPO_SETTINGS)`.

    `policy_kwargs` may set its `width` and `dilations`, and the `optimizer_class` and `optimizer_kwargs`.

    Raises:
        ValueError: The network cannot work with the environment's spaces, or the cannon is fixed.
    """


class PreviewPolicy(_Policy, PreviewActorCritic):
    """`PreviewActorCritic` for stable-baselines3: `PPO(PreviewPolicy, env, **PREVIEW_PPO_SETTINGS)`.

    It serves `A2C` too. `policy_kwargs` may set its `width`, `optimizer_class` and `optimizer_kwargs`.

    Raises:
        ValueError: The network cannot work with the environment's observations or actions.
    """


class AfterstatePolicy(_Policy, AfterstateCritic):
    """`AfterstateCritic` in a model, so that it is trained, saved and resumed as the others are."""
