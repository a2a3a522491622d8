"""Many boards as a native stable-baselines3 `VecEnv`: one kernel call a step."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pegenv.envs.infos import sb3_infos
from pegenv.envs.keywords import VectorKeywords
from pegenv.envs.options import read_reset_options
from pegenv.envs.registry import CLASSIC, keywords_of, spec_of
from pegenv.envs.vector import PegVectorEnv
from pegenv.kernel.state.records import Array
from pegenv.support.errors import require_extra
from pegenv.support.tables import plain

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv
else:
    VecEnv = require_extra("stable_baselines3.common.vec_env", "train").VecEnv

__all__ = ["PegVecEnv", "make_vec_env"]
_CHANGE_ALL_BOARDS = ("reset", "step", "set_state", "set_attr", "call", "close", "close_extras")


def make_vec_env(
    env_id: str = CLASSIC, n_envs: int = 1, seed: int | None = None, **keywords: Unpack[VectorKeywords]
) -> "PegVecEnv":
    """A batch of boards for stable-baselines3: `PPO("MlpPolicy", make_vec_env(n_envs=256, seed=0))`.

    Args:
        env_id: The id whose levels and defaults are used.
        n_envs: The number of boards.
        seed: For the first reset. Board i gets `seed + i`.
        **keywords: The environments' keywords, `num_threads` and `max_episode_steps`.

    Returns:
        A `VecEnv` that steps all the boards in one call.

    Raises:
        ValueError: The id or a keyword is unknown, or a value is wrong.
    """
    chosen = keywords_of(env_id, **keywords)
    envs = PegVectorEnv(n_envs, autoreset_mode="same_step", **chosen)
    # As under DummyVecEnv, it is the spec of a single environment.
    single = {key: value for key, value in chosen.items() if key not in ("num_threads", "max_episode_steps")}
    envs.spec = dataclasses.replace(spec_of(env_id), kwargs=single, max_episode_steps=envs.max_episode_steps)
    venv = PegVecEnv(envs)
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

    @property
    def spec(self) -> Any:
        return self.envs.spec

    @spec.setter
    def spec(self, spec: Any) -> None:
        self.envs.spec = spec

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        return super().seed(plain(seed))

    def reset(self) -> Any:
        seeds, levels = list(self._seeds), [read_reset_options(each).get("level") for each in self._options]
        (buffer, results), _ = self.envs._start(seeds, {"level": levels})
        self._reset_seeds()
        self._reset_options()
        self._note_new_games(np.arange(self.num_envs), results)
        return self.envs._shown(buffer)

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        buffer, results, rewards, terminated, truncated = self.envs._play(self._actions)
        dones, infos = terminated | truncated, sb3_infos(self.envs._batch.labels(), results)
        for board in np.flatnonzero(truncated & ~terminated).tolist():
            infos[board]["TimeLimit.truncated"] = True
        if len(finished := np.flatnonzero(dones)):
            last_seen = self.envs._restart(buffer, results, dones)
            for board, observation in zip(finished.tolist(), last_seen, strict=True):
                infos[board]["terminal_observation"] = observation
            self._note_new_games(finished, results)
        return self.envs._shown(buffer), rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self.envs.close()

    def queue_levels(self, levels: Any, indices: Any = None) -> None:
        """As the vector environment's. A board that has just ended a game has begun its next already."""
        self.envs.queue_levels(levels, indices)

    def simulate(self, shots: Any, observe: Any = False) -> Any:
        """As the vector environment's."""
        return self.envs.simulate(shots, observe)

    def get_images(self) -> Sequence[Array | None]:
        return list(self.envs.call("render"))

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return self.envs._attribute_of(self._boards(indices), attr_name)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Takes effect or raises `AttributeError`."""
        self.envs._set_attribute_of(self._boards(indices), attr_name, value)
        self.render_mode = self.envs.render_mode

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        """Calls a method of the whole batch once. Each board is given its result."""
        boards = self._boards(indices)
        if method_name == "render":
            frames = self.get_images()
            return [frames[index] for index in boards]
        if method_name == "queue_levels":
            kwargs["indices"] = boards
        elif method_name in _CHANGE_ALL_BOARDS:
            self.envs._refuse_some(boards)
        return [getattr(self.envs, method_name)(*args, **kwargs)] * len(boards)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._boards(indices)]

    def _boards(self, indices: Any) -> list[int]:
        return list(self._get_indices(plain(indices)))

    def _note_new_games(self, boards: Array, results: Array) -> None:
        labels = {key: values[boards] for key, values in self.envs._batch.labels().items()}
        for board, info in zip(boards.tolist(), sb3_infos(labels, results[boards]), strict=True):
            del info["TimeLimit.truncated"]
            self.reset_infos[board] = info
