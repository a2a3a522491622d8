"""The table of observations. Another one, or another version of one, is a new file and a line here."""

import copy
from collections.abc import Callable
from typing import Any

from gymnasium import spaces

from pegenv.envs.observations import features, image, pegs
from pegenv.envs.observations.buffer import BufferLayout
from pegenv.kernel.compiler import by_number


class Observation:
    """What a player is shown: a `Box` or a `Dict` of them, and a function compiled into the batch step.

    `write(world, player, buffer, index)` fills every element of `BufferLayout(space).part()(buffer, index)`.
    """

    def __init__(self, space: spaces.Space[Any], write: Callable[..., None]) -> None:
        self._space, self.write, self.layout = space, write, BufferLayout(space)

    def new_space(self) -> spaces.Space[Any]:
        return copy.deepcopy(self._space)  # A space has a random generator, which is not to be shared.


OBSERVATIONS = {
    "features": Observation(features.SPACE, features.write),
    "pegs": Observation(pegs.SPACE, pegs.write),
    "image": Observation(image.SPACE, image.write),
}
NUMBERS = {observation: number for number, observation in enumerate(OBSERVATIONS.values())}
observe = by_number({number: each.write for each, number in NUMBERS.items()})


def one_by_one(observations: Any) -> list[Any]:
    """A batch of observations as a list."""
    if isinstance(observations, dict):
        return [
            dict(zip(observations, parts, strict=True)) for parts in zip(*observations.values(), strict=True)
        ]
    return list(observations)
