"""The memory that a batch's observations are written on: one array of bytes, cut up to fit their space.

Each part of a `Dict` space takes one stretch of it for the whole batch, so every array handed out is
contiguous.
"""

import math
from collections.abc import Callable
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from pegenv.kernel.compiler import inlined
from pegenv.kernel.state.records import Array

# A buffer as compiled code takes it: seen as each of _DTYPES, and with the `sizes` of its `Observation`.
Views: TypeAlias = tuple[Array, Array, Any]
_DTYPES = (np.uint8, np.float32)


def views_of(buffer: Array, sizes: tuple[int, int]) -> Views:
    return buffer, buffer.view(np.float32), sizes


@inlined
def part_of(values: Array, whole: int, start: int, size: int, index: int) -> Array:
    """An observation's part, flat, that has `size` of its `whole` elements, after `start` others."""
    at = len(values) // whole * start + index * size
    return values[at : at + size]


class BufferLayout:
    """Where each part of a `Box` or a `Dict` of them lies. The key of a lone `Box` is None."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        self.size = 0  # Bytes for one observation.
        self._parts: dict[str | None, tuple[int, int, Any, tuple[int, ...]]] = {}
        boxes: Any = space.spaces if isinstance(space, spaces.Dict) else {None: space}
        for key, box in boxes.items():
            size = math.prod(box.shape) * box.dtype.itemsize
            self._parts[key] = self.size, size, box.dtype, box.shape
            self.size += size

    def largest_part(self, buffer: Array) -> Array:
        """Its bytes, of which each observation has an equal share."""
        if len(self._parts) < 2:
            return buffer
        count, (start, size, _, _) = len(buffer) // self.size, max(self._parts.values(), key=itemgetter(1))
        return buffer[count * start : count * (start + size)]

    def arrays(self, buffer: Array, which: Any = slice(None)) -> Any:
        """A buffer in the shape of the space: all observations, some (copied), or the one at an index."""
        count = len(buffer) // self.size
        if None in self._parts:
            _, _, dtype, shape = self._parts[None]
            return np.ndarray((count, *shape), dtype, buffer)[which]
        return {
            key: np.ndarray((count, *shape), dtype, buffer, count * start)[which]
            for key, (start, _, dtype, shape) in self._parts.items()
        }

    def only(self, buffer: Array) -> Any:
        """A buffer of one observation, as that observation."""
        if lone := self._parts.get(None):
            return np.ndarray(lone[3], lone[2], buffer)
        return self.arrays(buffer, 0)

    def part(self, key: str | None = None) -> Callable[[Views, int], Array]:
        """For compiled code: a function of a buffer and an index, giving that observation's part, flat."""
        start, size, dtype, _ = self._parts[key]
        view, width = _DTYPES.index(dtype), dtype.itemsize
        whole, start, size = self.size // width, start // width, size // width

        @inlined
        def find(buffer: Views, index: int) -> Array:
            return part_of(buffer[view], whole, start, size, index)

        return find
