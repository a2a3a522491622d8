"""The memory that a batch's observations are written on: one array of bytes, cut up to fit their space.

Each part of a `Dict` space takes one stretch of it for the whole batch, so every array handed out is
contiguous.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from pegenv.kernel.compiler import inlined
from pegenv.kernel.rules.records import Array

Views: TypeAlias = tuple[Array, Array]
_DTYPES = (np.uint8, np.float32)


def views_of(canvas: Array) -> Views:
    """A canvas as compiled code takes it."""
    return canvas, canvas.view(np.float32)


def _boxes(space: Any) -> dict[Any, Any]:
    return dict(space.spaces) if isinstance(space, spaces.Dict) else {None: space}


def _size(box: spaces.Box) -> int:
    return math.prod(box.shape) * box.dtype.itemsize


class CanvasLayout:
    """Where each part of a `Box` or a `Dict` of them lies. The key of a lone `Box` is None."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        self.size = 0  # Bytes for one observation.
        self._parts: dict[str | None, tuple[int, int, Any, tuple[int, ...]]] = {}
        for key, box in _boxes(space).items():
            self._parts[key] = self.size, _size(box), box.dtype.type, box.shape
            self.size += _size(box)

    def arrays(self, canvas: Array, which: Any = slice(None)) -> Any:
        """A canvas in the shape of the space: all observations, some (copied), or the one at an index."""
        count = len(canvas) // self.size
        if None in self._parts:
            _, _, dtype, shape = self._parts[None]
            return np.ndarray((count, *shape), dtype, canvas)[which]
        return {
            key: np.ndarray((count, *shape), dtype, canvas, count * start)[which]
            for key, (start, _, dtype, shape) in self._parts.items()
        }

    def part(self, key: str | None = None) -> Callable[[Views, int], Array]:
        """For compiled code: a function of a canvas and an index, giving that observation's part, flat."""
        start, size, dtype, _ = self._parts[key]
        view, width = _DTYPES.index(dtype), np.dtype(dtype).itemsize
        whole, start, size = self.size // width, start // width, size // width

        @inlined
        def find(canvas: Views, index: int) -> Array:
            at = len(canvas[view]) // whole * start + index * size
            return canvas[view][at : at + size]

        return find
