"""The project's own random numbers. A draw is a pure function of a key and a counter, so it has no state."""

from typing import Any

from numba import types

from .jit import inlined, primitive

_GOLDEN = 0x9E3779B97F4A7C15
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))  # SplitMix64's finaliser.


def draw(key: int, counter: int) -> int:
    """63 random bits, which can be the key of further draws."""
    mixed = (int(key) + (int(counter) + 1) * _GOLDEN) % 2**64
    for shift, factor in _ROUNDS:
        mixed = (mixed ^ mixed >> shift) * factor % 2**64
    return (mixed ^ mixed >> 31) >> 1


@primitive(draw, lambda key, counter: types.int64(types.int64, types.int64))
def _draw(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    key, counter = args
    word = key.type
    mixed = builder.add(key, builder.mul(builder.add(counter, word(1)), word(_GOLDEN)))
    for shift, factor in _ROUNDS:
        mixed = builder.mul(builder.xor(mixed, builder.lshr(mixed, word(shift))), word(factor))
    return builder.lshr(builder.xor(mixed, builder.lshr(mixed, word(31))), word(1))


@inlined
def below(key: int, counter: int, count: int) -> int:
    """A draw in `0..count - 1`, for a count of up to 2^31."""
    return (draw(key, counter) >> 31) * int(count) >> 32


@inlined
def between(key: int, counter: int, low: int, high: int) -> int:
    """A draw in `low..high`, both included."""
    return low + below(key, counter, high - low + 1)


@inlined
def bell(key: int, counter: int) -> float:
    """A bell-shaped draw with mean 0 and deviation 1: the sum of four uniform ones."""
    bits = draw(key, counter)
    total = (bits & 32767) + (bits >> 15 & 32767) + (bits >> 30 & 32767) + (bits >> 45 & 32767)
    return (total - 2 * 32767) / 18918.6
