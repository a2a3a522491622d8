"""A designer's picture: rows of characters that stand for pegs on a grid."""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, model_validator

from pegenv.boards.bodies import HitPoints, MoneyTier, Peg, PegKind
from pegenv.boards.motion import Motion
from pegenv.boards.units import Bounce, Size
from pegenv.support.errors import BoardError, quote
from pegenv.support.tables import Table, Word, validate

CELL = 64  # px from one peg to the next
TOP = 280  # px: the first row's y
EMPTY = "."


class PegStyle(Table):
    """What a peg is, wherever it stands. A legend may give the kind alone."""

    kind: Word[PegKind] = "normal"
    hp: HitPoints | None = None
    orange: bool = False
    money: MoneyTier = 0
    never_orange: bool = False
    radius: Size | None = None
    bounce: Bounce | None = None
    motion: Motion | None = None

    @model_validator(mode="before")
    @classmethod
    def _accept_kind_alone(cls, entry: Any) -> Any:
        return {"kind": entry} if isinstance(entry, str) else entry


def _check_symbol(text: str) -> str:
    symbol = _plain(text)
    if len(symbol) != 1 or symbol == EMPTY or symbol.isspace():
        raise ValueError(f"a legend's key is one character, other than '{EMPTY}' or a space")
    return symbol


def _join_rows(picture: Any) -> Any:
    """JSON has no strings of several lines, so a picture may be a list of rows."""
    is_rows = isinstance(picture, list | tuple) and all(isinstance(row, str) for row in picture)
    return "\n".join(picture) if is_rows else picture


Symbol = Annotated[str, AfterValidator(_check_symbol)]
Picture = Annotated[str, BeforeValidator(_join_rows)]


class _Row(NamedTuple):
    line: int
    indent: int
    cells: str


def draw(picture: str, legend: Mapping[str, PegStyle], width: int, height: int) -> Iterator[Peg]:
    """The picture's pegs, row by row, with its widest row centred on a board of that size."""
    orange = legend.get("o", PegStyle(orange=True))
    styles = {"#": PegStyle(), "o": orange, "O": orange, **legend}
    rows = _rows(picture)
    left = (width - CELL * (max(len(row.cells) for row in rows) - 1)) / 2
    for down, row in enumerate(rows):
        for across, cell in enumerate(row.cells):
            if cell == EMPTY:
                continue
            x, y = left + CELL * across, TOP + CELL * down
            where = f"picture, line {row.line}, column {across + 1}"
            if cell not in styles:
                raise BoardError(f"{where}: {_advice_on_symbol(cell)}")
            if not (0 <= x <= width and y <= height):
                mend = "more height or fewer rows" if y > height else "more width or fewer columns"
                raise BoardError(f"{where}: the peg falls off the {width} by {height} board; it needs {mend}")
            yield validate(Peg, {"x": x, "y": y, **dict(styles[cell])}, where)


def _rows(picture: str) -> list[_Row]:
    """Blank lines and a shared indent are an editor's doing; an uneven indent might be meant as a shift."""
    lines = [line.expandtabs(4) for line in _plain(picture).splitlines()]
    rows = [
        _Row(number, len(line) - len(line.lstrip()), line.strip())
        for number, line in enumerate(lines, start=1)
        if line.strip()
    ]
    if not rows:
        raise BoardError(f"picture: it is empty; draw rows of '#' (a peg), 'o' (an orange peg) and '{EMPTY}'")
    for row in rows:
        if row.indent != rows[0].indent:
            raise BoardError(
                f"picture, line {row.line}: it is not indented like line {rows[0].line}; "
                f"indent all rows alike, and write '{EMPTY}' for an empty cell"
            )
    return rows


def _advice_on_symbol(cell: str) -> str:
    if cell.isspace():
        return (
            f"a space inside a row may or may not be a cell; write '{EMPTY}' for an empty one, or remove it"
        )
    return (
        f"unknown character {quote(cell)}; use '#' (a peg), 'o' (an orange peg) or '{EMPTY}' (nothing), "
        "or define it in the legend of a TOML or JSON board"
    )


def _plain(text: str) -> str:
    """Undo what word processors do: an ellipsis is three dots, a no-break space is a space."""
    return unicodedata.normalize("NFKC", text)
