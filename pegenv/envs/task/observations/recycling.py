"""Fresh arrays for each step's observations, since learners keep what they are given."""

import weakref
from functools import cached_property

import numpy as np

from pegenv.kernel.state.records import Array

_WORTH_KEEPING = 2**20  # Bytes. The allocator recycles what is smaller well enough.
_KEPT = 2  # A caller usually holds one step's observations while it takes the next.


class Recycler:
    """Makes arrays of bytes that nobody else holds, on memory that was let go if it can.

    New memory costs a page fault and a page of zeros for every two boards.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._lent: list[tuple[Array, weakref.ref[Array]]] = []

    @cached_property
    def same(self) -> Array:
        """One array for every step, for a caller who keeps none."""
        return np.empty(self._size, np.uint8)

    def fresh(self) -> Array:
        if self._size < _WORTH_KEEPING:
            return np.empty(self._size, np.uint8)
        free = [memory for memory, array in self._lent if array() is None]
        memory = free[0] if free else np.empty(self._size, np.uint8)
        # Numpy makes a view refer to the array that owns the memory. Behind a memoryview, that is this one.
        array = np.frombuffer(memory.data, np.uint8)
        others = [lent for lent in self._lent if lent[0] is not memory]
        self._lent = [(memory, weakref.ref(array)), *others][:_KEPT]
        return array
