"""A user's own observation, and batches of observations in any space."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.plug_ins import PlugIn, PlugInError
from pegenv.support.errors import quote


def mapped(space: spaces.Space[Any], function: Callable[..., Any], *batches: Any) -> Any:
    """`function` of each innermost part of some batches: arrays, or tuples for a space such as `Text`."""
    if isinstance(space, spaces.Dict):
        return {key: mapped(part, function, *(each[key] for each in batches)) for key, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(mapped(part, function, *(each[at] for each in batches)) for at, part in enumerate(space))
    return function(*batches)


def in_groups(part: Any, groups: int, size: int) -> Any:
    """A part of a batch, with its first axis split in two."""
    if isinstance(part, np.ndarray):
        return part.reshape(groups, size, *part.shape[1:])
    return tuple(part[group * size : (group + 1) * size] for group in range(groups))


def interleaved(*parts: Any) -> Any:
    """Each player's part of a batch as one, in which a board's players follow each other."""
    if isinstance(parts[0], np.ndarray):
        return np.stack(parts, axis=1).reshape(-1, *parts[0].shape[1:])
    return tuple(item for items in zip(*parts, strict=True) for item in items)


class OwnObservation(PlugIn):
    def __init__(self, given: Any) -> None:
        super().__init__("obs_mode", given)
        self.space: Any = getattr(self.code, "space", None)
        if not isinstance(self.space, spaces.Space):
            raise PlugInError(f"{self.title} needs an attribute `space`: the Gymnasium space of one board")

    def __call__(self, envs: Any) -> Any:
        return self._checked(self.space, super().__call__(envs), envs.num_envs)

    def _checked(self, space: spaces.Space[Any], given: Any, count: int) -> Any:
        if isinstance(space, spaces.Dict):
            if not isinstance(given, Mapping) or given.keys() != space.keys():
                raise PlugInError(f"{self.title} must give a dict with the keys {', '.join(map(str, space))}")
            return {key: self._checked(part, given[key], count) for key, part in space.items()}
        if space.shape is not None:
            return self.numbers(given, (count, *space.shape), space.dtype)
        length = len(space) if isinstance(space, spaces.Tuple) else count
        if not isinstance(given, Sequence | np.ndarray) or isinstance(given, str) or len(given) != length:
            raise PlugInError(
                f"{self.title} must give a list of {length} for its {space}, not {quote(given)}"
            )
        if isinstance(space, spaces.Tuple):
            return tuple(self._checked(*pair, count) for pair in zip(space, given, strict=True))
        return tuple(given)
