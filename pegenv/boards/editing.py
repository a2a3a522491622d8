"""Changing a board's settings and orange pegs in its designer's own file, and keeping all the rest."""

from pathlib import Path
from string import ascii_letters

from pegenv.boards.board import Board, load_board
from pegenv.boards.bodies import Peg
from pegenv.boards.document import Document
from pegenv.boards.json_text import JsonText
from pegenv.boards.picture import EMPTY, PegStyle, rows_of, styles_of
from pegenv.boards.tiled import MAP_SUFFIXES
from pegenv.boards.tiled import editing as maps
from pegenv.boards.toml_text import TomlText
from pegenv.boards.units import changed_numbers
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath, encoded_like, read_text
from pegenv.support.saving import rewrite, write_atomically
from pegenv.support.tables import validate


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
        if _symbol_for(document.legend, style.model_copy(update={"orange": not style.orange}))
    ]
    return drawn + [pegs[0] for pegs in document.peg_ranges() if len(pegs) == 1]


def groupings(path: StrPath) -> list[list[range]]:
    """The ways to set `never_orange`, the least intrusive first: on whole entries, and then peg by peg."""
    if Path(path).suffix.lower() in MAP_SUFFIXES:  # An object is never taken apart.
        return [maps.peg_groups(path)]
    document = validate(Document, (file := _open(path)).table())
    whole = [range(peg, peg + 1) for peg in _cells(file)] + document.peg_ranges()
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
    _recolour(file, before.pegs, board.pegs)
    for key, value in changed_numbers(dict(before), dict(board)).items():
        file.put(key, str(value))
    if Board.from_dict({"name": board.name} | file.table()) != board:
        raise UserError(
            f"{path}: its text cannot be edited so, and nothing was written; save it as another kind of file"
        )
    return file.text()


def _open(path: StrPath) -> TomlText | JsonText:
    text = read_text(path)
    if Path(path).suffix.lower() == ".txt":
        text = f"picture = '''\n{text.rstrip()}\n'''\n"
    return JsonText(text) if text.lstrip().startswith("{") else TomlText(text)


def _recolour(file: TomlText | JsonText, old: tuple[Peg, ...], new: tuple[Peg, ...]) -> None:
    changes = [changed_numbers(dict(before), dict(after)) for before, after in zip(old, new, strict=True)]
    for peg, (place, style) in sorted(_cells(file).items()):
        if changes[peg]:
            legend, wanted = validate(Document, file.table()).legend, style.model_copy(update=changes[peg])
            if not (symbol := _symbol_for(legend, wanted)):
                symbol = next((each for each in "x" + ascii_letters if each not in styles_of(legend)), "?")
                motion = {"motion": wanted.motion.to_dict()} if wanted.motion else {}
                file.define(symbol, wanted.model_dump(exclude_defaults=True) | motion)
            picture = file.source_of("picture")
            file.put("picture", picture[:place] + symbol + picture[place + 1 :])
    # From the last, since one that is taken apart moves those after it.
    for entry, pegs in reversed(list(enumerate(validate(Document, file.table()).peg_ranges()))):
        if all(changes[peg] == changes[pegs[0]] for peg in pegs):
            if changes[pegs[0]]:
                file.change(entry, changes[pegs[0]], [])
        elif all("orange" not in changes[peg] for peg in pegs):
            file.change(entry, {}, [new[peg].to_dict() for peg in pegs])


def _cells(file: TomlText | JsonText) -> dict[int, tuple[int, PegStyle]]:
    """For the pegs of the picture, each one's place in the picture's source, and its style."""
    document, found = validate(Document, file.table()), dict[int, tuple[int, PegStyle]]()
    if document.picture is not None:
        symbols = "".join(rows_of(document.picture).values()).replace(EMPTY, "")
        for symbol, style in styles_of(document.legend).items():
            indices = [peg for peg, each in enumerate(symbols) if each == symbol]
            places = [place for place, each in enumerate(file.source_of("picture")) if each == symbol]
            if len(places) == len(indices):  # Otherwise escapes or comments hide which is which.
                found |= {peg: (place, style) for peg, place in zip(indices, places, strict=True)}
    return found


def _symbol_for(legend: dict[str, PegStyle], style: PegStyle) -> str | None:
    alike = (symbol for symbol, each in styles_of(legend).items() if dict(each) == dict(style))
    return next((symbol for symbol in alike if symbol not in "\"'\\"), None)
