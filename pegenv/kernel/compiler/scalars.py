"""Operations on integers and memory that Python has no word for. `scalar_code.py` has their instructions."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

import numpy as np


def wide(field: Any) -> int:
    """A narrow or unsigned number as a 64-bit one. Uncompiled, its own sums would wrap."""
    return int(field)


def div(a: int, b: int) -> int:
    """`a / b` toward zero, for a positive `b`. Unlike `//`, it keeps a mirrored game mirrored."""
    return wide(a) // wide(b) if a >= 0 else -(-wide(a) // wide(b))


def wrapping_multiply_add(a: int, b: int, c: int) -> int:
    """`a * b + c` modulo 2^64, as a signed number."""
    return (int(a) * int(b) + int(c) + 2**63) % 2**64 - 2**63


def lowest_bit(bits: int) -> int:
    """The smallest member of a bit set. For an empty one, some number from -1 to 64."""
    return math.frexp(float(wide(bits) & -wide(bits)))[1] - 1


def bit_count(bits: int) -> int:
    return len(list(members(bits)))


def members(bits: int) -> Iterator[int]:
    """The members of a bit set, the smallest first."""
    left = wide(bits)
    while left:
        member = lowest_bit(left)
        left ^= 1 << member
        yield member


def address_of(array: np.ndarray, start: int, size: int) -> int:
    """Of so many elements, which must lie within the array."""
    if start + size > len(array):
        raise IndexError("index is out of bounds")
    return array.ctypes.data + int(start) * array.itemsize


def copy_bytes(to: int, source: int, size: int) -> None:
    """From one address to another."""
    ctypes.memmove(int(to), int(source), int(size))


def fetch_and_add(counter: np.ndarray, amount: int) -> int:
    """Adds to a counter that threads share, and returns what it was before."""
    before = wide(counter[0])
    counter[0] += amount
    return before


def scratch(size: int) -> np.ndarray:
    """Room for a constant number of float32, until the part that asks for it returns."""
    return np.empty(size, np.float32)


def prefetch(address: int) -> None:
    """Has the CPU start to load what it will soon need. Any address is harmless."""


def clear_uncached(array: np.ndarray) -> None:
    """Fills a flat array with zeros that go straight to memory, which spares the CPU loading it first.

    Other threads see them after this one's next lock, such as the GIL.
    """
    array[:] = 0
