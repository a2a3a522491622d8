"""A trained lane network, played with numpy alone."""

from collections.abc import Mapping

import numpy as np

from pegenv.toolkit import PegVectorEnv

from ..modes import bins_of, check_actions, refuse, without_waiting
from .mirror import mirror_aims
from .recipe import Recipe
from .shapes import CHANNELS, FEATURES, LANES, SCALARS, Observations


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
        hidden = self._hidden(features)
        lane = self._linear("lane", hidden).argmax(axis=1)
        pair = self._linear("knobs", hidden[np.arange(len(lane))[:, None], lane]).argmax(axis=2)
        return np.hstack([lane, *np.divmod(pair, self._bins[2])])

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
