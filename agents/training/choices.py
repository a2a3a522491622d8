"""Distributions over actions. The lane network's choose a lane first, then the rest given that lane.

Good shots lie scattered along the rail, which one Gaussian, or three independent knobs, cannot express.
Actions are shaped (boards, k, 3), so that one pass of the network serves many shots a board.
"""

import math

import torch
from torch import Tensor, nn

from ..policies.shapes import LANES


class BinnedChoice:
    """For `action_mode="bins"`: a lane, then one of that lane's (aim, power) pairs."""

    def __init__(self, lane_logits: Tensor, hidden: Tensor, knobs: nn.Linear, powers: int) -> None:
        self.lanes = lane_logits.log_softmax(-1)
        self.hidden, self.knobs, self.powers = hidden, knobs, powers

    def mode(self) -> Tensor:
        lane = self.lanes.argmax(-1, keepdim=True)
        return self._action(lane, self._given(lane).argmax(-1))

    @torch.no_grad()
    def sample(self, k: int) -> Tensor:
        lane = _draw(self.lanes, k)
        return self._action(lane, _draw(self._given(lane), 1).squeeze(-1))

    def log_prob(self, actions: Tensor) -> Tensor:
        lane, aim, power = actions.long().unbind(-1)
        pair = aim * self.powers + power
        return self.lanes.gather(1, lane) + self._given(lane).gather(2, pair[..., None]).squeeze(-1)

    def entropy(self, actions: Tensor) -> Tensor:
        """An estimate, from the lanes of actions that were drawn from this distribution."""
        return _entropy(self.lanes) + _entropy(self._given(actions[..., 0].long())).mean(-1)

    def _given(self, lane: Tensor) -> Tensor:
        return self.knobs(_in_lanes(self.hidden, lane)).log_softmax(-1)

    def _action(self, lane: Tensor, pair: Tensor) -> Tensor:
        return torch.stack([lane, pair // self.powers, pair % self.powers], dim=-1)


class MixtureChoice:
    """For `action_mode="continuous"`: a mixture of Gaussians, one centred on each lane."""

    OUTPUTS = 6  # A mean and a log deviation for each of rail, aim and power.
    # What an output of 1 stands for, and the deviation at the start: half a lane's width on the rail.
    SCALE = torch.tensor([1 / (LANES - 1), 0.2, 0.5])
    CENTRES = torch.linspace(-1, 1, LANES)[:, None] * torch.tensor([1.0, 0.0, 0.0])

    def __init__(self, lane_logits: Tensor, outputs: Tensor) -> None:
        self.lanes = lane_logits.log_softmax(-1)
        centres, scale = self.CENTRES.to(outputs.device), self.SCALE.to(outputs.device)
        self.mean = centres + outputs[..., :3] * scale
        self.log_std = outputs[..., 3:].clamp(-3, 2) + scale.log()

    def mode(self) -> Tensor:
        return _in_lanes(self.mean, self.lanes.argmax(-1, keepdim=True))

    @torch.no_grad()
    def sample(self, k: int) -> Tensor:
        lane = _draw(self.lanes, k)
        return torch.normal(_in_lanes(self.mean, lane), _in_lanes(self.log_std, lane).exp())

    def log_prob(self, actions: Tensor) -> Tensor:
        errors = (actions[:, :, None] - self.mean[:, None]) * (-self.log_std).exp()[:, None]
        peaks = self.lanes - self.log_std.sum(-1) - 1.5 * math.log(2 * math.pi)
        return (peaks[:, None] - errors.square().sum(-1) / 2).logsumexp(-1)

    def entropy(self, actions: Tensor) -> Tensor:
        """An upper bound, which is tight where the lanes' Gaussians overlap little."""
        gaussians = self.log_std.sum(-1) + 1.5 * math.log(2 * math.pi * math.e)
        return _entropy(self.lanes) + (self.lanes.exp() * gaussians).sum(-1)


class ColumnChoice:
    """One of the previewed shots. Its action is its number, (boards, k), or else its column's `knobs`."""

    def __init__(self, logits: Tensor, knobs: Tensor | None) -> None:
        self.shots, self.knobs = logits.log_softmax(-1), knobs

    def mode(self) -> Tensor:
        return self._action(self.shots.argmax(-1, keepdim=True))

    @torch.no_grad()
    def sample(self, k: int) -> Tensor:
        return self._action(_draw(self.shots, k))

    def log_prob(self, actions: Tensor) -> Tensor:
        if self.knobs is not None:  # The columns' rail_t rises evenly from -1 to 1.
            actions = (actions[..., 0] + 1) / 2 * self.shots.shape[1]
        return self.shots.gather(1, actions.long().view(len(actions), -1).clamp(0, self.shots.shape[1] - 1))

    def entropy(self, actions: Tensor) -> Tensor:
        return _entropy(self.shots)

    def _action(self, columns: Tensor) -> Tensor:
        return columns if self.knobs is None else self.knobs.take_along_dim(columns[:, None], 2).mT


Choice = BinnedChoice | MixtureChoice | ColumnChoice


def _in_lanes(values: Tensor, lane: Tensor) -> Tensor:
    """(boards, LANES, n) and (boards, k) give (boards, k, n)."""
    rows = lane + LANES * torch.arange(len(lane), device=lane.device)[:, None]
    return values.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, lane.shape)


def _draw(log_probs: Tensor, k: int) -> Tensor:
    """k indices along the last axis. Several times as fast as `torch.multinomial`."""
    bounds = log_probs.exp().cumsum(-1)
    draws = torch.rand(*bounds.shape[:-1], k, device=bounds.device)
    return torch.searchsorted(bounds, draws).clamp(max=bounds.shape[-1] - 1)


def _entropy(log_probs: Tensor) -> Tensor:
    return -(log_probs.exp() * log_probs).sum(-1)
