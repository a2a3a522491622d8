"""A batch's saved state: named arrays, from which another batch on the same levels goes on exactly."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from pegenv.boards.board import stored_board
from pegenv.envs.queue import Queue, as_levels
from pegenv.envs.step import AS_PLACED
from pegenv.game.saving import export_progress, import_progress, refuse_other_format
from pegenv.game.shots import with_knobs
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError

NO_BOARD = -1
_COUNTER_FIELDS = ("seed", "games", "turns", "level")


def state_of(batch: Any) -> dict[str, Any]:
    batch.levels.refuse_if_borrowed()
    state = export_progress(batch.rows) | {field: batch.counters[field].copy() for field in _COUNTER_FIELDS}
    state["seed"], placed = batch.seeds().view(np.int64), batch.placed_in_play(slice(None))
    if batch.queue.in_use or any(placed):
        state |= _export_boards(placed, batch.queue)
    if batch.levels.deals or "boards" in state:
        state["deal"] = batch.counters["deal"].copy()
    levels = {"levels_from": batch.levels.identity, "level_pool": batch.levels.pool_name}
    return state | levels | {"last_shots": batch.last_shots.copy()}


def restore(batch: Any, state: Mapping[str, Any]) -> None:
    """Onto a new batch, which a damaged state leaves half done."""
    refuse_other_format(state)
    if state.get("levels_from") != batch.levels.identity:
        raise UserError(
            f"this state is of {state.get('levels_from')}, and the environment has {batch.levels.identity}"
        )
    try:
        if len(state["level"]) != batch.size:
            raise UserError(f"it has {len(state['level'])} boards, and the environment {batch.size}")
        if batch.levels.deals or "boards" in state:
            batch.counters["deal"], batch.setup["restoring"] = state["deal"], True
        playing, queued = _import_boards(state) if "boards" in state else (state["level"], None)
        batch.queue_levels(playing, None)
        batch.reset(0)
        batch.setup["restoring"] = False
        if queued is not None:
            batch.queue_levels(queued, None)
        import_progress(batch.rows, state)
        for field in _COUNTER_FIELDS:
            batch.counters[field] = state[field]
        last_shots = np.asarray(state.get("last_shots", batch.last_shots))  # Release 0.1 stored none.
        batch.last_shots[:] = with_knobs(last_shots, batch.actions.knobs)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise UserError(f"this state does not fit: {error}") from None


def _export_boards(placed: Array, queue: Queue) -> dict[str, Any]:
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


def _import_boards(state: Mapping[str, Any]) -> tuple[list[Any], list[Any]]:
    """What each board plays now, and next, as `Queue.put` takes them."""
    boards = np.fromiter([*(stored_board(json.loads(text)) for text in state["boards"]), None], object)
    now = np.where(np.equal(state["board_in_play"], NO_BOARD), state["level"], AS_PLACED)
    return (
        as_levels(now, boards[state["board_in_play"]]),
        as_levels(np.asarray(state["queued_level"]), boards[state["queued_board"]]),
    )
