"""Keeping machine code on disk. A file is run only if it is whole, and made from this source for this CPU.

Numba's own cache promises neither: it looks at one source file, has no checksum, and numbers the files of
different CPUs by who came first.
"""

import functools
import hashlib
import inspect
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import compiler, serialize

from pegenv.support.saving import write_atomically

from .notices import say_once

_PACKAGE = Path(__file__).resolve().parents[2]
_FOLDERS_WITH_COMPILED_CODE = ("kernel", "levels", "envs")
_CHECKSUM_SIZE = hashlib.sha256().digest_size

promised: dict[str, subprocess.Popen[bytes]] = {}  # Entries by name, and another process that compiles each.
linked: dict[str, Any] = {}  # For each shared part's symbol, what defines it again when it is unpickled.
writing = threading.Lock()  # A process that holds it can end without leaving half a file.


class Cache:
    """One entry's files, behind the methods that numba's dispatcher calls."""

    def __init__(self, function: Callable[..., Any], on_miss: Callable[["Cache"], None]) -> None:
        self._function, self._on_miss = function, on_miss
        source = Path(inspect.getfile(function))
        self.folder = _cache_folder() if source.is_file() else None  # A frozen program has no source to hash.
        self._source = source.read_bytes() if self.folder else b""

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self.folder:
            path, key = self._place(self.folder, signature, context)
            while (
                (other := promised.get(self._function.__name__))
                and other.poll() is None
                and not path.exists()
            ):
                time.sleep(0.02)
            if code := _read(path, key):
                _, *reduced = pickle.loads(code)
                return compiler.CompileResult._rebuild(context, *reduced)
        self._on_miss(self)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self.folder:
            (name, kind, (machine_code, bitcode)), *rest = result._reduce()
            links = [link for symbol, link in linked.items() if symbol.encode() in machine_code]
            code = serialize.dumps((links, (name, kind, (machine_code, _names_only(bitcode))), *rest))
            _write(*self._place(self.folder, signature, result.target_context), code)

    def _place(self, folder: Path, signature: Any, context: Any) -> tuple[Path, bytes]:
        """A file's path, and a key for all that its code depends on."""
        cpu = context.codegen().magic_tuple()
        described = repr((folder.name, self._function.__qualname__, [str(each) for each in signature], cpu))
        key = hashlib.sha256(described.encode() + self._source).digest()
        return folder / f"{self._function.__name__}-{key.hex()[:16]}.bin", key


def could_keep(name: str) -> bool:
    """Whether the cache lacks an entry, and another Python could put it there."""
    folder = None if getattr(sys, "frozen", False) else _cache_folder()
    return folder is not None and not any(folder.glob(f"{name}-*"))


def _names_only(bitcode: bytes) -> bytes:
    """Numba keeps bitcode to link other code to, and to know which functions the machine code defines.

    Nothing links to an entry, and parsing its bitcode would take longer than all the rest of loading it.
    """
    names = ir.Module()
    for function in llvm.parse_bitcode(bitcode).functions:
        if not function.is_declaration:
            ir.GlobalVariable(names, ir.IntType(8), function.name).initializer = ir.IntType(8)(0)
    return llvm.parse_assembly(str(names)).as_bitcode()


def _read(path: Path, key: bytes) -> bytes | None:
    try:
        stored = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        say_once(f"cannot read the compile cache in {path.parent}: {error.strerror}")
        return None
    checksum, code = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    if checksum != hashlib.sha256(key + code).digest():
        say_once(f"a file of the compile cache in {path.parent} is damaged, and will be made again")
        return None
    return code


def _write(path: Path, key: bytes, code: bytes) -> None:
    try:
        with writing:
            write_atomically(path, hashlib.sha256(key + code).digest() + code)
    except OSError as error:
        say_once(f"cannot write the compile cache in {path.parent}: {error.strerror}")


@functools.cache
def _cache_folder() -> Path | None:
    """A writable folder, named for all the compiled source and what compiles it."""
    config = numba.config
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    digest = hashlib.sha256(repr((versions, config.BOUNDSCHECK, int(config.OPT))).encode())
    for name in _FOLDERS_WITH_COMPILED_CODE:
        for source in sorted((_PACKAGE / name).rglob("*.py")):
            digest.update(source.read_bytes())
    roots = [Path(config.CACHE_DIR) / "pegenv"] if config.CACHE_DIR else []
    for root in [*roots, platformdirs.user_cache_path("pegenv")]:
        folder = root / digest.hexdigest()[:16]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None
