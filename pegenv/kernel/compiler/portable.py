"""Compiling through numba's public decorators alone, for a numba whose internals do not fit."""

import dis
import functools
import types
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from .parts import PARTS, PORTABLE_FORMS

# Numba would rewrite an expression of float32 arrays as one loop in doubles, which rounds differently.
_OPTIONS = {"error_model": "numpy", "no_rewrites": True}


def compile_entry(function: Callable[..., Any]) -> Any:
    """It keeps the GIL, which makes `fetch_and_add` atomic. Numba's own cache is not safe to share."""
    return numba.njit(**_OPTIONS)(_portable_copy(function))


def _portable_copy(function: Any) -> Any:
    """A function with the same code, which sees the portable form of each part that it names."""
    named = {step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL"}
    seen = {name: _portable(value) for name, value in function.__globals__.items() if name in named}
    seen["abs"] = np.abs  # Numba's `abs` takes no array.
    cells = tuple(types.CellType(_portable(cell.cell_contents)) for cell in function.__closure__ or ())
    return types.FunctionType(function.__code__, function.__globals__ | seen, closure=cells)


def _portable(value: Any) -> Any:
    is_part = isinstance(value, types.FunctionType) and (value in PORTABLE_FORMS or value in PARTS)
    return _registered(PORTABLE_FORMS.get(value, value)) if is_part else value


@functools.cache
def _registered(function: Callable[..., Any]) -> Any:
    return register_jitable(**_OPTIONS)(_portable_copy(function))
