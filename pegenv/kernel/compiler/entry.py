"""Entries: the compiled functions that Python calls."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, cast

from .parts import Function

_one_at_a_time = threading.RLock()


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
            tuned = compiler()
            self._call = tuned.compile_entry(self._function) if tuned else self._function
        return self._call


@contextmanager
def compiling() -> Iterator[None]:
    """Compiling makes millions of objects that last, and searching them for garbage would add a fifth."""
    with _one_at_a_time:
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


def compiler() -> ModuleType | None:
    """The module `tuned`, or None under NUMBA_DISABLE_JIT."""
    import numba

    from . import tuned

    return None if numba.config.DISABLE_JIT else tuned
