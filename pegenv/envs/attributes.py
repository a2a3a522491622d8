"""`call`, `get_attr` and `set_attr`: a batch's boards, reached as if each were an environment."""

import difflib
from collections.abc import Sequence
from typing import Any

from pegenv.envs.adapter import UNKNOWN_SEED
from pegenv.envs.options import Options
from pegenv.envs.planning import Planning
from pegenv.support.errors import CannotSet
from pegenv.support.tables import plain

# A new value for these would not change the boards.
_FIXED = (
    "num_envs", "autoreset_mode", "action_space", "observation_space", "single_action_space",
    "single_observation_space", "level", "seed",
)  # fmt: skip


class Attributes(Planning):
    num_envs: int

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each board's attribute, or its result of a method. A method is called once, for the whole batch."""
        if name == "render":
            return tuple(self._display.frames(self._batch.in_play()))
        values = self._attribute_of(range(self.num_envs), name)
        return (values[0](*args, **kwargs),) * self.num_envs if callable(values[0]) else tuple(values)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Each board's value of the attribute `name`. Raises `AttributeError` if there is none."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Sets an attribute to one value, or to a list or tuple of one a board."""
        if not isinstance(values, list | tuple):
            self._set_attribute_of(range(self.num_envs), name, values)
        elif len(values) != self.num_envs:
            raise CannotSet(f"{name} needs one value, or one for each of the {self.num_envs} boards")
        elif name == "np_random":
            for board, generator in enumerate(values):
                self._seed_from(generator, [board])
        elif any(plain(value) != plain(values[0]) for value in values):
            raise CannotSet(f"the boards are one batch, so {name} must be the same for all")
        else:
            self._set_attribute_of(range(self.num_envs), name, values[0])

    def _attribute_of(self, boards: Sequence[int], name: str) -> list[Any]:
        """What single environments in these boards' places would have."""
        if name == "game":
            return [self.game(board) for board in boards]
        if name == "np_random_seed" and self._np_random_seed != UNKNOWN_SEED:
            return list(self._batch.seeds()[boards].tolist())
        own_name = f"single_{name}" if name in ("action_space", "observation_space") else name
        return [getattr(self, own_name)] * len(boards)

    def _set_attribute_of(self, boards: Sequence[int], name: str, value: Any) -> None:
        """A name that means nothing to the environment is kept for `get_attr`."""
        if name == "np_random":
            self._seed_from(value, boards)
            return
        if name in _FIXED or callable(getattr(type(self), name, None)):
            raise CannotSet(f"{name} cannot be set")
        self._refuse_some(boards)
        meant = difflib.get_close_matches(name, Options.model_fields, 1, 0.8)
        if meant and not hasattr(self, name):
            raise CannotSet(f"{name} means nothing to the environment; did you mean '{meant[0]}'?")
        setattr(self, name, value)

    def _refuse_some(self, boards: Sequence[int]) -> None:
        if len(set(boards)) < self.num_envs:
            raise CannotSet("the boards are one batch, so this applies to all or none; leave out indices")
