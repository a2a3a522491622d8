"""The networks as plain torch modules, from observations to actions and values."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from torch import Tensor, nn

from pegenv.toolkit import UserError

from ..policies.afterstates import COUNTS
from ..policies.previews import INPUTS, SEEN
from ..policies.shapes import LANES, PREVIEW_CHANNELS, PREVIEW_SCALARS
from .choices import BinnedChoice, Choice, ColumnChoice, MixtureChoice
from .network import LaneNetwork, PreviewNetwork, for_each_column
from .readers import reader_for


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
        ValueError: The network cannot work with one of the spaces, or the cannon is fixed.
    """

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        width: int = 32,
        dilations: Sequence[int] = (3,),
    ) -> None:
        nn.Module.__init__(self)
        if getattr(action_space, "fixed_cannon", False):
            raise UserError(
                "the lane network chooses a place on the rail, and this cannon is fixed; "
                'use PreviewPolicy with obs_mode="preview", or the recipe previews'
            )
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
    """Scores each column of the `preview` observation with one small network, and plays one of those shots.

    Call it on a batch of observations, as a dict of tensors: `actions, values, log_probs = network(obs)`.

    Args:
        observation_space: Of one board: `preview`, with any number of shots.
        action_space: Of one board: `continuous` or `preview`, with or without `timing`.
        width: The units of its first layer. The second has half as many.

    Raises:
        ValueError: The network cannot work with one of the spaces.
    """

    def __init__(self, observation_space: spaces.Space, action_space: spaces.Space, width: int = 32) -> None:
        nn.Module.__init__(self)
        self.knobs = _knobs_of(observation_space, action_space)
        self.network = PreviewNetwork(INPUTS, INPUTS + PREVIEW_SCALARS, width)
        self.score = _quiet_layer(width // 2, 1)
        self.critic = _critic(INPUTS + PREVIEW_SCALARS)

    def _read(self, obs: Any) -> tuple[Tensor, Tensor]:
        return obs["shots"], torch.cat([obs["shots"][:, SEEN].mean(2), obs["scalars"]], dim=1)

    def _choice(self, row: Tensor, summary: Tensor) -> Choice:
        logits = for_each_column(self.score, self.network(row[:, SEEN], summary))[:, 0]
        return ColumnChoice(logits, row[:, : self.knobs] if self.knobs else None)


class AfterstateCritic(ActorCritic):
    """From a game's counts to the logits of its two `Prospects`. The actor is the planner."""

    def __init__(self, observation_space: spaces.Space, action_space: spaces.Space, width: int) -> None:
        nn.Module.__init__(self)
        self.critic = _critic(COUNTS, width, outputs=2)


def _knobs_of(observations: spaces.Space, actions: spaces.Space) -> int:
    """The numbers in a continuous action, or 0 for `preview` actions."""
    columns = observations.spaces.get("shots") if isinstance(observations, spaces.Dict) else None
    if columns is None or not columns.shape or columns.shape[0] != PREVIEW_CHANNELS:
        raise UserError(
            'the preview network needs obs_mode="preview", as pegenv/Arcade-v1 has by default; '
            f"these observations are {observations}"
        )
    if actions == spaces.Discrete(columns.shape[1]):
        return 0
    if actions not in (spaces.Box(-1, 1, (3,)), spaces.Box(-1, 1, (4,))):
        raise UserError(
            f'the preview network needs action_mode="continuous" or "preview"; these actions are {actions}'
        )
    return spaces.flatdim(actions)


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


def _critic(inputs: int, width: int = 64, outputs: int = 1) -> nn.Module:
    """It stands apart, so that an untrained one cannot spoil a rehearsed actor."""
    return nn.Sequential(
        nn.Linear(inputs, width), nn.Tanh(), nn.Linear(width, width), nn.Tanh(), nn.Linear(width, outputs)
    )


def _quiet_layer(inputs: int, outputs: int) -> nn.Linear:
    """An output layer that starts near zero, so that the first policy tries everything."""
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=0.01)
    nn.init.zeros_(layer.bias)
    return layer
