"""Vectors: a few numbers, each in its lane, that are worked on at once.

In Python a vector is a small numpy array. In compiled code it is whatever the CPU has: see `vector_code.py`.
Either way floats have `+ - * /` and `abs`, integers and masks have `& |`, and all have `< <= == != >= >`
(integers as unsigned), with each other and with scalars. A product and a sum may be fused, which rounds
differently: where the last bit matters, keep to whole numbers or call `fused`.
"""

import os
from typing import Any, TypeAlias

import numpy as np
from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

from .parts import inlined

Vector: TypeAlias = Any


def best_width() -> int:
    """The lanes that play fastest: with AVX2, sixteen would not fit its registers. Any width is exact."""
    if (named := os.environ.get("NUMBA_CPU_FEATURES")) is not None:
        return 8 if "+avx2" in named and "+avx512f" not in named else 16
    return 8 if __cpu_features__.get("AVX2") and not __cpu_features__.get("AVX512F") else 16


def load(array: np.ndarray, start: int, width: int) -> Vector:
    """`width` is a constant, and so many elements, or else as many of float32, fill whole vectors."""
    return array[start : start + width].copy()


def store(array: np.ndarray, start: int, values: Vector) -> None:
    array[start : start + len(values)] = values


def where(mask: Vector, chosen: Vector, otherwise: Vector) -> Vector:
    """Of float32."""
    return np.asarray(np.where(mask, chosen, otherwise), np.float32)


def least(a: Vector, b: Vector) -> Vector:
    return np.minimum(a, b)


def most(a: Vector, b: Vector) -> Vector:
    return np.maximum(a, b)


def truncated(values: Vector) -> Vector:
    return np.trunc(values)


def fused(a: Vector, b: Vector, c: Vector) -> Vector:
    """`a * b + c` in float32, rounded once on every CPU."""
    return (a.astype(np.float64) * b + c).astype(np.float32)


def root(values: Vector) -> Vector:
    return np.sqrt(values)


def pick(values: Vector, lanes: Vector) -> Vector:
    """A vector of float32, rearranged by one of int32, which is taken modulo the width."""
    return values[lanes % len(values)]


def converted(values: Vector, dtype: type) -> Vector:
    """Between floats, or between float32 and integers."""
    return values.astype(dtype)


@inlined
def single(values: Vector) -> Vector:
    return converted(values, np.float32)


@inlined
def double(values: Vector) -> Vector:
    return converted(values, np.float64)


def bits(mask: Vector) -> int:
    """Lane i of a comparison, as bit i."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
