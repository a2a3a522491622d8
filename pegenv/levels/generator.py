"""What a family of levels has to provide."""

from collections.abc import Callable
from typing import NamedTuple

from pegenv.kernel.simd.workspace import Slot

SPLIT_SIZE = 2**30
SPLITS = ("train", "test", "validation")


class Generator(NamedTuple):
    """A way from a number to a level, which must be the same on every machine."""

    build: Callable[[Slot, int, int], None]
    """Compiled: `build(slot, number, stretch)` lays the level out in `slot.world`, for the normal preset."""
    labels: Callable[[int], dict[str, str]]
    """A level's `name`, and its `biome` if it has one."""
    row_size: int
    """The bytes that its largest level takes."""
    numbers: range = range(len(SPLITS) * SPLIT_SIZE)

    def split(self, name: str) -> range:
        """The numbers of one split. A family that is too small to be split has all of them in each."""
        if len(self.numbers) < len(SPLITS) * SPLIT_SIZE:
            return self.numbers
        return self.numbers[SPLITS.index(name) * SPLIT_SIZE :][:SPLIT_SIZE]
