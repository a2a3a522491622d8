"""Changing a board's settings and orange pegs in its designer's own file, and keeping all the rest."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from pegenv.boards.board import Board, load_board
from pegenv.boards.document import Document
from pegenv.boards.json_text import items, members
from pegenv.boards.picture import EMPTY, PegStyle
from pegenv.boards.settings import Settings
from pegenv.boards.tiled import MAP_SUFFIXES
from pegenv.boards.tiled import editing as maps
from pegenv.support.errors import UserError
from pegenv.support.files import StrPath, encoded_like, read_text, rewrite, write_atomically
from pegenv.support.tables import validate

_HEADER = re.compile(
    r"(?m)^(?=[ \t]*\[.*\][ \t]*(?:#.*)?$)"
)  # Or a line of a list or a string that is like one.
# A new key goes before the first. If there is none, it stays clear of a comment about the first table.
_BEFORE_KEYS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?=[ \t]*[^#\s])|(?s:.*\n\n)|#:schema.*\n|")


class _Cell(NamedTuple):
    """A peg of the picture: its place in the picture's source, and its symbol in the other colour."""

    place: int
    other: str


class _Toml:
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

    def colour(self, entry: int, orange: bool) -> None:
        lists = [at for at, part in enumerate(self._parts) if type(tomllib.loads(part).get("pegs")) is list]
        at, entry = (0, entry) if lists == [0] else (lists[entry], 0)
        lines, tail = re.findall(".+\n?|\n", self._parts[at]), ""
        while at and lines[-1].lstrip()[:1] in "#":  # Closing comments are about the next table.
            tail = lines.pop() + tail
        part: Any = tomlkit.parse("".join(lines))
        part["pegs"][entry]["orange"] = orange
        self._parts[at] = part.as_string() + tail


class _Json:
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

    def colour(self, entry: int, orange: bool) -> None:
        pegs = list(items(self._text, members(self._text, self._text.index("{"))["pegs"].start))
        self.put("orange", json.dumps(orange), pegs[entry].start)


def can_keep(source: StrPath, target: StrPath) -> bool:
    """Whether a file of the kind `target` can hold the text of `source`, and any settings."""
    kinds = Path(source).suffix.lower(), Path(target).suffix.lower()
    return kinds == (".txt", ".toml") or kinds[0] == kinds[1] != ".txt"


def recolourable(path: StrPath) -> list[int]:
    """The pegs whose colour the file states singly, unlike those of a layout, a rail or a mirrored entry."""
    if Path(path).suffix.lower() in MAP_SUFFIXES:
        return maps.single_pegs(path)
    return list(_colours(_open(path)))


def edited(source: StrPath, board: Board, target: StrPath) -> bytes:
    """The bytes of `source` for `target`, changed only as far as is needed to give `board`.

    Raises:
        UserError: `board` differs in more than whole-number settings and the colours of `recolourable` pegs.
    """
    is_map = Path(source).suffix.lower() in MAP_SUFFIXES
    return encoded_like(source, maps.edited(source, board, target) if is_map else _edited(source, board))


def save_edited(source: StrPath, board: Board, target: StrPath) -> None:
    write = rewrite if same_file(source, target) else write_atomically
    write(target, edited(source, board, target))


def same_file(source: StrPath, target: StrPath) -> bool:
    return Path(target).exists() and Path(target).samefile(source)


def _edited(path: StrPath, board: Board) -> str:
    before, file = load_board(path), _open(path)
    for peg, place in _colours(file).items():
        if peg >= len(board.pegs) or board.pegs[peg].orange == before.pegs[peg].orange:
            continue
        if isinstance(place, _Cell):
            picture = file.source_of("picture")
            file.put("picture", picture[: place.place] + place.other + picture[place.place + 1 :])
        else:
            file.colour(place, board.pegs[peg].orange)
    for key in Settings.model_fields:
        if isinstance(value := getattr(board, key), int) and value != getattr(before, key):
            file.put(key, str(value))
    if Board.from_dict({"name": board.name} | file.table()) != board:
        raise UserError(
            f"{path}: its text cannot be edited so, and nothing was written; save it as another kind of file"
        )
    return file.text()


def _open(path: StrPath) -> _Toml | _Json:
    text = read_text(path)
    if Path(path).suffix.lower() == ".txt":
        text = f"picture = '''\n{text.rstrip()}\n'''\n"
    return _Json(text) if text.lstrip().startswith("{") else _Toml(text)


def _colours(file: _Toml | _Json) -> dict[int, _Cell | int]:
    """Where each peg's colour is stated: in a cell of the picture, or in an entry of `pegs`."""

    def count(**keys: Any) -> int:
        return len(document.model_copy(update={"picture": None, "pegs": ()} | keys).expanded()["pegs"])

    document = validate(Document, file.table())
    first = count(picture=document.picture)
    found: dict[int, _Cell | int] = dict(_cells(document, file.source_of("picture"), first)) if first else {}
    for number, entry in enumerate(document.pegs):
        if (made := count(pegs=(entry,))) == 1:
            found[first] = number
        first += made
    return found


def _cells(document: Document, source: str, pegs: int) -> Iterator[tuple[int, _Cell]]:
    orange = document.legend.get("o", PegStyle(orange=True))
    styles = {"#": PegStyle(), "o": orange, "O": orange, **document.legend}
    symbols = [each for each in document.picture or "" if each != EMPTY and not each.isspace()]
    for symbol, style in styles.items() if len(symbols) == pegs else ():
        flipped = style.model_copy(update={"orange": not style.orange})
        others = [other for other in styles if dict(styles[other]) == dict(flipped) and other not in "\"'\\"]
        indices = [peg for peg, each in enumerate(symbols) if each == symbol]
        places = [place for place, each in enumerate(source) if each == symbol]
        if others and len(places) == len(indices):  # Otherwise escapes or comments hide which is which.
            yield from ((peg, _Cell(place, others[0])) for peg, place in zip(indices, places, strict=True))
