"""What all the environments have in common: their keywords as attributes, and their randomness."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import numpy as np

from pegenv.envs.batch import Batch
from pegenv.envs.display import Display
from pegenv.envs.options import read_options, read_step_limit
from pegenv.kernel.state.records import Array
from pegenv.support.errors import CannotSet

T = TypeVar("T")
UNKNOWN_SEED = -1  # What Gymnasium reports for a generator that was assigned.


class Keyword(Generic[T]):
    """A keyword as an attribute. Assigning to it takes effect from the next step, or is refused."""

    def __init__(self, settable: bool = False) -> None:
        self._settable = settable

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, env: Any, owner: type | None = None) -> T:
        return self if env is None else getattr(env._batch.options, self._name)  # type: ignore[return-value]

    def __set__(self, env: Any, value: T) -> None:
        if not self._settable:
            raise CannotSet(f"{self._name} is fixed when the environment is made; make another with it")
        checked = getattr(read_options({self._name: value}), self._name)
        env._change(self._name, checked)


class Adapter:
    """The base of an environment over a `Batch`. It comes before the other library's base class."""

    family = Keyword[str]()
    board = Keyword[Any]()
    split = Keyword[str]()
    num_levels = Keyword[int]()
    start_level = Keyword[int]()
    preset = Keyword[str]()
    vary = Keyword[Mapping[str, tuple[float, float]] | None]()
    action_mode = Keyword[str]()
    action_bins = Keyword[tuple[int, ...] | None]()
    timing = Keyword[bool]()
    obs_mode = Keyword[Any]()
    image_size = Keyword[tuple[int, int]]()
    peg_rows = Keyword[int]()
    preview_shots = Keyword[int]()
    reward_mode = Keyword[Any](settable=True)
    reward_scale = Keyword[float](settable=True)
    shot_noise = Keyword[float](settable=True)
    render_mode: Any = Keyword[str | None](settable=True)
    ascii_settings = Keyword[Any](settable=True)

    _batch: Batch
    _display: Display
    _np_random: np.random.Generator | None = None
    _np_random_seed: int | None = None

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

    def _change(self, keyword: str, value: Any) -> None:
        self._batch.adopt(self._batch.options.model_copy(update={keyword: value}))
        self._batch.note["shot_noise"] = self.shot_noise
        if keyword in ("render_mode", "ascii_settings"):
            self._display.close()
            self._display = Display(self._batch.options)


class SavingAdapter(Adapter):
    """An environment whose batch is all of its state."""

    def get_state(self) -> dict[str, Any]:
        """Named arrays from which `set_state` continues exactly, random streams included."""
        return self._batch.in_play().get_state()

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
