"""Record types, in which all of the kernel's data is held."""

import ctypes
import math
from typing import Any, TypeAlias

import numpy as np

CACHE_LINE = 64  # Bytes.

# Names for annotations: a type checker cannot see into a record.
Record: TypeAlias = Any
Array: TypeAlias = np.ndarray


class _Fields(np.void):  # type: ignore[misc]
    """A record as a part sees it: a narrow field is read as 64 bits, and a `span` as its array."""

    def __getattr__(self: Record, name: str) -> Any:
        fields: Any = self.dtype.fields
        if name in fields:
            return np.int64(value) if isinstance(value := self[name], np.signedinteger) else value
        if f"{name}_span" not in fields:
            raise AttributeError(name)
        address, count, none = self[f"{name}_span"].item()
        return np.frombuffer((ctypes.c_char * (count * none.itemsize)).from_address(address), none.dtype)

    def __setattr__(self: Record, name: str, value: Any) -> None:
        self[name] = value


def record(*groups: tuple[str, Any]) -> np.dtype:
    """A record type from (space-separated field names, their type) pairs."""
    fields = [(name, kind) for names, kind in groups for name in names.split()]
    return np.dtype((_Fields, np.dtype(fields, align=True)))


def padded_record(*groups: tuple[str, Any]) -> np.dtype:
    """A `record` of whole cache lines. With its vectors first, none of them straddles two."""
    return record(*groups, ("padding", (np.uint8, -record(*groups).itemsize % CACHE_LINE)))


def span(name: str, kind: Any) -> tuple[str, np.dtype]:
    """A field for an array that lies elsewhere. It is set as `<name>_span`, and read as `<name>`."""
    return f"{name}_span", record(("address count", np.int64), ("none", (kind, 0)))


def with_bytes(kind: np.dtype, **stretches: tuple[str, str]) -> np.dtype:
    """The same record type with more fields, each of which is the memory from one field up to another."""
    fields = {name: entry[:2] for name, entry in (kind.fields or {}).items()}
    for name, (first, end) in stretches.items():
        fields[name] = np.dtype((np.uint8, fields[end][1] - fields[first][1])), fields[first][1]
    formats, offsets = zip(*fields.values(), strict=True)
    layout = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": kind.itemsize}
    return np.dtype((_Fields, np.dtype(layout, align=True)))  # type: ignore[call-overload]


def aligned_zeros(*shape: int) -> Array:
    """Bytes that start on a cache line."""
    room = np.zeros(math.prod(shape) + CACHE_LINE, np.uint8)
    return np.ndarray(
        shape, np.uint8, room, -ctypes.addressof(ctypes.c_char.from_buffer(room.data)) % CACHE_LINE
    )
