"""Many boards as a native Gymnasium vector environment: one kernel call a step."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from pegenv.envs.attributes import Attributes
from pegenv.envs.batch import Batch, Outcome
from pegenv.envs.display import METADATA, Display
from pegenv.envs.infos import object_array, vector_info
from pegenv.envs.observations import one_by_one
from pegenv.envs.options import RENDER_MODES, read_keywords, read_reset_options
from pegenv.envs.specs import PlainSpec
from pegenv.errors import UserError, quote
from pegenv.kernel.rules.records import Array
from pegenv.tables import as_array, plain

_OWN_KEYWORDS = ("num_envs", "num_threads", "autoreset_mode", "max_episode_steps")


class PegVectorEnv(Attributes, VectorEnv[Any, Any, Array]):
    """`num_envs` copies of `PegEnv`, with the results that `SyncVectorEnv` would give.

    `num_threads` defaults to the cores that the process may use. With `autoreset_mode="disabled"`,
    a finished board stays finished, with no reward, until it is reset. `max_episode_steps` does what
    Gymnasium's `TimeLimit` would, since `make_vec` adds no wrapper.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012
    spec: Any = PlainSpec()

    def __init__(
        self,
        num_envs: int = 1,
        num_threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **keywords: Any,
    ) -> None:
        mode = _autoreset_mode(autoreset_mode)
        self._attach(Batch(read_keywords(keywords, _OWN_KEYWORDS), num_envs, num_threads), mode)
        self.max_episode_steps = max_episode_steps

    def _attach(self, batch: Batch, autoreset_mode: AutoresetMode) -> None:
        self._batch, self._display = batch, Display(batch.options)
        self.num_envs, self.autoreset_mode = batch.size, autoreset_mode
        if self._display.collects:
            self.metadata["render_modes"] = [*RENDER_MODES, self.render_mode]
        self.single_action_space = batch.actions.space
        self.single_observation_space = batch.observation.new_space()

    # Made on first use: their bounds take more memory than the boards do.
    def __getattr__(self, name: str) -> Any:
        if name not in ("action_space", "observation_space"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        setattr(self, name, batch_space(getattr(self, f"single_{name}"), self.num_envs))
        return getattr(self, name)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        given, seed = read_reset_options(options, ("level", "reset_mask")), plain(seed)
        mask = self._checked_mask(given["reset_mask"]) if "reset_mask" in given else None
        outcome = self._batch.reset(seed, given.get("level"), mask)
        self._note_seed(seed)
        shown = np.ones(self.num_envs, bool) if mask is None else mask
        return self._shown(outcome, mask), vector_info(self._batch.counters["level"], outcome.results, shown)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        batch = self._batch
        outcome, rewards, terminated, truncated = self._play(actions)
        ended = terminated | truncated
        if self.autoreset_mode == AutoresetMode.SAME_STEP and ended.any():
            info = self._restart(outcome, ended)
        else:
            info = vector_info(batch.counters["level"], outcome.results, np.ones(self.num_envs, bool))
        return self._shown(outcome), rewards, terminated, truncated, info

    def render(self) -> Any:
        """A frame for each board; `"human"` shows the first board in a window."""
        frames = self._display.frames(self._batch.in_play())
        return None if self.render_mode in (None, "human") else tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):
            self._batch.close()
            self._display.close()

    @property
    def num_threads(self) -> int:
        return self._batch.thread_pool.threads

    @property
    def autoreset_mode(self) -> AutoresetMode:
        return self.metadata["autoreset_mode"]

    @autoreset_mode.setter
    def autoreset_mode(self, mode: AutoresetMode | str) -> None:
        self.metadata = {**self.metadata, "autoreset_mode": _autoreset_mode(mode)}

    def get_state(self) -> dict[str, Any]:
        """Named arrays from which `set_state` continues exactly, random streams included."""
        return self._batch.in_play().get_state()

    def set_state(self, state: Mapping[str, Any]) -> None:
        self._batch.set_state(state)
        self._display.forget()

    def fork(self, indices: Any) -> Self:
        """Copies of some boards, repeats allowed, to look ahead on.

        They take integer actions, never reset by themselves, and have noise of their own.
        """
        boards = np.arange(self.num_envs)[indices].ravel()
        changes = {"action_mode": "integer", "action_bins": None, "render_mode": None}
        twin = type(self).__new__(type(self))
        batch = self._batch.in_play().fork(boards, self._batch.options.model_copy(update=changes))
        twin._attach(batch, AutoresetMode.DISABLED)
        twin.max_episode_steps = self.max_episode_steps
        return twin

    def _play(self, actions: Any) -> tuple[Outcome, Array, Array, Array]:
        """A step up to its rewards and its two kinds of end."""
        batch = self._batch.in_play()
        shots = batch.actions.decode(actions, batch.arcs, (self.num_envs,))
        self._display.remember(batch)
        cut_short = None if self._max_steps is None else self._truncated()
        outcome = batch.shoot(shots, self.autoreset_mode == AutoresetMode.NEXT_STEP, cut_short)
        results = outcome.results
        rewards = batch.rewards(results["reward"], results["won"] & (results["ticks"] > 0))
        return outcome, rewards, results["terminated"].copy(), self._truncated()

    def _restart(self, outcome: Outcome, finished: Array) -> dict[str, Any]:
        """Starts new games in the step that ended the old ones, which go into the info."""
        batch = self._batch
        self._display.show_last_shot(batch, finished)
        last_seen = one_by_one(batch.observation.layout.arrays(outcome.canvas, finished))
        final_info = vector_info(batch.counters["level"], outcome.results, finished)
        outcome.results[finished] = batch.deal(finished, outcome.canvas)[finished]
        return vector_info(batch.counters["level"], outcome.results, np.ones(self.num_envs, bool)) | {
            "final_obs": object_array(last_seen, finished),
            "_final_obs": finished.copy(),
            "final_info": final_info,
            "_final_info": finished.copy(),
        }

    def _checked_mask(self, mask: Any) -> Array:
        mask = as_array(mask)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise UserError(
                f"reset_mask must be {self.num_envs} booleans, not {mask.dtype} of shape {mask.shape}"
            )
        return mask

    def _shown(self, outcome: Outcome, boards: Array | None = None) -> Any:
        if self._display.mode is not None:
            self._display.update(self._batch, boards)
        return self._batch.observation.layout.arrays(outcome.canvas)


def _autoreset_mode(given: Any) -> AutoresetMode:
    """Gymnasium's enum, from itself or a name such as `"NextStep"` or `"next_step"`."""
    for mode in AutoresetMode:
        if given is mode or (
            isinstance(given, str) and given.lower().replace("_", "").replace("-", "") == mode.value.lower()
        ):
            return mode
    raise UserError(f"autoreset_mode must be next_step, same_step or disabled, not {quote(given)}")
