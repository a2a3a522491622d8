"""Changing a board's settings and orange pegs in its designer's own file, and keeping all the rest."""

import json
import re
import tomllib
from itertools import accumulate, pairwise, starmap
from pathlib import Path
from string import ascii_letters
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from pegenv.boards.board import Board, load_board
from pegenv.boards.bodies import Peg
from pegenv.boards.document import Document
from pegenv.boards.json_text import items, members, patched
from pegenv.boards.picture import EMPTY, PegStyle
from pegenv.boards.settings import Settings
from pegenv.boards.tiled import MAP_SUFFIXES
from pegenv.boards.tiled import editing as maps
from pegenv.boards.writing import as_toml
from pegenv.support.errors import UserError
from pegenv.support.files import StrPath, encoded_like, read_text, rewrite, write_atomically
from pegenv.support.tables import validate

_HEADER = re.compile(
    r"(?m)^(?=[ \t]*\[.*\][ \t]*(?:#.*)?$)"
)  # Or a line of a list or a string that is like one.
# A new key goes before the first. If there is none, it stays clear of a comment about the first table.
_BEFORE_KEYS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?=[ \t]*[^#\s])|(?s:.*\n\n)|#:schema.*\n|")
_COLOURS = ("orange", "never_orange")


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

    def define(self, symbol: str, style: dict[str, Any]) -> None:
        source = _inline(style)
        for at, part in enumerate(self._parts):
            if re.match(r"\s*\[\W*legend\W*\]", part):
                self._parts[at] = part.replace("\n", f"\n{symbol} = {source}\n", 1)
                return
        if isinstance(legend := tomlkit.parse(self._parts[0]).get("legend"), InlineTable):
            self.put("legend", f"{{ {symbol} = {source}{',' * bool(legend)}{legend.as_string()[1:]}")
        else:
            self.put(f"legend.{symbol}", source)

    def change(self, entry: int, keys: dict[str, bool], pieces: list[dict[str, Any]]) -> None:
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
            part["pegs"][entry] = tomlkit.value(_inline(pieces[0]))
            for number, piece in enumerate(pieces[1:], entry + 1):
                part["pegs"].insert(number, tomlkit.value(_inline(piece)))
        self._parts[at] = part.as_string() + tail


def _inline(table: dict[str, Any]) -> str:
    """Of keys and values that have no spaces or colons."""
    return re.sub(r'"(\w+)": ', r"\1 = ", json.dumps(table)).replace("{", "{ ").replace("}", " }")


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

    def define(self, symbol: str, style: dict[str, Any]) -> None:
        legend = self.table().get("legend")
        self.put(
            "legend", patched(self.source_of("legend") if legend else "{}", (legend or {}) | {symbol: style})
        )

    def change(self, entry: int, keys: dict[str, bool], pieces: list[dict[str, Any]]) -> None:
        text = self._text
        at = list(items(text, members(text, text.index("{"))["pegs"].start))[entry]
        if pieces:
            gap = text[len(text[: at.start].rstrip()) : at.start] or " "
            self._text = text[: at.start] + f",{gap}".join(map(json.dumps, pieces)) + text[at.stop :]
        for key, value in keys.items():
            self.put(key, json.dumps(value), at.start)


def can_keep(source: StrPath, target: StrPath) -> bool:
    """Whether a file of the kind `target` can hold the text of `source`, and any settings."""
    kinds = Path(source).suffix.lower(), Path(target).suffix.lower()
    return kinds == (".txt", ".toml") or kinds[0] == kinds[1] != ".txt"


def recolourable(path: StrPath) -> list[int]:
    """The pegs whose colour the file states singly, unlike those of a layout, a rail or a mirrored entry."""
    if Path(path).suffix.lower() in MAP_SUFFIXES:
        return [pegs[0] for pegs in maps.peg_groups(path) if len(pegs) == 1]
    document = validate(Document, (file := _open(path)).table())
    drawn = [
        peg
        for peg, (_, style) in _cells(file).items()
        if _symbol_for(document, style.model_copy(update={"orange": not style.orange}))
    ]
    return drawn + [pegs[0] for pegs in _entries(document) if len(pegs) == 1]


def groupings(path: StrPath) -> list[list[range]]:
    """The ways to set `never_orange`, the least intrusive first: on whole entries, and then peg by peg."""
    if Path(path).suffix.lower() in MAP_SUFFIXES:  # An object is never taken apart.
        return [maps.peg_groups(path)]
    file = _open(path)
    whole = [range(peg, peg + 1) for peg in _cells(file)] + _entries(validate(Document, file.table()))
    return [whole, [range(peg, peg + 1) for pegs in whole for peg in pegs]]


def edited(source: StrPath, board: Board, target: StrPath) -> bytes:
    """The bytes of `source` for `target`, changed only as far as is needed to give `board`.

    Raises:
        UserError: `board` differs in more than whole-number settings, the colours of `recolourable` pegs,
            and the `never_orange` of `groupings`.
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
    if len(board.pegs) == len(before.pegs):
        _recolour(file, before.pegs, board.pegs)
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


def _recolour(file: _Toml | _Json, old: tuple[Peg, ...], new: tuple[Peg, ...]) -> None:
    def changes(peg: int) -> dict[str, bool]:
        return {key: value for key, value in new[peg] if key in _COLOURS and value != getattr(old[peg], key)}

    for peg, (place, style) in sorted(_cells(file).items()):
        if changes(peg):
            document, wanted = validate(Document, file.table()), style.model_copy(update=changes(peg))
            if not (symbol := _symbol_for(document, wanted)):
                symbol = next((each for each in "x" + ascii_letters if each not in _styles(document)), "?")
                motion = {"motion": wanted.motion.to_dict()} if wanted.motion else {}
                file.define(symbol, wanted.model_dump(exclude_defaults=True) | motion)
            picture = file.source_of("picture")
            file.put("picture", picture[:place] + symbol + picture[place + 1 :])
    # From the last, since one that is taken apart moves those after it.
    for entry, pegs in reversed(list(enumerate(_entries(validate(Document, file.table()))))):
        if all(changes(peg) == changes(pegs[0]) for peg in pegs):
            if changes(pegs[0]):
                file.change(entry, changes(pegs[0]), [])
        elif all("orange" not in changes(peg) for peg in pegs):
            file.change(entry, {}, [new[peg].to_dict() for peg in pegs])


def _entries(document: Document) -> list[range]:
    """The pegs that each entry of `pegs` makes."""
    counts = [_count(document, pegs=(entry,)) for entry in document.pegs]
    return list(
        starmap(range, pairwise(accumulate(counts, initial=_count(document, picture=document.picture))))
    )


def _count(document: Document, **keys: Any) -> int:
    return len(document.model_copy(update={"picture": None, "pegs": ()} | keys).expanded()["pegs"])


def _cells(file: _Toml | _Json) -> dict[int, tuple[int, PegStyle]]:
    """For the pegs of the picture, each one's place in the picture's source, and its style."""
    document, found = validate(Document, file.table()), dict[int, tuple[int, PegStyle]]()
    symbols = [each for each in document.picture or "" if each != EMPTY and not each.isspace()]
    if symbols and len(symbols) == _count(document, picture=document.picture):
        for symbol, style in _styles(document).items():
            indices = [peg for peg, each in enumerate(symbols) if each == symbol]
            places = [place for place, each in enumerate(file.source_of("picture")) if each == symbol]
            if len(places) == len(indices):  # Otherwise escapes or comments hide which is which.
                found |= {peg: (place, style) for peg, place in zip(indices, places, strict=True)}
    return found


def _styles(document: Document) -> dict[str, PegStyle]:
    orange = document.legend.get("o", PegStyle(orange=True))
    return {"#": PegStyle(), "o": orange, "O": orange, **document.legend}


def _symbol_for(document: Document, style: PegStyle) -> str | None:
    alike = (symbol for symbol, each in _styles(document).items() if dict(each) == dict(style))
    return next((symbol for symbol in alike if symbol not in "\"'\\"), None)
