"""A trained preview network, played with numpy alone."""

from collections.abc import Mapping

import numpy as np

from pegenv.toolkit import PegVectorEnv

from ..modes import check_actions, refuse
from .recipe import Recipe
from .shapes import KNOBS, PREVIEW_CHANNELS, Observations

# The knobs mean something else under each cannon, so the network is not shown them.
SEEN, INPUTS = slice(KNOBS, None), PREVIEW_CHANNELS - KNOBS
GAIN = 3.0  # It brings the channels' spread near 1.

# The second look. Distances are in continuous actions, which run from -1 to 1.
FAVOURITES = 16
NEAREST, FARTHEST = 2**-9, 2**-4  # Which suits depends on the cannon, so it tries all between.
REACH = np.array([1, 1, 4, 16])  # For each knob. Power and waiting change a path less.
BOARDS_AT_ONCE = 8  # Their hidden layers fit the CPU's cache.


class PreviewAgent:
    """Plays the shot whose preview a network scores highest, after a second look near the best.

    Each product is taken board by board, so a board's action does not depend on the rest of its batch.
    """

    def __init__(self, recipe: Recipe, weights: Mapping[str, np.ndarray]) -> None:
        self.env_id, self.env_kwargs, self._weights = recipe.env.id, recipe.env.modes(), weights
        # The same offsets every turn, so that a board is played the same way every time.
        draws = np.random.default_rng(0).random((recipe.policy.second_look, 1 + KNOBS))
        offsets = (2 * draws[:, 1:] - 1) * REACH * NEAREST * (FARTHEST / NEAREST) ** draws[:, :1]
        self._looks = [half for half in np.array_split(offsets, 2) if len(half)]

    def act(self, obs: Observations, envs: PegVectorEnv) -> np.ndarray:
        """An action for each board. Raises a `ValueError` if `envs` is not in the modes of `env_kwargs`."""
        check_actions(self.env_kwargs, envs)
        shape = envs.num_envs, PREVIEW_CHANNELS
        if not isinstance(obs, dict) or np.shape(obs.get("shots", ()))[:2] != shape:
            refuse(self.env_kwargs, "these are not such observations, one for each board")
        boards, playing = np.arange(envs.num_envs)[:, None], np.flatnonzero(~envs.finished)
        context = self.context(obs["shots"], obs["scalars"])
        scores = self.scores(obs["shots"], context, playing)
        if envs.action_mode == "preview":
            return scores.argmax(axis=1)
        actions = obs["shots"][:, : 3 + envs.timing].transpose(0, 2, 1)
        for offsets in self._looks:
            best = np.argsort(-scores, kind="stable")[:, :FAVOURITES]
            near = actions[boards, best[:, np.arange(len(offsets)) % best.shape[1]]]
            near = (near + offsets[:, : near.shape[2]]).clip(-1, 1).astype(np.float32)
            seen = self.scores(envs.describe(envs.decode(near)), context, playing)
            actions, scores = (
                np.hstack([actions[boards, best], near]),
                np.hstack([scores[boards, best], seen]),
            )
        return actions[boards[:, 0], scores.argmax(axis=1)]

    def context(self, shots: np.ndarray, scalars: np.ndarray) -> np.ndarray:
        """What each board as a whole adds to the first layer."""
        summary = np.concatenate([shots[:, SEEN].mean(axis=2), scalars], axis=1)[..., None]
        return self._linear("network.context", summary * np.float32(GAIN))

    def scores(self, shots: np.ndarray, context: np.ndarray, boards: np.ndarray) -> np.ndarray:
        """The forward pass of `PreviewActorCritic`: (boards, shots) logits, which are 0 on other boards."""
        first = self._weights["network.first.weight"] * np.float32(GAIN)
        scores = np.zeros(shots[:, 0].shape, np.float32)
        for some in np.split(boards, range(BOARDS_AT_ONCE, len(boards), BOARDS_AT_ONCE)):
            hidden = self._linear("network.second", np.maximum(first @ shots[some, SEEN] + context[some], 0))
            scores[some] = self._linear("score", np.maximum(hidden, 0))[:, 0]
        return scores

    def _linear(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        return self._weights[f"{layer}.weight"] @ inputs + self._weights[f"{layer}.bias"][:, None]
