"""Shots as users give them, and their results as users get them."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pegenv.game import effort
from pegenv.kernel.entries import find_illegal_shot, knob_range, trace_shots, try_shots
from pegenv.kernel.results import PREVIEW, RESULT
from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Rows
from pegenv.kernel.state.world import NO_BODY
from pegenv.kernel.threads import ThreadPool
from pegenv.support.errors import UserError
from pegenv.support.tables import as_array, checked_integer, refuse_too_many

KNOBS = ("rail_t", "aim", "power", "wait")
SHOT_BYTES = 8 * len(KNOBS)
MAX_PREVIEW_CONTACTS = 1000
_NO_RESULTS, _NO_PREVIEWS = np.zeros((0, 0, 0), RESULT), np.zeros((0, 0), PREVIEW)

Count = TypeVar("Count")
Flag = TypeVar("Flag")


class ShotResult(NamedTuple, Generic[Count, Flag]):
    """What a shot did: `ShotResult[int, bool]` from `shoot`, and arrays of those from `simulate`."""

    reward: Count
    ticks: Count
    pegs_cleared: Count
    caught: Count
    """How many of its balls the bucket caught."""
    balls_left: Count
    streak: Count
    coins: Count
    """The game's total."""
    orange_cleared: Count
    pickups: Count
    """How many it collected."""
    score: Count
    """The game's total."""
    terminated: Flag
    won: Flag


class Previews(NamedTuple):
    """Where aim previews lead, an array element for each shot."""

    ticks: Array
    """The preview's length."""
    body: Array
    """The first body that the ball touches, as an index into `board.bodies`, or -1."""
    pickups: Array
    """How many it collects on the way."""
    orange: Array
    """Whether that first body is an orange peg."""


def as_integers(shots: ArrayLike, shape: tuple[int | str, ...], result_bytes: int = RESULT.itemsize) -> Array:
    """`shots` as an array that the kernel can take. `shape` lacks the knobs' axis; a name is any size."""
    try:
        array = as_array(shots)
    except ValueError:
        raise UserError(
            "shots must all be (rail_t, aim, power), or all have a wait; these differ in length"
        ) from None
    sizes_differ = any(
        isinstance(want, int) and want != got for want, got in zip(shape, array.shape, strict=False)
    )
    if array.ndim != len(shape) + 1 or sizes_differ or array.shape[-1] not in (3, 4):
        wanted = ", ".join(map(str, shape))
        raise UserError(
            f"shots must have the shape ({wanted}, 3), not {array.shape}; a fourth column is the wait"
        )
    refuse_too_many(array.size // array.shape[-1], "shots with their results", SHOT_BYTES + result_bytes)
    if array.dtype.kind == "u" and array.size and array.max() > ONE:
        raise UserError(f"no knob of a shot goes above {ONE}, and one is {array.max()}")
    if array.dtype.kind not in "iu" and array.size:
        raise UserError(
            f"a shot is three integers (rail_t, aim, power), and perhaps a wait, not {array.dtype} values"
        )
    return np.require(array, np.int64, ("C", "A", "W"))


def with_knobs(shots: Array, knobs: int) -> Array:
    """A copy of the shots without their wait, or with one of 0 where they have none."""
    whole = np.zeros((*shots.shape[:-1], knobs), np.int64)
    whole[..., : shots.shape[-1]] = shots[..., :knobs]
    return whole


def refuse_illegal(rows: Rows, shots: Array) -> None:
    """`shots` is (boards, k, knobs)."""
    arcs = rows.heads["rules"]["arc"].astype(np.int64)
    if (at := find_illegal_shot(shots, arcs)) >= 0:
        board, _, knob = np.unravel_index(at, shots.shape)
        low, high = knob_range(int(knob), arcs[board])
        raise UserError(f"{KNOBS[knob]} must be from {low} to {high}, not {shots.flat[at]}")


def play(threads: ThreadPool, rows: Rows, shots: Array) -> Array:
    """RESULT records for (boards, k, players, knobs) legal shots. The rows are unchanged."""
    boards, tries, players, _ = shots.shape
    effort.count(rows, tries)
    results = np.zeros((boards, tries, players), RESULT)
    threads.run(
        try_shots, boards * tries, rows.games, np.arange(boards), shots, NO_LIMIT, results, _NO_PREVIEWS
    )
    return results


def trace(threads: ThreadPool, rows: Rows, shots: Array, contacts: int) -> tuple[Array, Array]:
    """The places of the first balls of (boards, k, knobs) legal shots, and how many each has."""
    effort.count(rows, shots.shape[1], contacts)
    ticks = np.zeros(shots.shape[:2], np.int64)
    points = np.zeros((*ticks.shape, max(rows.heads["rules"]["ball_life"].tolist()), 2), np.int32)
    threads.run(trace_shots, ticks.size, rows.games, shots, contacts, points, ticks)
    return points, ticks


def checked_contacts(contacts: int) -> int:
    return checked_integer("contacts", contacts, 1, MAX_PREVIEW_CONTACTS)


def preview_records(threads: ThreadPool, rows: Rows, shots: Array, contacts: int) -> Array:
    """PREVIEW records for (boards, k, knobs) legal shots."""
    effort.count(rows, shots.shape[1], contacts)
    previews = np.zeros(shots.shape[:2], PREVIEW)
    previews["body"][rows.heads["progress"]["over"] != 0] = NO_BODY
    fill_previews(threads, rows, np.arange(len(rows)), shots, contacts, previews)
    return previews


def fill_previews(
    threads: ThreadPool, rows: Rows, boards: Array, shots: Array, contacts: int, previews: Array
) -> None:
    """Plays those that are not `known`. The caller counts the effort."""
    threads.run(
        try_shots, previews.size, rows.games, boards, shots[:, :, None], contacts, _NO_RESULTS, previews
    )


def as_arrays(results: Array) -> ShotResult[Array, Array]:
    return ShotResult._make([results[field] for field in ShotResult._fields])
