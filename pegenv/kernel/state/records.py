"""Record types, in which all of the kernel's data is held."""

from typing import Any, TypeAlias

import numpy as np

CACHE_LINE = 64  # Bytes.

# Names for annotations: a type checker cannot see into a record.
Record: TypeAlias = Any
Array: TypeAlias = np.ndarray


def record(*groups: tuple[str, Any]) -> np.dtype:
    """A record type from (space-separated field names, their type) pairs."""
    fields = [(name, kind) for names, kind in groups for name in names.split()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def padded_record(*groups: tuple[str, Any]) -> np.dtype:
    """A `record` of whole cache lines. With its vectors first, none of them straddles two."""
    return record(*groups, ("padding", (np.uint8, -record(*groups).itemsize % CACHE_LINE)))


def with_bytes(kind: np.dtype, field: str) -> np.dtype:
    """The same record type with one more field, `<field>_bytes`, which is that field's own memory."""
    fields = {name: entry[:2] for name, entry in (kind.fields or {}).items()}
    fields[f"{field}_bytes"] = np.dtype((np.uint8, fields[field][0].itemsize)), fields[field][1]
    formats, offsets = zip(*fields.values(), strict=True)
    layout = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": kind.itemsize}
    return np.dtype((np.record, np.dtype(layout, align=True)))  # type: ignore[call-overload]
