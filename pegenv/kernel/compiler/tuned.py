"""Compiling with numba's internals: translated parts, hand-made instructions, and the cache."""

import functools
import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import binding

from .cache import Cache, linked
from .notices import say_once

_record_array_types: dict[tuple[np.dtype, int, int], Any] = {}


def compile_entry(function: Callable[..., Any]) -> Any:
    def before_compiling(cache: Cache) -> None:
        # Loading finished code needs none of this.
        from . import scalar_code, translation, vector_code  # noqa: F401

        translation.declare_parts(link)
        hint = "set NUMBA_CACHE_DIR to a writable folder to keep it"
        kept = "the result is cached" if cache.folder else hint
        say_once(f"compiling the kernel, up to half a minute; {kept}")

    dispatcher = numba.njit(nogil=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function)
    dispatcher._cache = Cache(function, before_compiling)
    dispatcher.typeof_pyval = functools.partial(_type_of, dispatcher.typeof_pyval)
    return dispatcher


def _type_of(work_out: Callable[[Any], Any], value: Any) -> Any:
    """Numba would work out a workspace's type again for each entry, which takes as long as loading one."""
    if type(value) is not np.ndarray or value.dtype.names is None:
        return work_out(value)
    key = value.dtype, value.ndim, value.flags.num
    if key not in _record_array_types:
        _record_array_types[key] = work_out(value)
    return _record_array_types[key]


@functools.cache  # It also keeps the machine code alive.
def _apart(function: Callable[..., Any]) -> Any:
    def apart(arguments: tuple[Any, ...]) -> Any:
        return function(*arguments)

    apart.__qualname__ = f"{function.__module__}.{function.__qualname__}"  # It names the code and its file.
    apart.__name__ = function.__name__
    return compile_entry(apart)


def address_of(function: Callable[..., Any], takes: Any) -> int:
    """Of machine code for a part alone, which takes its arguments as one tuple of that type."""
    dispatcher = _apart(function)
    dispatcher.compile((takes,))
    result = dispatcher.overloads[takes,]
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


@functools.cache
def link(function: Any, takes: Any) -> str:
    """Compiles or loads a `shared` part, and returns the symbol by which other code calls it."""
    symbol = f"pegenv_{function.__name__}_{hashlib.sha256(takes.name.encode()).hexdigest()[:8]}"
    binding.add_symbol(symbol, address_of(function.__wrapped__, takes))
    linked[symbol] = _Link(function, takes)
    return symbol


class _Link(NamedTuple):
    """Cached code that calls a shared part is pickled with one of these, which links it when loaded."""

    function: Any
    takes: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return link, tuple(self)
