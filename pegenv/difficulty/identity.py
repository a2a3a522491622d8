"""A hash of what an agent is made of: its data, its author's code, and the globals and files that they name.

A pickle will not do. It holds code and globals by name alone, and its bytes vary with Python's version.
The hashes of joblib and Dask are made from pickles, and so miss an edit to the agent's source.
"""

import hashlib
import inspect
import os
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

PEGENVS_PACKAGES = ("pegenv", "pegenv_agents")

_PYTHONS_OWN = re.compile(r"_.*_|_abc_impl")


def identity_of(agent: object) -> str | None:
    """None if some part cannot be read, such as a connection or a function whose source is gone."""
    try:
        return _Hasher(_package(type(agent))).hash(agent)
    except Exception:  # Users' objects refuse in any way that they like.
        return None


def is_pegenvs(kind: type) -> bool:
    return _package(kind) in PEGENVS_PACKAGES


def _module(code: Any) -> str:
    return code.__name__ if isinstance(code, ModuleType) else code.__module__ or ""


def _package(code: Any) -> str:
    return _module(code).partition(".")[0]


class _Hasher:
    def __init__(self, agents_package: str) -> None:
        self._agents_package = agents_package
        self._begun: dict[int, Any] = {}  # It holds the objects, so that no other can take their ids.
        self._done: dict[int, str] = {}

    def hash(self, value: Any) -> str:
        if value is None or isinstance(value, int | float | complex):
            return repr(value)
        if id(value) not in self._begun:
            self._begun[id(value)] = value
            parts = (
                part if isinstance(part, bytes) else self.hash(part).encode() for part in self._parts(value)
            )
            self._done[id(value)] = hashlib.sha256(
                b"".join(hashlib.sha256(part).digest() for part in parts)
            ).hexdigest()
        return self._done.get(id(value), "a cycle")

    def _parts(self, value: Any) -> list[Any]:
        match value:
            case bytes():
                return [b"bytes", value]
            case str() | os.PathLike():
                return [b"text", os.fsencode(value), _contents(value)]
            case np.ndarray() | np.generic():
                return [
                    value.dtype.str,
                    value.shape,
                    value.tolist() if value.dtype.hasobject else value.tobytes(),
                ]
            case list() | tuple():
                return [type(value), *value]
            case set() | frozenset():
                return [b"set", *sorted(map(self.hash, value))]
            case dict():
                return [type(value), *value.items(), getattr(value, "__dict__", None)]
            case type() | FunctionType() | ModuleType():
                if self._is_users(value):
                    return [f"{_module(value)}:{value.__name__}".encode(), *_code_parts(value)]
                # Names move about within a library: `_collections` and `pathlib._local` come and go.
                return [_package(value).lstrip("_").encode(), value.__name__.encode()]
            case MethodType():
                return [value.__func__, value.__self__]
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
        if hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        if hasattr(value, "detach"):  # A torch tensor, whose pickle holds its address in memory.
            return [value.detach().cpu().numpy()]
        reduced = value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [reduced.encode()]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _is_users(self, code: Any) -> bool:
        """Libraries are known by name. The agent's own package is the user's even if it is installed."""
        package = _package(code)
        if package in PEGENVS_PACKAGES or package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(_module(code)), "__file__", None) or ""
        return package == self._agents_package or not {"site-packages", "dist-packages"} & set(
            Path(file).parts
        )


def _contents(name: str | os.PathLike[str]) -> bytes:
    """The hash of the file that a value names, if it names one: weights may be read only when needed."""
    if not os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return b""
    with Path(name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _code_parts(code: type | FunctionType | ModuleType) -> list[Any]:
    if not isinstance(code, FunctionType):
        return [_members(vars(code)), getattr(code, "__bases__", None)]
    words = sorted(_words(code.__code__))
    used = _members({word: code.__globals__[word] for word in words if word in code.__globals__})
    cells = [cell.cell_contents for cell in code.__closure__ or ()]
    folders = Path(), Path(code.__code__.co_filename).parent
    files = b"".join(_contents(folder / word) for word in words for folder in folders)
    return [inspect.getsource(code).encode(), used, cells, files, code.__defaults__, code.__kwdefaults__]


def _members(namespace: Mapping[str, Any]) -> list[tuple[bytes, Any]]:
    """Without what Python puts there itself, which varies with its version."""
    names = (name for name in namespace if name == "__call__" or not _PYTHONS_OWN.fullmatch(name))
    return [(name.encode(), namespace[name]) for name in sorted(names)]


def _words(code: CodeType) -> set[str]:
    """The names and the strings that a function uses."""
    inner = (_words(each) for each in code.co_consts if isinstance(each, CodeType))
    return {*code.co_names, *(each for each in code.co_consts if isinstance(each, str))}.union(*inner)
