"""A trained lane network, played with numpy alone."""

from collections.abc import Mapping

import numpy as np

from pegenv.toolkit import PegVectorEnv

from ..modes import bins_of, check_actions, refuse, shots_in_bins, without_waiting
from .mirror import mirror_aims, mirrored_boards
from .recipe import Recipe
from .shapes import CHANNELS, FEATURES, HALF, LANES, SCALARS, Observations


class LaneAgent:
    """Plays the favourite shot of a lane network that was trained on `features` and `bins`.

    Each product is taken board by board, so a board's action does not depend on the rest of its batch.
    """

    def __init__(self, recipe: Recipe, weights: Mapping[str, np.ndarray]) -> None:
        self.env_id = recipe.env.id
        self.env_kwargs = recipe.env.modes()
        self._bins = bins_of(self.env_kwargs)
        self._dilations = recipe.policy.dilations
        self._weights = weights
        self._from_north = recipe.env.from_north

    def act(self, obs: Observations, envs: PegVectorEnv) -> np.ndarray:
        """An action for each board. Raises a `ValueError` if `envs` is not in the modes of `env_kwargs`."""
        check_actions(self.env_kwargs, envs)
        features = np.asarray(obs)
        if features.shape != (envs.num_envs, FEATURES):
            refuse(self.env_kwargs, "these are not such observations, one for each board")
        actions = np.zeros((envs.num_envs, 3), np.int64)
        playing = ~envs.finished
        actions[playing] = self.favourite(features[playing])
        return without_waiting(mirror_aims(actions, envs, self._bins) if self._from_north else actions, envs)

    def favourite(self, features: np.ndarray) -> np.ndarray:
        """Each board's likeliest lane, and that lane's likeliest aim and power: (boards, 3) bins."""
        return self._favourite(self._hidden(features))

    def propose(self, envs: PegVectorEnv, k: int, stream: int = 0) -> np.ndarray:
        """(boards, k, 3) integer shots worth trying, whatever the modes of `envs`.

        The first is the favourite. The rest are drawn from the policy, and then from anywhere within their
        bins: neighbouring shots begin alike and end differently, so a bin drawn twice is not a wasted try.
        """
        playing = ~envs.finished
        hidden = self._hidden(envs.observe("features")[playing])
        draws = envs.random(5 * k, stream).reshape(-1, k, 5)[playing]
        lane = _draw(self._linear("lane", hidden).transpose(0, 2, 1), draws[..., 0])
        pair = _draw(self._pair_logits(hidden, lane), draws[..., 1])
        bins = self._action(lane, pair) + draws[..., 2:] - 0.5
        bins[:, 0] = self._favourite(hidden)
        shots = np.tile([HALF, 0, HALF], (envs.num_envs, k, 1))
        shots[playing] = shots_in_bins(bins, self._bins, envs.arcs[playing])
        if self._from_north:
            shots[mirrored_boards(envs), :, 1] *= -1
        return without_waiting(shots, envs)

    def _favourite(self, hidden: np.ndarray) -> np.ndarray:
        lane = self._linear("lane", hidden).argmax(axis=1)
        return self._action(lane, self._pair_logits(hidden, lane).argmax(axis=2))[:, 0]

    def _action(self, lane: np.ndarray, pair: np.ndarray) -> np.ndarray:
        return np.stack([lane, *np.divmod(pair, self._bins[2])], axis=-1)

    def _pair_logits(self, hidden: np.ndarray, lane: np.ndarray) -> np.ndarray:
        return self._linear("knobs", hidden[np.arange(len(lane))[:, None], lane])

    def _hidden(self, features: np.ndarray) -> np.ndarray:
        """The forward pass of `training.network.LaneNetwork`."""
        boards = len(features)
        lanes = features[:, :-SCALARS].reshape(boards, CHANNELS, LANES).transpose(0, 2, 1)
        lanes = (lanes - self._weights["reader.centre"]) * self._weights["reader.gain"]
        summary = np.concatenate([lanes.mean(axis=1), features[:, -SCALARS:]], axis=1)[:, None]
        place = np.broadcast_to(np.linspace(-1, 1, LANES, dtype=np.float32)[:, None], (boards, LANES, 1))
        first = self._convolve("network.first", np.concatenate([lanes, place], axis=2), 1)
        hidden = np.maximum(first + self._linear("network.context", summary), 0)
        for index, dilation in enumerate(self._dilations):
            hidden += np.maximum(self._convolve(f"network.blocks.{index}", hidden, dilation), 0)
        return hidden

    def _linear(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self._weights[f"{layer}.weight"].T.copy() + self._weights[f"{layer}.bias"]

    def _convolve(self, layer: str, inputs: np.ndarray, dilation: int) -> np.ndarray:
        taps = self._weights[f"{layer}.weight"][:, :, 0].T.copy()
        reach = len(taps) // 2 * dilation
        padded = np.pad(inputs, ((0, 0), (reach, reach), (0, 0)))
        products = (padded[:, index * dilation :][:, :LANES] @ tap for index, tap in enumerate(taps))
        return sum(products, self._weights[f"{layer}.bias"])


def _draw(logits: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Indices along the last axis of `logits`, one for each of `draws`, which lie in [0, 1)."""
    bounds = np.exp(logits - logits.max(axis=-1, keepdims=True)).cumsum(axis=-1)
    return (bounds < draws[..., None] * bounds[..., -1:]).sum(axis=-1)
