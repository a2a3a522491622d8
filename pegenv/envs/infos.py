"""The `info` of a board, in the forms that each library expects."""

from typing import Any

import numpy as np

from pegenv.kernel.rules.records import Array

# Each key of `info`, with its field in a RESULT record.
_FIELDS = {
    "score": "score", "coins": "coins", "balls_left": "balls_left", "streak": "streak",
    "ticks": "ticks", "pegs_cleared": "pegs_cleared", "caught": "caught", "is_success": "won",
    "orange_cleared": "orange_cleared", "orange_left": "orange_left", "pickups_left": "pickups_left",
}  # fmt: skip


def info_of(labels: dict[str, Any], result: tuple[Any, ...]) -> dict[str, Any]:
    """One board's, from its level's labels and a RESULT record as a tuple."""
    _, ticks, pegs_cleared, caught, balls_left, streak, coins, orange, _, score, _, won, left, pickups = (
        result
    )
    return {
        **labels, "score": score, "coins": coins, "balls_left": balls_left, "streak": streak,
        "ticks": ticks, "pegs_cleared": pegs_cleared, "caught": caught, "is_success": won,
        "orange_cleared": orange, "orange_left": left, "pickups_left": pickups,
    }  # fmt: skip


def vector_info(labels: dict[str, Array], results: Array, shown: Array) -> dict[str, Any]:
    """Gymnasium's: an array for each key, zero where the mask `_key` says that a board has none."""
    info, hidden = {}, (~shown).nonzero()[0]
    for key, values in labels.items():
        info[key], info["_" + key] = values * shown, shown.copy()
    for key, field in _FIELDS.items():
        info[key], info["_" + key] = results[field].astype(bool if field == "won" else np.int64), shown.copy()
        if len(hidden):
            info[key][hidden] = 0
    info["is_success"] &= info["ticks"] > 0  # A board that stays finished does not win again.
    return info


def sb3_infos(labels: dict[str, Array], results: Array) -> list[dict[str, Any]]:
    """A dict for each board, after a step. Spelt out, since this is most of what SB3's interface costs."""
    columns = [results[field].tolist() for field in _FIELDS.values()]
    infos = [
        {
            "level": level, "score": score, "coins": coins, "balls_left": balls_left, "streak": streak,
            "ticks": ticks, "pegs_cleared": pegs_cleared, "caught": caught, "is_success": won,
            "orange_cleared": orange, "orange_left": left, "pickups_left": pickups,
            "TimeLimit.truncated": False,
        }
        for level, score, coins, balls_left, streak, ticks, pegs_cleared, caught, won, orange, left, pickups
        in zip(labels["level"].tolist(), *columns, strict=True)
    ]  # fmt: skip
    for key in list(labels)[1:]:
        for info, value in zip(infos, labels[key].tolist(), strict=True):
            info[key] = value
    return infos


def object_array(items: list[Any], where: Array) -> Array:
    """`items` at the places where a mask is set, and None elsewhere."""
    array = np.full(len(where), None, object)
    array[where] = np.fromiter(items, object, len(items))
    return array
