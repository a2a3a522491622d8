"""Changing a board's settings and orange pegs in its designer's own file, and keeping all the rest."""

import json
import re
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
from pegenv.errors import UserError
from pegenv.files import StrPath, read_text, write_atomically
from pegenv.tables import validate


class _Cell(NamedTuple):
    """A peg of the picture: its place in the picture's source, and its symbol in the other colour."""

    place: int
    other: str


class _Toml:
    def __init__(self, text: str) -> None:
        self._document: Any = tomlkit.parse(text)

    def text(self) -> str:
        return tomlkit.dumps(self._document)

    def table(self) -> dict[str, Any]:
        return self._document.unwrap()

    def source_of(self, key: str) -> str:
        return self._document.item(key).as_string()

    def put(self, key: str, source: str) -> None:
        if key in self._document:
            self._document[key] = tomlkit.value(source)
            return
        # tomlkit would put it last, which may be between a table and the comment about that table.
        opening = re.match(r"(?:[ \t]*(?:#.*)?\n)*?(?=[ \t]*[^#\s])", text := self.text())
        at = opening.end() if opening and not text[opening.end() :].lstrip().startswith("[") else 0
        self._document = tomlkit.parse(f"{text[:at]}{key} = {source}\n{text[at:]}")

    def colour(self, entry: int, orange: bool) -> None:
        self._document["pegs"][entry]["orange"] = orange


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


def save_edited(source: StrPath, board: Board, target: StrPath) -> None:
    """Write the text of `source` to `target`, changed only as far as is needed to give `board`.

    Raises:
        UserError: `board` differs in more than whole-number settings and the colours of `recolourable` pegs.
    """
    is_map = Path(source).suffix.lower() in MAP_SUFFIXES
    text = maps.edited(source, board, target) if is_map else _edited(source, board)
    write_atomically(target, text.replace("\n", "\r\n") if b"\r\n" in Path(source).read_bytes() else text)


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
        if (
            key != "format"
            and isinstance(value := getattr(board, key), int)
            and value != getattr(before, key)
        ):
            file.put(key, str(value))
    if Board.from_dict({"name": board.name} | file.table()) != board:
        raise UserError(f"{path}: it no longer holds the board that was read from it; nothing was written")
    return file.text()


def _open(path: StrPath) -> _Toml | _Json:
    text, suffix = read_text(path), Path(path).suffix.lower()
    if suffix == ".txt":
        text = f"picture = '''\n{text.rstrip()}\n'''\n"
    kind = _Json if suffix == ".json" or text.lstrip().startswith("{") else _Toml
    try:
        kind(text).table()
    except ValueError:  # It was loaded, so these are the no-break spaces of text that was copied from a page.
        text = text.replace("\xa0", " ")
    return kind(text)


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
