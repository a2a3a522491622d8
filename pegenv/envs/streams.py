"""Each board's randomness: a pure function of its seed, and of how many games and shots it has played.

So nothing depends on the batch's size or on threads, and three integers are the whole state.
"""

import numpy as np

from pegenv.kernel.compiler import compiled, entry, inlined
from pegenv.kernel.rules.arithmetic import clamp
from pegenv.kernel.rules.constants import MUZZLE_INSET, ONE, PIXEL
from pegenv.kernel.rules.random import bell, below, between, draw
from pegenv.kernel.rules.records import Array, Record, record

COUNTERS = record(("seed games turns level", np.int64))

# A turn's streams. Agents get all from FIRST_FREE_STREAM up, and so cannot see the hand's.
LEVEL_STREAM, HAND_STREAM, FORK_STREAM, FIRST_FREE_STREAM = range(4)

# The deviations at a `shot_noise` of 1.
RAIL_NOISE = 4 * PIXEL
AIM_NOISE = 1
POWER_NOISE = 0.02 * ONE


@inlined
def stream_key(own: Record, stream: int) -> int:
    return draw(draw(draw(own.seed, own.games), own.turns), stream)


@compiled
def shake(shot: Array, key: int, noise: float, half: int, arc: int) -> None:
    """Adds a trembling hand's error to a shot. `half` is half the length of the launch side."""
    rail_noise = RAIL_NOISE * (ONE // 2) / (half - MUZZLE_INSET)
    shot[0] = clamp(shot[0] + round(noise * rail_noise * bell(key, 0)), 0, ONE)
    shot[1] = clamp(shot[1] + round(noise * AIM_NOISE * bell(key, 1)), -arc, arc)
    shot[2] = clamp(shot[2] + round(noise * POWER_NOISE * bell(key, 2)), 0, ONE)


@entry
def fill_uniform(counters: Array, stream: int, out: Array) -> None:
    for board in range(len(counters)):
        key = stream_key(counters[board], FIRST_FREE_STREAM + 3 * stream)
        for k in range(out.shape[1]):
            out[board, k] = (draw(key, k) >> 10) / 2**53


@entry
def fill_shots(counters: Array, stream: int, arcs: Array, out: Array) -> None:
    for board in range(len(counters)):
        key = stream_key(counters[board], FIRST_FREE_STREAM + 3 * stream + 1)
        for k in range(out.shape[1]):
            out[board, k, 0] = below(key, 3 * k, ONE + 1)
            out[board, k, 1] = between(key, 3 * k + 1, -arcs[board], arcs[board])
            out[board, k, 2] = below(key, 3 * k + 2, ONE + 1)


@entry
def shake_all(counters: Array, stream: int, noise: float, halves: Array, arcs: Array, shots: Array) -> None:
    for board in range(len(counters)):
        key = stream_key(counters[board], FIRST_FREE_STREAM + 3 * stream + 2)
        for k in range(shots.shape[1]):
            shake(shots[board, k], draw(key, k), noise, halves[board], arcs[board])


@entry
def branch_seeds(counters: Array, boards: Array, copies_so_far: Array, seeds: Array) -> None:
    """A new seed for each copy of a board."""
    for index in range(len(boards)):
        board = boards[index]
        seeds[index] = draw(stream_key(counters[board], FORK_STREAM), copies_so_far[board])
        copies_so_far[board] += 1
