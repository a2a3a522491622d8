"""What `queue_levels` has set boards to play next, and `Board`s in a saved state."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from pegenv.boards import Board
from pegenv.boards.board import stored_board
from pegenv.envs.step import AS_PLACED, RESET
from pegenv.envs.task.levels import Levels
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Rows
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import as_array, plain

NO_BOARD = -1
_Entry: TypeAlias = tuple[int, Board | None, Rows | None]  # An order, and any board, also packed.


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
        many = levels.ndim > 0 if isinstance(levels, np.ndarray) else _is_list(levels)
        if many and len(levels) != len(where):
            raise UserError(
                f"levels must be one, or one for each of the {len(where)} boards, not {len(levels)}"
            )
        if source.has_all(levels):
            self.orders[where], self.boards[where], self.rows[where] = levels, None, None
        elif many:
            levels = list(levels)  # An array makes new objects each time, whose ids may repeat.
            distinct = {id(level): level for level in levels}
            entries = {key: _entry(source, level, most_bytes) for key, level in distinct.items()}
            self._fill(where, [entries[id(level)] for level in levels])
        else:
            self._fill(where, [_entry(source, levels, most_bytes)] * len(where))
        self.in_use = bool(np.count_nonzero(self.orders != RESET))

    def _fill(self, where: Array, entries: list[_Entry]) -> None:
        for at, entry in zip(where.tolist(), entries, strict=True):
            self.orders[at], self.boards[at], self.rows[at] = entry

    def remove(self, boards: Array) -> None:
        self.orders[boards], self.boards[boards], self.rows[boards] = RESET, None, None
        self.in_use = bool(np.count_nonzero(self.orders != RESET))

    def levels(self) -> list[Any]:
        """As `put` takes them."""
        return _as_levels(self.orders, self.boards)


def _is_list(given: Any) -> bool:
    return isinstance(given, Sequence) and not isinstance(given, str | bytes)


def _entry(source: Levels, level: Any, most_bytes: int) -> _Entry:
    if isinstance(level, Board):
        return AS_PLACED, level, source.packed(level, most_bytes)
    if not isinstance(plain(level), int | float | None):
        raise UserError(f"a level to queue is a number, a Board or None, not {quote(level)}")
    return source.order(level), None, None


def _as_levels(orders: Array, boards: Array) -> list[Any]:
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


def export_boards(placed: Array, queue: Queue) -> dict[str, Any]:
    """The part of a saved state with the `Board`s in play and the queue. Each is written once, as JSON."""
    distinct = {id(board): board for board in (*placed, *queue.boards) if board is not None}
    numbers = {key: number for number, key in enumerate(distinct)}
    texts = [json.dumps(board.to_dict(), separators=(",", ":")) for board in distinct.values()]
    return {
        "boards": np.array(texts, np.bytes_),
        "board_in_play": np.array([numbers.get(id(board), NO_BOARD) for board in placed]),
        "queued_board": np.array([numbers.get(id(board), NO_BOARD) for board in queue.boards]),
        "queued_level": np.maximum(queue.orders, NO_BOARD),
    }


def import_boards(state: Mapping[str, Any]) -> tuple[list[Any], list[Any]]:
    """What each board plays now, and next, as `Queue.put` takes them."""
    boards = np.fromiter([*(stored_board(json.loads(text)) for text in state["boards"]), None], object)
    now = np.where(np.equal(state["board_in_play"], NO_BOARD), state["level"], AS_PLACED)
    return (
        _as_levels(now, boards[state["board_in_play"]]),
        _as_levels(np.asarray(state["queued_level"]), boards[state["queued_board"]]),
    )
