"""The lane network as a policy for stable-baselines3's PPO."""

from collections.abc import Sequence

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from torch import Tensor, nn

from .choices import BinnedChoice, Choice, MixtureChoice
from .network import LaneNetwork
from .readers import reader_for

CRITIC_WIDTH = 64


class LanePolicy(BasePolicy):
    """Shares its weights along the rail, and chooses aim and power given the lane."""

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        width: int,
        dilations: Sequence[int],
        **unused: object,
    ) -> None:
        super().__init__(observation_space, action_space)
        self.reader = reader_for(observation_space)
        summary = self.reader.channels + self.reader.scalars
        self.network = LaneNetwork(self.reader.channels, summary, width, dilations)
        self.lane = _quiet_layer(width, 1)
        if isinstance(action_space, spaces.MultiDiscrete):
            self.knobs = _quiet_layer(width, int(action_space.nvec[1:].prod()))
        else:
            self.knobs = _quiet_layer(width, MixtureChoice.OUTPUTS)
        # The critic stands apart, so that an untrained one cannot spoil a rehearsed actor.
        self.critic = nn.Sequential(
            nn.Linear(summary, CRITIC_WIDTH),
            nn.Tanh(),
            nn.Linear(CRITIC_WIDTH, CRITIC_WIDTH),
            nn.Tanh(),
            nn.Linear(CRITIC_WIDTH, 1),
        )
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def choice(self, obs: PyTorchObs) -> Choice:
        """The distribution over each board's actions."""
        return self._choice(*self._read(obs))

    def forward(self, obs: PyTorchObs, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        lanes, summary = self._read(obs)
        choice = self._choice(lanes, summary)
        actions = choice.mode() if deterministic else choice.sample(1)
        return actions[:, 0], self.critic(summary), choice.log_prob(actions)[:, 0]

    def evaluate_actions(self, obs: PyTorchObs, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        lanes, summary = self._read(obs)
        choice, actions = self._choice(lanes, summary), actions[:, None]
        return self.critic(summary), choice.log_prob(actions)[:, 0], choice.entropy(actions)

    def predict_values(self, obs: PyTorchObs) -> Tensor:
        return self.critic(self._read(obs)[1])

    def _predict(self, observation: PyTorchObs, deterministic: bool = False) -> Tensor:
        return self.forward(observation, deterministic)[0]

    def _read(self, obs: PyTorchObs) -> tuple[Tensor, Tensor]:
        lanes, scalars = self.reader(obs)
        return lanes, torch.cat([lanes.mean(1), scalars], dim=1)

    def _choice(self, lanes: Tensor, summary: Tensor) -> Choice:
        hidden = self.network(lanes, summary)
        lane_logits = self.lane(hidden).squeeze(-1)
        if isinstance(self.action_space, spaces.MultiDiscrete):
            return BinnedChoice(lane_logits, hidden, self.knobs, int(self.action_space.nvec[2]))
        return MixtureChoice(lane_logits, self.knobs(hidden))


def _quiet_layer(inputs: int, outputs: int) -> nn.Linear:
    """An output layer that starts near zero, so that the first policy tries everything."""
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=0.01)
    nn.init.zeros_(layer.bias)
    return layer
