"""A trained preview network, played with numpy alone."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from pegenv.envs.observations.preview import CHANNELS, KNOBS, SCALARS
from pegenv.envs.vector import PegVectorEnv

from .modes import Modes, check_actions, refuse
from .recipe import Recipe
from .shapes import Observations

# The knobs mean something else under each cannon, so the network is not shown them.
SEEN = slice(len(KNOBS), None)
INPUTS, PREVIEW_SCALARS = len(CHANNELS[SEEN]), len(SCALARS)
GAIN = 3.0  # It brings the channels' spread near 1.


class PreviewAgent:
    """Plays the shot whose preview a network scores highest.

    Each product is taken board by board, so a board's action does not depend on the rest of its batch.
    """

    env_kwargs: ClassVar[Modes] = {"obs_mode": "preview", "action_mode": "preview"}

    def __init__(self, recipe: Recipe, weights: Mapping[str, np.ndarray]) -> None:
        self.env_id, self._weights = recipe.env.id, weights

    def act(self, obs: Observations, envs: PegVectorEnv) -> np.ndarray:
        """An action for each board. Raises a `ValueError` if `envs` is not in the modes of `env_kwargs`."""
        check_actions(self.env_kwargs, envs)
        if not isinstance(obs, dict) or np.shape(obs.get("shots", ()))[:2] != (envs.num_envs, len(CHANNELS)):
            refuse(self.env_kwargs, "these are not such observations, one for each board")
        actions, playing = np.zeros(envs.num_envs, np.int64), ~envs.finished
        actions[playing] = self.scores(obs["shots"][playing], obs["scalars"][playing]).argmax(axis=1)
        return actions

    def scores(self, shots: np.ndarray, scalars: np.ndarray) -> np.ndarray:
        """The forward pass of `training.actor_critic.PreviewActorCritic`: (boards, shots) logits."""
        seen = shots[:, SEEN] * np.float32(GAIN)
        summary = np.concatenate([seen.mean(axis=2), scalars * np.float32(GAIN)], axis=1)[..., None]
        hidden = self._weights["network.first.weight"] @ seen + self._linear("network.context", summary)
        hidden = self._linear("network.second", np.maximum(hidden, 0))
        return self._linear("score", np.maximum(hidden, 0))[:, 0]

    def _linear(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        return self._weights[f"{layer}.weight"] @ inputs + self._weights[f"{layer}.bias"][:, None]
