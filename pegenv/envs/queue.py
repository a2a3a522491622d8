"""What `queue_levels` has set boards to play next."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pegenv.boards import Board
from pegenv.envs.step import AS_PLACED, RESET
from pegenv.envs.task.levels import Levels
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Rows
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import as_array, plain


class Queue:
    """One place for each board of a batch."""

    def __init__(self, size: int) -> None:
        self.orders = np.full(size, RESET, np.int64)  # A level, or AS_PLACED for one of `boards`.
        self.boards = np.empty(size, object)
        self.rows = np.empty(size, object)  # The same, packed.
        self.in_use = False

    def put(self, source: Levels, levels: Any, indices: Any, most_bytes: int) -> None:
        """`queue_levels`. Everything is checked before anything changes."""
        where = _chosen(indices, len(self.orders))
        levels = as_array(levels) if hasattr(type(levels), "ndim") else levels
        many = levels.ndim > 0 if isinstance(levels, np.ndarray) else isinstance(levels, Sequence)
        if not many or isinstance(levels, str | bytes):
            levels = [levels] * len(where)
        if len(levels) != len(where):
            raise UserError(
                f"levels must be one, or one for each of the {len(where)} boards, not {len(levels)}"
            )
        if _all_among(levels, source.numbers):  # The usual case, which is done in one go.
            self.orders[where], self.boards[where], self.rows[where] = levels, None, None
        else:
            levels = list(levels)  # An array makes new objects each time, whose ids may repeat.
            distinct = {id(level): level for level in levels}
            entries = {key: _entry(source, level, most_bytes) for key, level in distinct.items()}
            for at, level in zip(where.tolist(), levels, strict=True):
                self.orders[at], self.boards[at], self.rows[at] = entries[id(level)]
        self.in_use = bool(np.count_nonzero(self.orders != RESET))

    def remove(self, boards: Array) -> None:
        self.orders[boards], self.boards[boards], self.rows[boards] = RESET, None, None
        self.in_use = bool(np.count_nonzero(self.orders != RESET))


def _all_among(levels: Any, numbers: range) -> bool:
    if isinstance(levels, np.ndarray) and levels.dtype.kind in "iu" and levels.ndim == 1 and len(levels):
        return int(levels.min()) in numbers and int(levels.max()) in numbers
    return all(type(level) is int and level in numbers for level in levels)


def _entry(source: Levels, level: Any, most_bytes: int) -> tuple[int, Board | None, Rows | None]:
    """An order, and any board, also packed."""
    if isinstance(level, Board):
        return AS_PLACED, level, source.packed(level, most_bytes)
    if not isinstance(plain(level), int | float | None):
        raise UserError(f"a level to queue is a number, a Board or None, not {quote(level)}")
    return source.order(level), None, None


def as_levels(orders: Array, boards: Array) -> list[Any]:
    """As `Queue.put` takes them."""
    pairs = zip(orders.tolist(), boards, strict=True)
    return [board if order in (RESET, AS_PLACED) else order for order, board in pairs]


def _chosen(indices: Any, size: int) -> Array:
    if indices is None:
        return np.arange(size)
    given = as_array(indices)
    if given.dtype.kind == "b" and given.shape == (size,):
        return given.nonzero()[0]
    if given.size == 0:
        return np.arange(0)
    listed = given.ravel().tolist()  # Python finds the least of a few far sooner than numpy.
    if given.dtype.kind not in "iu" or given.ndim > 1 or min(listed) < 0 or max(listed) >= size:
        raise UserError(f"indices must be whole numbers from 0 to {size - 1}, or a mask of {size} booleans")
    return given.ravel()
