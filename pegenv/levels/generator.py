"""What a family of levels has to provide."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pegenv.boards.settings import Settings
from pegenv.kernel.rules.records import Array
from pegenv.kernel.simd.workspace import Slot

SPLIT_SIZE = 2**30
SPLITS = ("train", "test", "validation")


def _no_rows(number: int | None) -> Array:
    return np.zeros((0, 0), np.uint8)


class Generator(NamedTuple):
    """A way from a number to a level, which must be the same on every machine."""

    build: Callable[[Slot, int, int, Array], None]
    """Compiled: `build(slot, number, stretch, library)` lays it out in `slot.world`, on the normal preset."""
    labels: Callable[[int], dict[str, str]]
    """A level's `name`, and its `biome` if it has one."""
    row_size: int
    """The bytes that its largest level takes."""
    numbers: range = range(len(SPLITS) * SPLIT_SIZE)
    library: Callable[[int | None], Array] = _no_rows
    """The rows of boards that `build` starts from: all, or with only what one level needs filled in."""
    settings: Callable[[], Settings] = Settings
    """The cannon and the ball that all its levels have."""
    longest_cycle: int = 0
    """In ticks, of anything that moves, if that is longer than the bucket's."""

    def split(self, name: str) -> range:
        """The numbers of one split. A family that is too small to be split has all of them in each."""
        if len(self.numbers) < len(SPLITS) * SPLIT_SIZE:
            return self.numbers
        return self.numbers[SPLITS.index(name) * SPLIT_SIZE :][:SPLIT_SIZE]
