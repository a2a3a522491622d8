"""Fetching ahead what the next boards will need, a few cache lines between each two stages of a round.

A CPU has only a dozen loads from memory under way. Asked for a whole board at once, it would stand and wait.
"""

from ..compiler import inlined
from ..compiler.scalars import address_of, prefetch
from ..state.records import CACHE_LINE, Array, Record
from .workspace import BallBatch

_MOST_FETCHED = 6144  # Bytes. More would push out what is in use.
_AT_ONCE = 4 * CACHE_LINE


@inlined
def want(stream: Record, memory: Array, share: int, shares: int) -> None:
    """Moves one of a batch's streams on, to one of equal shares of some bytes."""
    while stream.at < stream.end:
        _fetch(stream)
    size = len(memory) // shares
    stream.at = address_of(memory, share * size, size)
    stream.end = stream.at + min(size, _MOST_FETCHED)


@inlined
def fetch_some(batch: BallBatch) -> None:
    for stream in batch.streams:
        if stream.at < stream.end:
            _fetch(stream)


@inlined
def _fetch(stream: Record) -> None:
    for offset in range(0, _AT_ONCE, CACHE_LINE):
        prefetch(stream.at + offset)
    stream.at += _AT_ONCE
