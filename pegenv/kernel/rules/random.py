"""The project's own random numbers. A draw is a pure function of a key and a counter, so it has no state."""

from ..compiler import inlined
from ..compiler.scalars import wrapping_multiply_add

# SplitMix64's constants, as signed numbers.
_GOLDEN, _FIRST_FACTOR, _SECOND_FACTOR = (
    factor - 2**64 for factor in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)


@inlined
def draw(key: int, counter: int) -> int:
    """63 random bits, which can be the key of further draws."""
    mixed = wrapping_multiply_add(counter + 1, _GOLDEN, key)
    mixed = wrapping_multiply_add(mixed ^ _shifted(mixed, 30), _FIRST_FACTOR, 0)
    mixed = wrapping_multiply_add(mixed ^ _shifted(mixed, 27), _SECOND_FACTOR, 0)
    return _shifted(mixed ^ _shifted(mixed, 31), 1)


@inlined
def _shifted(word: int, places: int) -> int:
    """To the right, with zeros coming in."""
    return word >> places & ~(-1 << 64 - places)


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
