"""A hash of an agent: its pickled data, the files that it names, and the files of its code."""

import hashlib
import inspect
import io
import os
import pickle
import sys
from pathlib import Path
from types import FunctionType
from typing import Any


def identity_of(agent: object) -> str | None:
    """None if some part cannot be read, such as a connection, a closure or a class that has no file."""
    pickler = _Pickler(data := io.BytesIO())
    try:
        pickler.dump(agent)
        hashes = sorted(map(_file_hash, pickler.files))
    except Exception:  # Users' objects refuse in any way that they like.
        return None
    return hashlib.sha256(data.getvalue() + b"".join(hashes)).hexdigest()


class _Pickler(pickle.Pickler):
    """Notes the files of what a pickle holds by name alone."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.files: set[Path] = set()

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            for code in getattr(value, "__mro__", [value]):
                if code.__module__.partition(".")[0] not in sys.stdlib_module_names:
                    self.files.add(Path(inspect.getfile(sys.modules[code.__module__])))
        # Weights may be read only when needed. Path.is_file raises for a name that is too long.
        elif isinstance(value, str | os.PathLike) and os.path.isfile(value):  # noqa: PTH113
            self.files.add(Path(value))
        elif hasattr(value, "detach"):  # A torch tensor, whose pickle holds its address in memory.
            return value.detach().cpu().numpy()
        return None


def _file_hash(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
