"""Many boards as a native stable-baselines3 `VecEnv`: one kernel call a step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pegenv.envs.infos import info_of, sb3_infos
from pegenv.envs.observations import as_observations, one_by_one
from pegenv.envs.vector import PegVectorEnv
from pegenv.errors import require_extra
from pegenv.kernel.layout import Array
from pegenv.registry import CLASSIC, keywords_of

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv
else:
    VecEnv = require_extra("stable_baselines3.common.vec_env", "train").VecEnv

__all__ = ["PegVecEnv", "make_vec_env"]


def make_vec_env(
    env_id: str = CLASSIC, n_envs: int = 1, seed: int | None = None, **keywords: Any
) -> "PegVecEnv":
    """`n_envs` boards for stable-baselines3. `keywords` are the environment's, and `num_threads`."""
    venv = PegVecEnv(PegVectorEnv(n_envs, autoreset_mode="same_step", **keywords_of(env_id) | keywords))
    if seed is not None:
        venv.seed(seed)
    return venv


class PegVecEnv(VecEnv):
    """Gives what `DummyVecEnv` over single environments would. `envs` has `simulate` and its kin.

    Wrap it in `VecMonitor` for episode statistics.
    """

    def __init__(self, envs: PegVectorEnv) -> None:
        self.envs = envs
        self._actions: Any = None
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata = {key: envs.metadata[key] for key in ("render_modes", "render_fps")}

    def reset(self) -> Any:
        batch = self.envs._batch
        outcome = batch.reset(list(self._seeds), [options.get("level") for options in self._options])
        self._reset_seeds()
        self._reset_options()
        self.envs._display.forget()
        self._note_new_games(np.arange(self.num_envs), outcome.results)
        return as_observations(batch.obs_mode, outcome.canvas)

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        batch = self.envs._batch
        (canvas, results), rewards, terminated, truncated = self.envs._play(self._actions)
        dones, infos = terminated | truncated, sb3_infos(batch.slots["level"], results)
        for board in np.flatnonzero(truncated & ~terminated).tolist():
            infos[board]["TimeLimit.truncated"] = True
        if len(finished := np.flatnonzero(dones)):
            last_seen = one_by_one(as_observations(batch.obs_mode, canvas, finished))
            for board, observation in zip(finished.tolist(), last_seen, strict=True):
                infos[board]["terminal_observation"] = observation
            self._note_new_games(finished, batch.deal(dones, canvas))
        return as_observations(batch.obs_mode, canvas), rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[Array | None]:
        return self.envs._display.frames(self.envs._batch.in_play())

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """An attribute of the boards, which they all share but for `game`."""
        if attr_name == "game":
            return [self.envs.game(index) for index in self._get_indices(indices)]
        name = f"single_{attr_name}" if attr_name.endswith("_space") else attr_name
        return [getattr(self.envs, name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        self._refuse_some(indices)
        setattr(self.envs, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        """Calls a method of the whole batch once. Each board is given its result."""
        if method_name == "render":
            frames = self.get_images()
            return [frames[index] for index in self._get_indices(indices)]
        self._refuse_some(indices)
        return [getattr(self.envs, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _refuse_some(self, indices: Any) -> None:
        if len(set(self._get_indices(indices))) < self.num_envs:
            raise ValueError("the boards are one batch, so this applies to all or none; leave out indices")

    def _note_new_games(self, boards: Array, results: Array) -> None:
        levels = self.envs._batch.slots["level"][boards].tolist()
        for board, level, result in zip(boards.tolist(), levels, results[boards].tolist(), strict=True):
            self.reset_infos[board] = info_of(level, result)
