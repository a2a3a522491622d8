"""Entries: the compiled functions that Python calls, and where their machine code is kept."""

import functools
import hashlib
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from numba.core import caching, event

from .jit import Function

_PACKAGE = Path(__file__).resolve().parent.parent
_FOLDERS_WITH_COMPILED_CODE = ("kernel", "levels", "envs")


def entry(function: Function) -> Function:
    """A way in from Python: compiled on first use, cached on disk, and run without the GIL."""
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(nogil=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function)
    _notice.entries.add(dispatcher)
    if folder := _cache_folder():
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher._cache = _ForgivingCache(function)
        except RuntimeError:  # No source file, as in a frozen program: compile each time.
            pass
        finally:
            numba.config.CACHE_DIR = usual
    return cast(Function, dispatcher)


class _ForgivingCache(caching.FunctionCache):
    """A damaged file or a full disk costs a compilation, where numba's own cache would end the program."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # The public method first imports all of numba's library, which finished code does not need.
            return self._load_overload(sig, target_context)
        except Exception:  # Unpickling damaged data can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


@functools.cache
def _cache_folder() -> Path | None:
    """A folder named for all the compiled source.

    Numba itself looks only at an entry's own file, and would run stale code after a callee changed.
    """
    digest = hashlib.sha256(repr((numba.__version__, numba.config.BOUNDSCHECK)).encode())
    for name in _FOLDERS_WITH_COMPILED_CODE:
        for source in sorted((_PACKAGE / name).glob("*.py")):
            digest.update(source.read_bytes())
    for root in _cache_roots():
        folder = root / digest.hexdigest()[:16]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


def _cache_roots() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR) / "pegenv"
    yield platformdirs.user_cache_path("pegenv")


class _CompileNotice(event.Listener):
    """Says once why the first call is slow."""

    def __init__(self) -> None:
        self.entries: set[object] = set()
        self._unsaid = threading.Lock()

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] in self.entries and self._unsaid.acquire(blocking=False):
            kept = (
                "the result is cached"
                if _cache_folder()
                else "set NUMBA_CACHE_DIR to a writable folder to keep it"
            )
            print(f"pegenv: compiling the kernel, up to half a minute; {kept}", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)
