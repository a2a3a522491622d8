"""The table of observations. Another one, or another version of one, is a new file and a line here."""

import copy
from collections.abc import Callable
from typing import Any

from gymnasium import spaces

from pegenv.envs import features, raster, table
from pegenv.envs.canvas import CanvasLayout
from pegenv.kernel.compiler import by_number


class Observation:
    """What a player is shown. `write(world, player, canvas, index)` is compiled into the batch step."""

    def __init__(self, space: spaces.Space[Any], write: Callable[..., None]) -> None:
        self._space, self.write, self.layout = space, write, CanvasLayout(space)

    def new_space(self) -> spaces.Space[Any]:
        return copy.deepcopy(self._space)  # A space has a random generator, which is not to be shared.


OBSERVATIONS = {
    "features": Observation(features.SPACE, features.write_features),
    "pegs": Observation(table.SPACE, table.write_table),
    "image": Observation(raster.SPACE, raster.write_image),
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
