"""Changing values in JSON text. The json module would lay it all out anew, so it only finds the values."""

import json
import re
from collections.abc import Iterator
from typing import Any

_NEXT = re.compile(r"[^\s,:]")  # The start of the next value, or the end of its list or object.


class JsonText:
    """A board's file. A new key goes first in its object."""

    def __init__(self, text: str) -> None:
        self._text = text

    def text(self) -> str:
        return self._text

    def table(self) -> dict[str, Any]:
        return {key: value for key, value in json.loads(self._text).items() if key != "$schema"}

    def source_of(self, key: str) -> str:
        return self._text[members(self._text, self._text.index("{"))[key]]

    def put(self, key: str, source: str, start: int | None = None) -> None:
        text, start = self._text, self._text.index("{") if start is None else start
        if (at := members(self._text, start).get(key)) is None:
            first = next(items(self._text, start)).start
            at, source = slice(first, first), f'"{key}": {source},{text[start + 1 : first] or " "}'
        self._text = text[: at.start] + source + text[at.stop :]

    def define(self, symbol: str, style: dict[str, Any]) -> None:
        legend = self.table().get("legend")
        self.put(
            "legend", patched(self.source_of("legend") if legend else "{}", (legend or {}) | {symbol: style})
        )

    def change(self, entry: int, keys: dict[str, int], pieces: list[dict[str, Any]]) -> None:
        text = self._text
        at = list(items(text, members(text, text.index("{"))["pegs"].start))[entry]
        if pieces:
            gap = text[len(text[: at.start].rstrip()) : at.start] or " "
            self._text = text[: at.start] + f",{gap}".join(map(json.dumps, pieces)) + text[at.stop :]
        for key, value in keys.items():
            self.put(key, json.dumps(value), at.start)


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
