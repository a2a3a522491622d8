"""The networks as plain torch modules, from observations to actions and values."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from torch import Tensor, nn

from pegenv.errors import UserError

from ..previews import INPUTS, PREVIEW_SCALARS, SEEN
from ..shapes import LANES
from .choices import BinnedChoice, Choice, MixtureChoice, RowChoice
from .network import LaneNetwork, PreviewNetwork
from .readers import reader_for

CRITIC_WIDTH = 64


class ActorCritic(nn.Module):
    """A subclass reads an observation as a row of choices and a summary. The critic sees only the summary."""

    critic: nn.Module

    def choice(self, obs: Any) -> Choice:
        """The distribution over each board's actions."""
        return self._choice(*self._read(obs))

    def forward(self, obs: Any, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        """An action for each board, drawn or the likeliest, its state's value, and its log probability."""
        row, summary = self._read(obs)
        choice = self._choice(row, summary)
        actions = choice.mode() if deterministic else choice.sample(1)
        return actions[:, 0], self.critic(summary), choice.log_prob(actions)[:, 0]

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The states' values, the log probabilities of these actions, and the entropies."""
        row, summary = self._read(obs)
        choice, actions = self._choice(row, summary), actions[:, None]
        return self.critic(summary), choice.log_prob(actions)[:, 0], choice.entropy(actions)

    def predict_values(self, obs: Any) -> Tensor:
        """The states' values, as (boards, 1)."""
        return self.critic(self._read(obs)[1])

    def _read(self, obs: Any) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def _choice(self, row: Tensor, summary: Tensor) -> Choice:
        raise NotImplementedError


class LaneActorCritic(ActorCritic):
    """Shares its weights along the rail, picks a lane, and then an aim and a power given that lane.

    Call it on a batch of observations, as tensors: `actions, values, log_probs = network(obs)`.

    Args:
        observation_space: Of one board: `features`, `pegs`, or an `image` with its colours first.
        action_space: Of one board: `continuous`, or `bins` with 48 rail bins. Neither may have a wait.
        width: The channels of each lane.
        dilations: A residual block for each, which looks that many lanes to either side.

    Raises:
        ValueError: The network cannot work with one of the spaces.
    """

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        width: int = 32,
        dilations: Sequence[int] = (3,),
    ) -> None:
        nn.Module.__init__(self)
        self.reader = reader_for(observation_space)
        summary = self.reader.channels + self.reader.scalars
        self.network = LaneNetwork(self.reader.channels, summary, width, dilations)
        self.lane = _quiet_layer(width, 1)
        self.bins = _bins_of(action_space)
        self.knobs = _quiet_layer(width, self.bins[1] * self.bins[2] if self.bins else MixtureChoice.OUTPUTS)
        self.critic = _critic(summary)

    def _read(self, obs: Any) -> tuple[Tensor, Tensor]:
        lanes, scalars = self.reader(obs)
        return lanes, torch.cat([lanes.mean(1), scalars], dim=1)

    def _choice(self, row: Tensor, summary: Tensor) -> Choice:
        hidden = self.network(row, summary)
        lane_logits = self.lane(hidden).squeeze(-1)
        if self.bins:
            return BinnedChoice(lane_logits, hidden, self.knobs, self.bins[2])
        return MixtureChoice(lane_logits, self.knobs(hidden))


class PreviewActorCritic(ActorCritic):
    """For `preview` observations and actions: one small network scores each shot by its preview."""

    def __init__(self, width: int) -> None:
        nn.Module.__init__(self)
        self.network = PreviewNetwork(INPUTS, INPUTS + PREVIEW_SCALARS, width)
        self.score = _quiet_layer(width // 2, 1)
        self.critic = _critic(INPUTS + PREVIEW_SCALARS)

    def _read(self, obs: Any) -> tuple[Tensor, Tensor]:
        shots = obs["shots"][:, SEEN]
        return shots, torch.cat([shots.mean(2), obs["scalars"]], dim=1)

    def _choice(self, row: Tensor, summary: Tensor) -> Choice:
        return RowChoice(self.score(self.network(row, summary)).squeeze(-1))


def _bins_of(space: spaces.Space) -> list[int] | None:
    """None for continuous actions."""
    if isinstance(space, spaces.MultiDiscrete) and space.shape == (3,) and space.nvec[0] == LANES:
        return space.nvec.tolist()
    if space != spaces.Box(-1, 1, (3,)):
        raise UserError(
            f'the lane network needs action_mode="continuous", or "bins" with {LANES} rail bins, '
            f"and no timing; these actions are {space}"
        )
    return None


def _critic(inputs: int) -> nn.Module:
    """It stands apart, so that an untrained one cannot spoil a rehearsed actor."""
    return nn.Sequential(
        nn.Linear(inputs, CRITIC_WIDTH),
        nn.Tanh(),
        nn.Linear(CRITIC_WIDTH, CRITIC_WIDTH),
        nn.Tanh(),
        nn.Linear(CRITIC_WIDTH, 1),
    )


def _quiet_layer(inputs: int, outputs: int) -> nn.Linear:
    """An output layer that starts near zero, so that the first policy tries everything."""
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=0.01)
    nn.init.zeros_(layer.bias)
    return layer
