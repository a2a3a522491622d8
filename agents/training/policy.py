"""The networks as policies for stable-baselines3's PPO, and settings with which it learns."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from torch import Tensor

from pegenv.errors import UserError

from ..recipe import rate_at
from .actor_critic import ActorCritic, LaneActorCritic, PreviewActorCritic


def _learning_rate(progress_remaining: float) -> float:
    return rate_at(0.006, 1 - progress_remaining)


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


class _Policy(ActorCritic, BasePolicy):
    def _predict(self, observation: PyTorchObs, deterministic: bool = False) -> Tensor:
        return self.forward(observation, deterministic)[0]

    def _add_optimizer(self, lr_schedule: Schedule, use_sde: bool) -> None:
        if use_sde:
            raise UserError("this policy has its own distribution of actions; leave out use_sde")
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)


class LanePolicy(LaneActorCritic, _Policy):
    """`LaneActorCritic` for stable-baselines3: `PPO(LanePolicy, env, **PPO_SETTINGS)`.

    `policy_kwargs` may set its `width` and `dilations`.

    Raises:
        ValueError: The network cannot work with the environment's observations or actions.
    """

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        width: int = 32,
        dilations: Sequence[int] = (3,),
        use_sde: bool = False,
    ) -> None:
        BasePolicy.__init__(self, observation_space, action_space)
        LaneActorCritic.__init__(self, observation_space, action_space, width, dilations)
        self._add_optimizer(lr_schedule, use_sde)


class PreviewPolicy(PreviewActorCritic, _Policy):
    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        width: int,
        use_sde: bool = False,
    ) -> None:
        BasePolicy.__init__(self, observation_space, action_space)
        PreviewActorCritic.__init__(self, width)
        self._add_optimizer(lr_schedule, use_sde)
