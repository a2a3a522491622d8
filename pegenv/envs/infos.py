"""The `info` of a board, in the forms that each library expects."""

from operator import itemgetter
from typing import Any

import numpy as np

from pegenv.kernel.compiler import entry
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.state.records import Array

# Each key of `info`, with its field in a RESULT record.
_FIELDS = {
    "score": "score", "coins": "coins", "balls_left": "balls_left", "streak": "streak",
    "ticks": "ticks", "pegs_cleared": "pegs_cleared", "caught": "caught", "is_success": "won",
    "orange_cleared": "orange_cleared", "orange_left": "orange_left", "pickups_left": "pickups_left",
}  # fmt: skip
_numbers_in = itemgetter(*(key for key in _FIELDS if key != "is_success"))
_MASKS = {key: f"_{key}" for key in _FIELDS}


def info_of(level: int, result: tuple[Any, ...]) -> dict[str, Any]:
    """One board's, from a RESULT record as a tuple."""
    _, ticks, pegs_cleared, caught, balls_left, streak, coins, orange, _, score, _, won, left, pickups = (
        result
    )
    return {
        "level": level, "score": score, "coins": coins, "balls_left": balls_left, "streak": streak,
        "ticks": ticks, "pegs_cleared": pegs_cleared, "caught": caught, "is_success": won,
        "orange_cleared": orange, "orange_left": left, "pickups_left": pickups,
    }  # fmt: skip


def vector_info(labels: dict[str, Array], results: Array, shown: Array) -> dict[str, Any]:
    """Gymnasium's: an array for each key, zero where the mask `_key` says that a board has none."""
    info, count = {}, len(shown)
    for key, values in labels.items():
        info[key], info["_" + key] = values * shown, shown.copy()
    for key, mask in _MASKS.items():
        info[key], info[mask] = np.empty(count, bool if key == "is_success" else np.int64), shown.copy()
    _fill_columns(results, info["_score"], _numbers_in(info), info["is_success"])
    return info


@entry
def _fill_columns(results: Array, shown: Array, numbers: tuple[Array, ...], is_success: Array) -> None:
    for board in range(len(results)):
        result = results[board]
        values = (
            result.score, result.coins, result.balls_left, result.streak, result.ticks, result.pegs_cleared,
            result.caught, result.orange_cleared, wide(result.orange_left), wide(result.pickups_left),
        )  # fmt: skip
        for column in range(len(values)):
            numbers[column][board] = values[column] * shown[board]
        # A board that stays finished does not win again.
        is_success[board] = shown[board] & result.won & (result.ticks > 0)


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
