"""Successive halving: choosing a shot that stays good under shot noise."""

from collections.abc import Callable, Sequence

import numpy as np


def keep_best(shots: np.ndarray, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each board's `count` best shots, best first, and their values."""
    best = values.argmax(axis=1)[:, None] if count == 1 else np.argsort(-values, kind="stable")[:, :count]
    # Taking from a flat list is several times quicker than indexing by board and shot.
    flat = best + np.arange(len(shots))[:, None] * values.shape[1]
    return shots.reshape(values.size, *shots.shape[2:]).take(flat, axis=0), values.take(flat)


def successive_halving(
    shots: np.ndarray,
    rounds: Sequence[int],
    value_of: Callable[[np.ndarray, int], np.ndarray],
    totals: np.ndarray | float = 0.0,
    winners: int = 1,
) -> np.ndarray:
    """Each board's `winners` among `rounds[0]` shots, best first, after `sum(rounds)` tries.

    In each round `value_of(shots, round)` tries the remaining shots with fresh noise, and those with the best
    `totals` go on to the next. A shot that only works when it is played perfectly does not last.
    """
    for number, kept in enumerate((*rounds[1:], winners)):
        shots, totals = keep_best(shots, totals + value_of(shots, number), kept)
    return shots
