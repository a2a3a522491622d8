"""Entries: the compiled functions that Python calls, and the choice of how they are compiled."""

import functools
import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, cast

from .notices import say_once
from .parts import Function

_choosing = threading.RLock()


def entry(function: Function) -> Function:
    """A way in from Python: compiled on first use, cached on disk, and run without the GIL."""
    return cast(Function, Entry(function))


class Entry:
    """Numba is imported at the first call, so that a program that plays nothing starts quickly."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._call: Any = self._first_call
        # Spares a call the look at its arguments' types. They must be the very same as in the first.
        self.unchecked: Callable[..., Any] = self._first_unchecked_call

    def __call__(self, *args: Any) -> Any:
        return self._call(*args)

    @property
    def signatures(self) -> list[Any]:
        """The types of argument that it has been compiled for."""
        return getattr(self._call, "signatures", [])

    def _first_unchecked_call(self, *args: Any) -> Any:
        with compiling():
            call = self.unchecked = self._compiled()
            if hasattr(call, "compile"):
                self.unchecked = call.compile(tuple(map(call.typeof_pyval, args)))
        return self.unchecked(*args)

    def _first_call(self, *args: Any) -> Any:
        with compiling():
            return self._compiled()(*args)

    def _compiled(self) -> Any:
        if self._call == self._first_call:
            self._call = _compile(self._function)
        return self._call


@contextmanager
def compiling() -> Iterator[None]:
    """Compiling makes millions of objects that last, and searching them for garbage would add a fifth."""
    with _choosing:
        was_on = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_on:
                if not gc.get_freeze_count():  # This makes them old without a search.
                    gc.freeze()
                    gc.unfreeze()
                gc.enable()


def _compile(function: Callable[..., Any]) -> Any:
    import numba

    if tuned := tuned_compiler():
        return tuned.compile_entry(function)
    if numba.config.DISABLE_JIT:
        return function
    from . import portable

    return portable.compile_entry(function)


@functools.cache
def tuned_compiler() -> ModuleType | None:
    """The module `tuned`, unless nothing is compiled or it does not fit the installed numba."""
    import numba

    if numba.config.DISABLE_JIT:
        return None
    try:
        from . import tuned

        tuned.check_fit()
    # These are what a moved name, a changed signature or refused LLVM code can raise.
    except (ImportError, AttributeError, LookupError, TypeError, ValueError, RuntimeError, AssertionError,
            numba.NumbaError) as error:  # fmt: skip
        cause = str(error).strip().partition("\n")[0]
        say_once(
            f"the tuned kernel does not fit numba {numba.__version__} ({type(error).__name__}: {cause}). "
            "Results are the same, but slower, and each process compiles for itself; "
            "upgrade pegenv, or install an earlier numba"
        )
        return None
    return tuned
