"""What all the environments have in common: their keywords as attributes, and their randomness."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv

from pegenv.envs.batch import Batch, Outcome
from pegenv.envs.display import METADATA, Display
from pegenv.envs.options import Options, read_options, read_reset_options, read_step_limit
from pegenv.envs.states import state_of
from pegenv.kernel.state.records import Array
from pegenv.support.errors import CannotSet, UserError
from pegenv.support.tables import as_array, plain

UNKNOWN_SEED = -1  # What Gymnasium reports for a generator that was assigned.
_SETTABLE = ("reward_mode", "reward_scale", "shot_noise", "render_mode", "ascii_settings")


class Adapter:
    """The base of an environment over a `Batch`. It comes before the other library's base class."""

    _batch: Batch
    _display: Display
    _np_random: np.random.Generator | None = None
    _np_random_seed: int | None = None

    if TYPE_CHECKING:  # For the keywords.

        def __getattr__(self, name: str) -> Any: ...

    @property
    def np_random(self) -> np.random.Generator:
        """For wrappers to draw from. A generator that is assigned to it seeds the boards."""
        if self._np_random is None:
            self._np_random = np.random.default_rng(self.np_random_seed)
        return self._np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._seed_from(generator, range(self._batch.size))

    @property
    def np_random_seed(self) -> Any:
        """The `seed` that makes `reset` start the same games again: one number, or else one a board."""
        if self._np_random_seed == UNKNOWN_SEED:
            return UNKNOWN_SEED
        seeds = self._batch.seeds()
        return int(seeds[0]) if (np.diff(seeds) == 1).all() else tuple(seeds.tolist())

    def queue_levels(self, levels: Any, indices: Any = None) -> None:
        """Sets what boards play at their next reset, automatic or not, in place of anything queued before.

        Args:
            levels: One for all of those boards, or one for each: a level's number, a `Board`, or None to
                draw a level as usual.
            indices: The boards, by index or as a mask. By default all.

        Raises:
            ValueError: A level or an index is wrong. Nothing is queued.
        """
        self._batch.queue_levels(levels, indices)

    def _seed_from(self, generator: np.random.Generator, boards: Any) -> None:
        """Draws seeds once, so that a saved state need not hold the generator."""
        generator = np.random.default_rng(generator)
        self._batch.reseed(boards, generator.integers(2**63, size=len(boards)))
        self._np_random, self._np_random_seed = generator, UNKNOWN_SEED

    def _note_seed(self, seed: int | list[Any] | None) -> None:
        """Does what Gymnasium's own `reset` does, for a seed that the batch has accepted."""
        if isinstance(seed, int):
            self._np_random, self._np_random_seed = np.random.default_rng(seed), seed
        elif seed is not None and any(each is not None for each in seed):
            self._np_random = self._np_random_seed = None


def _keyword(name: str) -> property:
    """A keyword as an attribute. Assigning to it takes effect from the next step, or is refused."""

    def change(env: Adapter, value: Any) -> None:
        if name not in _SETTABLE:
            raise CannotSet(f"{name} is fixed when the environment is made; make another with it")
        batch, checked = env._batch, getattr(read_options({name: value}), name)
        batch.adopt(batch.options.model_copy(update={name: checked}))
        batch.note["shot_noise"] = batch.options.shot_noise
        if name in ("render_mode", "ascii_settings"):
            env._display.close()
            env._display = Display(batch.options)

    return property(lambda env: getattr(env._batch.options, name), change)


for _name in Options.model_fields:
    setattr(Adapter, _name, _keyword(_name))


class SavingAdapter(Adapter):
    """An environment whose batch is all of its state."""

    def get_state(self) -> dict[str, Any]:
        """Named arrays from which `set_state` continues exactly, random streams included."""
        return state_of(self._batch.in_play())

    def set_state(self, state: Mapping[str, Any]) -> None:
        """Continues from what `get_state` gave. A `ValueError`, if it does not fit, changes nothing."""
        self._batch.set_state(state)
        self._display.forget()


class TruncatingAdapter(Adapter):
    """An environment that Gymnasium's `TimeLimit` cannot wrap, and so counts steps itself."""

    _max_steps: int | None = None

    @property
    def max_episode_steps(self) -> int | None:
        return self._max_steps

    @max_episode_steps.setter
    def max_episode_steps(self, limit: int | None) -> None:
        self._max_steps = read_step_limit(limit)

    def _truncated(self) -> Array:
        if self._max_steps is None:
            return np.zeros(self._batch.size, bool)
        return self._batch.counters["turns"] >= self._max_steps


class VectorAdapter(SavingAdapter, VectorEnv[Any, Any, Array]):
    """A Gymnasium vector environment, with a row for each player of each board."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def render(self) -> Any:
        """A frame for each row; `"human"` shows the first in a window."""
        frames = self._display.frames(self._batch.in_play())
        rows = (frame for frame in frames for _ in range(self._batch.levels.players))
        return None if self.render_mode in (None, "human") else tuple(rows)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):
            self._batch.close()
            self._display.close()

    def _start(self, seed: Any, options: dict[str, Any] | None) -> tuple[Outcome, Array]:
        """Carries out a `reset`. Also returns the mask of the boards that started."""
        given, seed = read_reset_options(options, ("level", "reset_mask")), plain(seed)
        rows = as_array(given.get("reset_mask", np.ones(self.num_envs, bool)))
        if rows.shape != (self.num_envs,) or rows.dtype != bool:
            raise UserError(
                f"reset_mask must be {self.num_envs} booleans, not {rows.dtype} of shape {rows.shape}"
            )
        seats = rows.reshape(self._batch.size, -1)
        if (seats != seats[:, :1]).any():
            raise UserError("a game's players start again together, so reset_mask must have all or none")
        outcome = self._batch.reset(seed, given.get("level"), seats[:, 0] if "reset_mask" in given else None)
        self._note_seed(seed)
        return outcome, seats[:, 0]
