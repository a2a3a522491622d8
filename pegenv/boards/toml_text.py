"""Changing a board's keys in TOML text, and keeping all the rest."""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from pegenv.boards.writing import as_toml, inline_toml

# A table's header, or a line of a list or a string that is like one.
_HEADER = re.compile(r"(?m)^(?=[ \t]*\[.*\][ \t]*(?:#.*)?$)")
# A new key goes before the first. If there is none, it stays clear of a comment about the first table.
_BEFORE_KEYS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?=[ \t]*[^#\s])|(?s:.*\n\n)|#:schema.*\n|")


class TomlText:
    """The text is cut before each table and edited in parts, since tomlkit would gather all `[[pegs]]`."""

    def __init__(self, text: str) -> None:
        first, *pieces = _HEADER.split(text)
        self._parts = [first]
        for piece in pieces:
            try:
                tomllib.loads(self._parts[-1])
            except ValueError:
                self._parts[-1] += piece
            else:
                self._parts.append(piece)

    def text(self) -> str:
        return "".join(self._parts)

    def table(self) -> dict[str, Any]:
        return tomllib.loads(self.text())

    def source_of(self, key: str) -> str:
        settings: Any = tomlkit.parse(self._parts[0])
        return settings.item(key).as_string()

    def put(self, key: str, source: str) -> None:
        if key in (settings := tomlkit.parse(text := self._parts[0])):
            settings[key] = tomlkit.value(source)
            self._parts[0] = settings.as_string()
        else:
            self._parts[0] = _BEFORE_KEYS.sub(rf"\g<0>{key} = {source}\n", text, count=1)

    def define(self, symbol: str, style: dict[str, Any]) -> None:
        source = inline_toml(style)
        for at, part in enumerate(self._parts):
            if re.match(r"\s*\[\W*legend\W*\]", part):
                self._parts[at] = part.replace("\n", f"\n{symbol} = {source}\n", 1)
                return
        if isinstance(legend := tomlkit.parse(self._parts[0]).get("legend"), InlineTable):
            self.put("legend", f"{{ {symbol} = {source}{',' * bool(legend)}{legend.as_string()[1:]}")
        else:
            self.put(f"legend.{symbol}", source)

    def change(self, entry: int, keys: dict[str, int], pieces: list[dict[str, Any]]) -> None:
        """Set an entry's keys, or put `pieces` in its place. A table that gives way stays as a comment."""
        lists = [at for at, part in enumerate(self._parts) if type(tomllib.loads(part).get("pegs")) is list]
        at, entry = (0, entry) if lists == [0] else (lists[entry], 0)
        while pieces and at and re.match(r"\s*\[\s*pegs\s*\.", "".join(self._parts[at + 1 : at + 2])):
            self._parts[at] += self._parts.pop(at + 1)
        lines, tail = re.findall(".+\n?|\n", self._parts[at]), ""
        while at and lines[-1].lstrip()[:1] in "#":  # Closing comments are about the next table.
            tail = lines.pop() + tail
        if pieces and at:
            tables = re.sub(r"  # \d+", "", as_toml({"pegs": pieces}))
            self._parts[at] = "".join(f"# {line.rstrip()}\n" for line in lines) + tables[1:] + tail
            return
        part: Any = tomlkit.parse("".join(lines))
        part["pegs"][entry].update(keys)
        if pieces:
            part["pegs"][entry] = tomlkit.value(inline_toml(pieces[0]))
            for number, piece in enumerate(pieces[1:], entry + 1):
                part["pegs"].insert(number, tomlkit.value(inline_toml(piece)))
        self._parts[at] = part.as_string() + tail
