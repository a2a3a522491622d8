"""Changing values in JSON text. The json module would lay it all out anew, so it only finds the values."""

import json
import re
from collections.abc import Iterator
from typing import Any

_NEXT = re.compile(r"[^\s,:]")  # The start of the next value, or the end of its list or object.


def items(text: str, start: int) -> Iterator[slice]:
    """The values of the list that opens at `start`, or an object's keys and values in turn."""
    end = start + 1
    while (found := _NEXT.search(text, end)) and found[0] not in "]}":
        start = found.start()
        _, end = json.JSONDecoder().raw_decode(text, start)
        yield slice(start, end)


def members(text: str, start: int) -> dict[str, slice]:
    """The values of the object that opens at `start`."""
    both = items(text, start)
    return {json.loads(text[key]): value for key, value in zip(both, both, strict=True)}


def patched(text: str, new: Any) -> str:
    """Text that reads as `new`, and is the same as `text` wherever a value is."""
    old, start = json.loads(text), len(text) - len(text.lstrip())
    if old == new:
        return text
    if old and isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        kept = [(at, new[key]) for key, at in members(text, start).items()]
        added = [json.dumps({key: value})[1:-1] for key, value in new.items() if key not in old]
    elif old and isinstance(old, list) and isinstance(new, list) and len(old) <= len(new):
        kept = list(zip(items(text, start), new, strict=False))
        added = list(map(json.dumps, new[len(old) :]))
    else:
        return json.dumps(new)
    kept.sort(key=lambda each: -each[0].start)
    end = kept[0][0].stop
    text = text[:end] + "".join(f", {each}" for each in added) + text[end:]
    for at, value in kept:
        text = text[: at.start] + patched(text[at], value) + text[at.stop :]
    return text
