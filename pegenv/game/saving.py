"""A game's progress as named arrays, which do not depend on how the kernel lays out memory."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from pegenv.kernel.rules.constants import PHYSICS
from pegenv.kernel.state.storage import Rows
from pegenv.support.errors import UserError

FORMAT = 3

_BOARD_FIELDS = ("clock", "orange_left", "pickups_left", "clean", "over")
_PLAYER_FIELDS = ("score", "coins", "balls_left", "free_balls", "streak", "won")
_BODY_FIELDS = ("hp", "damaged_at", "marked_by")


def export_progress(rows: Rows) -> dict[str, Any]:
    """All that play has changed, an array element for each row."""
    head, states = rows.heads, rows.body_states()
    players = head["progress"]["players"][:, : head["rules"]["players"].max()]
    return {
        "format": FORMAT,
        "physics": head["rules"]["physics"].astype(np.int64),
        **{field: head["progress"][field].astype(np.int64) for field in _BOARD_FIELDS},
        **{field: players[field].copy() for field in (*_PLAYER_FIELDS, "earned")},
        **{field: states[field].copy() for field in _BODY_FIELDS},
        "gone": (~rows.bodies_present()).astype(np.int8),
    }


def refuse_other_format(state: Any) -> None:
    found = state.get("format") if isinstance(state, Mapping) else None
    if isinstance(found, np.ndarray) and found.ndim == 0:  # As numpy.load gives a number back.
        found = found.item()
    if not isinstance(found, Integral) or int(found) < 1:
        raise UserError("this is not a saved state; pass what get_state returned")
    if int(found) > FORMAT:
        raise UserError(f"this state has format {found}; upgrade pegenv, which reads up to {FORMAT}")


def import_progress(rows: Rows, state: Mapping[str, Any]) -> None:
    """Puts exported progress on rows that hold new games of the same boards."""
    progress, physics = rows.heads["progress"], state["physics"] if state["format"] > 2 else 1
    if not np.isin(physics, range(1, PHYSICS + 1)).all():
        raise UserError(f"its physics is none of the versions 1 to {PHYSICS}")
    rows.heads["rules"]["physics"] = physics
    for field in _BOARD_FIELDS:
        progress[field] = state[field]
    players, fields = progress["players"], _PLAYER_FIELDS + ("earned",) * int(state["format"] > 2)
    for field in fields:
        players[field][:, : np.shape(state[field])[1]] = state[field]
    out_of_balls = ~(players["balls_left"] > 0).any(axis=1)
    counters = [progress[field] for field in _BOARD_FIELDS] + [players[field] for field in fields]
    if any((counter < 0).any() for counter in counters) or (out_of_balls > progress["over"]).any():
        raise UserError("its counters are impossible")
    states = rows.body_states()
    for field in _BODY_FIELDS:
        states[field] = state[field]
    rows.set_bodies(states, np.broadcast_to(np.equal(state["gone"], 0), states.shape))
