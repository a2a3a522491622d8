"""Many boards as a native Gymnasium vector environment: one kernel call a step."""

from typing import Any, Self, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space, iterate

from pegenv.envs import copies
from pegenv.envs.adapter import Adapter, VectorAdapter
from pegenv.envs.attributes import Attributes
from pegenv.envs.batch import Batch
from pegenv.envs.display import Display
from pegenv.envs.infos import object_array, vector_info
from pegenv.envs.keywords import Keywords
from pegenv.envs.options import RENDER_MODES, read_keywords
from pegenv.envs.planning import observe, shown
from pegenv.envs.specs import PlainSpec
from pegenv.game import Game
from pegenv.game.shots import as_arrays
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import plain

_OWN_KEYWORDS = ("num_envs", "num_threads", "autoreset_mode", "max_episode_steps", "copy")


class PegVectorEnv(Attributes, VectorAdapter):
    """`num_envs` copies of `PegEnv`, with the results that `SyncVectorEnv` would give.

    Args:
        num_envs: The number of boards.
        num_threads: By default, the cores that the process may use.
        autoreset_mode: `"next_step"`, `"same_step"`, or `"disabled"`, under which a finished board stays
            finished, with no reward, until it is reset.
        max_episode_steps: Does what Gymnasium's `TimeLimit` would, since `make_vec` adds no wrapper.
        copy: If false, a step or a reset may write over the observations that the last one gave.
        **keywords: As for `PegEnv`.

    Raises:
        ValueError: A keyword is unknown, its value is wrong, or the batch would pass 8 GB.
    """

    spec: Any = PlainSpec()

    def __init__(
        self,
        num_envs: int = 1,
        num_threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        copy: bool = True,
        **keywords: Unpack[Keywords],
    ) -> None:
        mode = _autoreset_mode(autoreset_mode)
        self._attach(Batch(read_keywords(keywords, _OWN_KEYWORDS), num_envs, num_threads), mode)
        self.max_episode_steps, self.copy = max_episode_steps, copy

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
        """Starts games, and returns their observations and infos.

        Args:
            seed: One, which gives board i `seed + i`, or one a board.
            options: `level` is one number or one a board, and `reset_mask` picks the boards.

        Raises:
            ValueError: A seed, a level or the mask is wrong.
        """
        (buffer, results), started = self._start(seed, options)
        return self._shown(buffer, started), vector_info(self._batch.labels(), results, started)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Plays one of `actions` on each board.

        Returns:
            The observations, rewards, terminations, truncations and infos.

        Raises:
            ValueError: Some action is illegal. Nothing has changed.
        """
        buffer, results, rewards, terminated, truncated = self._play(actions)
        final: dict[str, Any] = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            final = {
                "final_info": vector_info(self._batch.labels(), results, ended),
                "_final_info": ended.copy(),
            }
            last_seen = self._restart(buffer, results, ended)
            final = {"final_obs": object_array(last_seen, ended), "_final_obs": ended.copy(), **final}
        info = vector_info(self._batch.labels(), results, np.ones(self.num_envs, bool))
        info |= final
        return self._shown(buffer), rewards, terminated, truncated, info

    @property
    def num_threads(self) -> int:
        return self._batch.thread_pool.threads

    @property
    def copy(self) -> bool:
        return self._batch.copy

    @copy.setter
    def copy(self, copy: bool) -> None:
        if not isinstance(plain(copy), bool):
            raise UserError(f"copy must be True or False, not {quote(copy)}")
        self._batch.copy = bool(copy)

    @property
    def autoreset_mode(self) -> AutoresetMode:
        return self.metadata["autoreset_mode"]

    @autoreset_mode.setter
    def autoreset_mode(self, mode: AutoresetMode | str) -> None:
        self.metadata = {**self.metadata, "autoreset_mode": _autoreset_mode(mode)}

    def fork(self, indices: Any) -> Self:
        """Copies of any boards, as a new environment to look ahead on.

        They take integer actions, never reset by themselves, and have noise of their own.

        Args:
            indices: Of this environment's boards, repeats allowed. A list may also hold `Game`s, and other
                environments or views, each of which stands for all its boards.

        Raises:
            ValueError: There is no board, or one is for several players or has more bodies than `peg_rows`.
        """
        changes = {"action_mode": "integer", "action_bins": None, "render_mode": None}
        batch, options = self._batch.in_play(), self._batch.options.model_copy(update=changes)
        if isinstance(indices, list | tuple) and any(map(_holds_games, indices)):
            twin = copies.mix(batch, [_part(batch, each) for each in indices], options)
        else:
            twin = copies.fork(batch, np.arange(self.num_envs)[indices].ravel(), options, batch.levels)
        return self._over(twin, self.max_episode_steps)

    @classmethod
    def _over(cls, batch: Batch, max_episode_steps: int | None) -> Self:
        envs = cls.__new__(cls)
        envs._attach(batch, AutoresetMode.DISABLED)
        envs.max_episode_steps = max_episode_steps
        return envs

    def _play(self, actions: Any) -> tuple[Array, Array, Array, Array, Array]:
        """Plays a step: the observations' buffer, the results, the rewards, terminated and truncated."""
        batch = self._batch.in_play()
        shots = batch.actions.decode(actions, batch.arcs, (self.num_envs,))
        self._display.remember(batch)
        cut_short = None if self._max_steps is None else self._truncated()
        buffer, results = batch.shoot(shots, self.autoreset_mode == AutoresetMode.NEXT_STEP, cut_short)
        result = as_arrays(results)
        return buffer, results, batch.rewards(result), result.terminated.copy(), self._truncated()

    def _restart(self, buffer: Array, results: Array, ended: Array) -> list[Any]:
        """Starts new games in the step that ended the old ones. Returns their last observations."""
        batch = self._batch
        self._display.show_last_shot(batch, ended)
        observation, boards = batch.observation, np.flatnonzero(ended)
        if observation.own:
            last_seen = observation.one_by_one(observe(batch, observation), boards)
        elif observation.look:
            last_seen = list(iterate(observation.space, observation.look(batch.some(boards))))
        else:
            last_seen = list(iterate(observation.space, observation.layout.arrays(buffer, ended)))
        batch.restart(ended, (buffer, results))
        return last_seen

    def _shown(self, buffer: Array, boards: Array | None = None) -> Any:
        if self._display.mode is not None:
            self._display.update(self._batch, boards)
        return shown(self._batch, self._batch.observation, buffer)


def _holds_games(given: Any) -> bool:
    return isinstance(given, Game) or hasattr(given, "unwrapped")


def _part(batch: Batch, given: Any) -> Batch | Game:
    """What an entry in the list for `fork` stands for."""
    if not _holds_games(given):
        return batch.some(given)
    if not isinstance(source := getattr(given, "unwrapped", given), Game | Adapter):
        raise UserError(f"fork takes indices, Games, and pegenv's environments or views, not {quote(given)}")
    return source if isinstance(source, Game) else source._batch.in_play()


def _autoreset_mode(given: Any) -> AutoresetMode:
    """Gymnasium's enum, from itself or a name such as `"NextStep"` or `"next_step"`."""
    for mode in AutoresetMode:
        if given is mode or (
            isinstance(given, str) and given.lower().replace("_", "").replace("-", "") == mode.value.lower()
        ):
            return mode
    raise UserError(f"autoreset_mode must be next_step, same_step or disabled, not {quote(given)}")
