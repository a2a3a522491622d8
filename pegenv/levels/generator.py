"""What a family of levels has to provide."""

from collections.abc import Callable
from typing import NamedTuple

from pegenv.boards.settings import Settings
from pegenv.kernel.compiler import inlined
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Games, Rows, row_sizes

SPLIT_SIZE = 2**30
_WHOLE_SPLITS = ("train", "test", "validation")
SPLITS = (*_WHOLE_SPLITS, "unseen")  # The last is a part of the test split.
ALL_NUMBERS = range(len(_WHOLE_SPLITS) * SPLIT_SIZE)


@inlined
def level_at(place: int, period: int, skipped: int) -> int:
    """Counts through the levels, leaving out the first `skipped` of every `period`."""
    return place // (period - skipped) * period + skipped + place % (period - skipped)


class Pool(NamedTuple):
    """The levels that `level_at` gives for some places."""

    places: range
    period: int = 1
    skipped: int = 0

    def level(self, index: int) -> int:
        return level_at(self.places[index], self.period, self.skipped)

    def holds(self, levels: Array) -> Array:
        return (self.level(0) <= levels) & (levels <= self.level(-1)) & (levels % self.period >= self.skipped)


def whole_split(name: str) -> range:
    return ALL_NUMBERS[_WHOLE_SPLITS.index(name) * SPLIT_SIZE :][:SPLIT_SIZE]


NO_LIBRARY = Rows.blank(0, row_sizes(0, 0))


class Generator(NamedTuple):
    """A way from a number to a level, which must be the same on every machine."""

    build: Callable[[Slot, int, int, Games], None]
    """Compiled: `build(slot, number, stretch, library)` drafts and finishes it, on the normal preset."""
    labels: Callable[[int], dict[str, str]]
    """A level's `name`, and its `biome` if it has one."""
    row_sizes: tuple[int, int]
    """Of its largest level."""
    most_bodies: int
    numbers: range = ALL_NUMBERS
    designs: tuple[int, int] = (0, 1)
    """How many every split has, and how many the test split has. A level's number takes each in turn."""
    library: Callable[[int | None], Rows] = lambda number: NO_LIBRARY
    """The boards that `build` starts from: all, or with only what one level needs filled in."""
    settings: Callable[[], Settings] = Settings
    """The cannon and the ball that all its levels have."""
    longest_cycle: int = 0
    """In ticks, of anything that moves, if that is longer than the bucket's."""

    def split(self, name: str) -> Pool:
        """The levels of one split. A family that is too small to be split has all of them in each."""
        if self.numbers != ALL_NUMBERS:
            return Pool(self.numbers)
        if name != "unseen":
            return Pool(whole_split(name))
        test, (shared, period) = whole_split("test"), self.designs
        start, stop = (
            end // period * (period - shared) + max(0, end % period - shared)
            for end in (test.start, test.stop)
        )
        return Pool(range(start, stop), period, shared)
