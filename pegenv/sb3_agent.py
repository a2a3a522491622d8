"""A stable-baselines3 model as an agent. Nothing here imports that library."""

from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.observations import image, pegs
from pegenv.envs.vector import PegVectorEnv
from pegenv.errors import UserError

_MODES = ("obs_mode", "image_size", "peg_rows", "preview_shots", "action_mode", "action_bins", "timing")


def is_model(thing: Any) -> bool:
    return hasattr(thing, "policy") and hasattr(thing, "get_vec_normalize_env")


class ModelAgent:
    """Plays a model's likeliest action, in the modes of its environment and through its `VecNormalize`."""

    def __init__(self, model: Any) -> None:
        self._policy, self._normalizer, env = model.policy, model.get_vec_normalize_env(), model.get_env()
        self.env_id: str | None = None
        self._state: Any = None  # Of a recurrent policy.
        self._starts: np.ndarray | None = None
        if env is not None and env.has_attr("obs_mode"):
            self.env_kwargs = {mode: env.get_attr(mode, 0)[0] for mode in _MODES}
            self.env_id = getattr(env.get_attr("spec", 0)[0], "id", None)
        else:
            self.env_kwargs = modes_of(model.observation_space, model.action_space)

    def on_game_start(self, starts: np.ndarray, envs: PegVectorEnv) -> None:
        if self._policy.action_space != envs.single_action_space:
            raise UserError(
                f"the model's actions are {self._policy.action_space}, and would be misread as "
                f"{envs.single_action_space}; wrap it in an agent whose env_kwargs and act say what they mean"
            )
        self._state, self._starts = None if starts.all() else self._state, starts

    def act(self, obs: Any, envs: PegVectorEnv) -> np.ndarray:
        if self._normalizer is not None:
            obs = self._normalizer.normalize_obs(obs)
        actions, self._state = self._policy.predict(obs, self._state, self._starts, deterministic=True)
        self._starts = None
        return actions


def modes_of(observations: spaces.Space[Any], actions: spaces.Space[Any]) -> dict[str, Any]:
    """The keywords of the environment that has these spaces, as far as spaces can tell."""
    modes = _observation_mode(observations)
    if isinstance(actions, spaces.MultiDiscrete):
        modes |= {"action_mode": "bins", "action_bins": tuple(actions.nvec.tolist())}
    elif isinstance(actions, spaces.Discrete):
        previewed = modes["obs_mode"] == "preview" and actions.n == modes["preview_shots"]
        modes["action_mode"] = "preview" if previewed else "discrete"
    else:
        modes["action_mode"] = "continuous"
    return modes | ({"timing": True} if actions.shape == (4,) else {})


def _observation_mode(space: Any) -> dict[str, Any]:
    if isinstance(space, spaces.Dict) and "mask" in space.spaces:
        rows = spaces.flatdim(space["mask"])
        return {"obs_mode": "pegs"} | ({} if rows == pegs.ROWS else {"peg_rows": rows})
    if isinstance(space, spaces.Dict):
        return {"obs_mode": "preview", "preview_shots": (space["shots"].shape or ())[1]}
    if len(space.shape or ()) == 3:
        size = space.shape[1:] if space.shape[0] == image.PLANES else space.shape[:2]
        return {"obs_mode": "image"} | ({} if size == image.SIZE else {"image_size": size})
    return {"obs_mode": "features"}
