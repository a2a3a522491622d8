"""Compiling through `numba.njit` alone, for a numba whose internals do not fit. It needs no vector code."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numba

from .parts import PARTS, PORTABLE_FORMS, copy_of


@functools.cache
def compile_entry(function: Callable[..., Any]) -> Any:
    """It keeps the GIL, which makes `fetch_and_add` atomic. Numba's own cache is not safe to share."""
    return numba.njit(error_model="numpy")(copy_of(function, _compiled_form))


def _compiled_form(value: Any) -> Any:
    if inspect.isfunction(value) and (value in PORTABLE_FORMS or value in PARTS):
        return compile_entry(PORTABLE_FORMS.get(value, value))
    return value
