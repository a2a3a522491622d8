"""Each board's randomness: a pure function of its seed, and of how many games and shots it has played.

So nothing depends on the batch's size or on threads, and three integers are the whole state.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pegenv.kernel.compiler import compiled, entry, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.arithmetic import clamp
from pegenv.kernel.rules.constants import MUZZLE_INSET, ONE, PIXEL
from pegenv.kernel.rules.random import bell, below, between, draw
from pegenv.kernel.rules.sides import half_length
from pegenv.kernel.state.records import Array, Record, record
from pegenv.kernel.state.world import Rules
from pegenv.support.errors import UserError
from pegenv.support.tables import checked_integer

COUNTERS = record(("deal seed games turns level", np.int64))  # `deal` is the seed of the game in play.

# A turn's streams. Agents get all from FIRST_FREE_STREAM up, and so cannot foresee the noise.
LEVEL_STREAM, NOISE_STREAM, FORK_STREAM, FIRST_FREE_STREAM = range(4)

# The deviations at a `shot_noise` of 1.
RAIL_NOISE = 4 * PIXEL
AIM_NOISE = 1
POWER_NOISE = 0.02 * ONE


def checked_seed(given: Any) -> int:
    return checked_integer("seed", given, 0, 2**64 - 1)


def read_seeds(seeds: Any, boards: int) -> tuple[Array, Array]:
    """Which boards are given a seed, and the seeds' 64 bits. One seed gives board i `seed + i`."""
    if seeds is None:
        return np.zeros(boards, bool), np.zeros(boards, np.int64)
    if not isinstance(seeds, Sequence):
        values = np.arange(boards, dtype=np.uint64) + np.uint64(checked_seed(seeds))
        return np.ones(boards, bool), values.view(np.int64)
    if len(seeds) != boards:
        raise UserError(f"seed must be one number, or one for each of the {boards} boards, not {len(seeds)}")
    values = np.array([0 if seed is None else checked_seed(seed) for seed in seeds], np.uint64)
    return np.array([seed is not None for seed in seeds]), values.view(np.int64)


@inlined
def stream_key(counters: Record, stream: int) -> int:
    return draw(draw(draw(counters.seed, counters.games), counters.turns), stream)


@compiled
def add_noise(shot: Array, key: int, noise: float, rules: Rules, player: int) -> None:
    """Moves a shot at random, by as many pixels and degrees whatever the cannon's ranges. A wait is exact."""
    rail_noise = RAIL_NOISE * (ONE // 2) / (half_length(rules, rules.cannons[player].side) - MUZZLE_INSET)
    shot[0] = _moved_in_range(shot[0], noise * rail_noise * bell(key, 0), wide(rules.rail_span))
    turn = round(noise * AIM_NOISE * bell(key, 1) * wide(rules.aim_steps))
    shot[1] = clamp(shot[1] + turn, -rules.arc, rules.arc)
    shot[2] = _moved_in_range(shot[2], noise * POWER_NOISE * bell(key, 2), wide(rules.power_span))


@inlined
def _moved_in_range(knob: int, change: float, span: int) -> int:
    return clamp(knob + round(change * (ONE / span)), 0, ONE) if span else knob


@entry
def fill_uniform(counters: Array, stream: int, out: Array) -> None:
    for board in range(len(counters)):
        key = stream_key(counters[board], FIRST_FREE_STREAM + 3 * stream)
        for k in range(out.shape[1]):
            out[board, k] = (draw(key, k) >> 10) / 2**53


@entry
def fill_shots(counters: Array, stream: int, arcs: Array, longest_wait: int, out: Array) -> None:
    for board in range(len(counters)):
        key = stream_key(counters[board], FIRST_FREE_STREAM + 3 * stream + 1)
        for k in range(out.shape[1]):
            out[board, k, 0] = below(key, 3 * k, ONE + 1)
            out[board, k, 1] = between(key, 3 * k + 1, -arcs[board], arcs[board])
            out[board, k, 2] = below(key, 3 * k + 2, ONE + 1)
            if out.shape[2] > 3:
                out[board, k, 3] = below(key, -2 - k, longest_wait + 1)


@entry
def fill_noisy(counters: Array, stream: int, noise: float, rules: Array, shots: Array) -> None:
    for board in range(len(counters)):
        key = stream_key(counters[board], FIRST_FREE_STREAM + 3 * stream + 2)
        for k in range(shots.shape[1]):
            add_noise(shots[board, k], draw(key, k), noise, rules[board], 0)


def branched(counters: Array, boards: Array) -> Array:
    """A new seed for each copy of a board."""
    _branch(counters, boards, np.zeros(len(counters), np.int64), seeds := np.empty(len(boards), np.int64))
    return seeds


@entry
def _branch(counters: Array, boards: Array, copies_so_far: Array, seeds: Array) -> None:
    for index in range(len(boards)):
        board = boards[index]
        seeds[index] = draw(stream_key(counters[board], FORK_STREAM), copies_so_far[board])
        copies_so_far[board] += 1
