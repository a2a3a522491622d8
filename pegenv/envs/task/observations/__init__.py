"""The table of observations. Another one, or another version of one, is a new file and a line here."""

import copy
import functools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.actions.previewed import SHOTS
from pegenv.envs.task.observations import features, image, pegs, preview
from pegenv.envs.task.observations.buffer import BufferLayout, views_of
from pegenv.envs.task.observations.own import OwnObservation, mapped
from pegenv.kernel.compiler import NO_HANDLE, FunctionTable
from pegenv.kernel.simd.workspace import own_workspace


class Observation:
    """What a player is shown: a space, and one of three ways to fill it.

    Args:
        space: Of one player's observation.
        write: Compiled into the batch step, for a `Box` or a `Dict` of them. `write(world, player, buffer,
            index)` fills every element of `BufferLayout(space).part()(buffer, index)`.
        sizes: Passed to `write` as `buffer[2]`, if it serves spaces of more than one size.
        look: Called after the step. `look(batch)` gives fresh arrays, with a row for each board and player.
        own: A user's, which is called after the step for each player.
    """

    def __init__(
        self,
        space: spaces.Space[Any],
        write: Callable[..., None] | None = None,
        sizes: tuple[int, int] = (0, 0),
        *,
        look: Callable[[Any], Any] | None = None,
        own: OwnObservation | None = None,
    ) -> None:
        self.space, self.write, self.sizes, self.look, self.own = space, write, sizes, look, own
        self.layout = BufferLayout(space if write else spaces.Dict())
        self.size = _bytes_in(space)

    @functools.cached_property
    def writer(self) -> int:
        """The handle through which the batch step writes it."""
        return WRITERS.handle(_WRITES.index(self.write)) if self.write else NO_HANDLE

    def new_space(self) -> spaces.Space[Any]:
        return copy.deepcopy(self.space)  # A space has a random generator, which is not to be shared.

    def one_by_one(self, observations: Any, which: Iterable[int]) -> list[Any]:
        """Some of a batch of observations, as a list."""
        return [mapped(self.space, lambda part, at=at: part[at], observations) for at in which]


def _bytes_in(space: spaces.Space[Any]) -> int:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return sum(map(_bytes_in, space.values() if isinstance(space, spaces.Dict) else space))
    return 0 if space.shape is None else math.prod(space.shape) * np.dtype(space.dtype).itemsize


OBSERVATIONS = {
    "features": Observation(features.SPACE, features.write),
    "pegs": Observation(pegs.SPACE, pegs.write, (pegs.ROWS, 0)),
    "image": Observation(image.SPACE, image.write, image.SIZE),
    "preview": Observation(preview.space_of(SHOTS), look=preview.look),
}
_WRITES = [each.write for each in OBSERVATIONS.values() if each.write]
WRITERS = FunctionTable(
    dict(enumerate(_WRITES)),
    lambda: (own_workspace()[0].slots[0].world, 0, views_of(np.zeros(0, np.uint8), (0, 0)), 0),
)


def observation_for(mode: Any, options: Any) -> Observation:
    """In the sizes that an environment's options give."""
    if not isinstance(mode, str) or mode not in OBSERVATIONS:
        own = OwnObservation(mode)
        return Observation(own.space, own=own)
    return _built_in(mode, options.image_size, options.peg_rows, options.preview_shots)


@functools.lru_cache(16)
def _built_in(mode: str, image_size: tuple[int, int], peg_rows: int, preview_shots: int) -> Observation:
    if mode == "image" and image_size != image.SIZE:
        return Observation(image.space_of(image_size), image.write, image_size)
    if mode == "pegs" and peg_rows != pegs.ROWS:
        return Observation(pegs.space_of(peg_rows), pegs.write, (peg_rows, 0))
    if mode == "preview" and preview_shots != SHOTS:
        return Observation(preview.space_of(preview_shots), look=preview.look)
    return OBSERVATIONS[mode]
