"""Whose shot it is, and who leads, in a game for several players."""

import numpy as np

from pegenv.kernel.rules.shot import SITS_OUT
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import (
    Rows,
)


def able_to_fire(rows: Rows, count: int) -> Array:
    """A (boards, players) mask."""
    progress = rows.heads["progress"]
    return (progress["players"]["balls_left"][:, :count] > 0) & (progress["over"] == 0)[:, None]


def whose_turn(rows: Rows, count: int, deals: Array) -> Array:
    """The same mask, in turns: whoever has fired least, counting round from one that a game's seed picks."""
    head, able = rows.heads, able_to_fire(rows, count)
    rules, players = head["rules"], head["progress"]["players"][:, :count]
    # A ball that the bucket gave back has gone from the one count to the other.
    given = (rules["balls"] + rules["free_balls"])[:, None] + players["earned"]
    fired = given - players["balls_left"] - players["free_balls"]
    place = np.where(able, fired * count + (np.arange(count) - deals[:, None]) % count, 2**31)
    return able & (place == place.min(axis=1, keepdims=True))


def against_rivals(rows: Rows, count: int) -> tuple[Array, Array]:
    """(boards, players): how far each one's score is above the best other, and the others' most balls."""
    players = rows.heads["progress"]["players"][:, :count]
    rivals = (np.arange(count)[:, None] + np.arange(1, count)) % count
    scores = players["score"]
    return scores - scores[:, rivals].max(axis=2), players["balls_left"][:, rivals].max(axis=2)


def holding_fire(shots: Array, firing: Array) -> Array:
    """(boards, players, knobs) shots as the kernel takes them, if only the players in a mask fire."""
    timed = np.zeros((*shots.shape[:2], 4), np.int64)
    timed[..., : shots.shape[2]] = shots
    timed[~firing, 3] = SITS_OUT
    return timed
