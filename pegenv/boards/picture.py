"""A designer's picture: rows of characters that stand for pegs on a grid."""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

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


def styles_of(legend: Mapping[str, PegStyle]) -> dict[str, PegStyle]:
    """What each character of a picture stands for."""
    orange = legend.get("o", PegStyle(orange=True))
    return {"#": PegStyle(), "o": orange, "O": orange, **legend}


def draw(picture: str, legend: Mapping[str, PegStyle], width: int, height: int) -> Iterator[Peg]:
    """The picture's pegs, row by row, with its widest row centred on a board of that size."""
    styles, rows = styles_of(legend), rows_of(picture)
    left = (width - CELL * (max(map(len, rows.values())) - 1)) / 2
    for down, (line, row) in enumerate(rows.items()):
        for across, cell in enumerate(row):
            if cell == EMPTY:
                continue
            x, y = left + CELL * across, TOP + CELL * down
            where = f"picture, line {line}, column {across + 1}"
            if cell not in styles:
                raise BoardError(f"{where}: {_advice_on_symbol(cell)}")
            if not (0 <= x <= width and y <= height):
                mend = "more height or fewer rows" if y > height else "more width or fewer columns"
                raise BoardError(f"{where}: the peg falls off the {width} by {height} board; it needs {mend}")
            yield validate(Peg, {"x": x, "y": y, **dict(styles[cell])}, where)


def rows_of(picture: str) -> dict[int, str]:
    """The rows by the number of their line.

    Blank lines and a shared indent are an editor's doing; an uneven indent might be meant as a shift.
    """
    lines = enumerate(_plain(picture).splitlines(), start=1)
    rows = {line: text.expandtabs(4) for line, text in lines if text.strip()}
    if not rows:
        raise BoardError(f"picture: it is empty; draw rows of '#' (a peg), 'o' (an orange peg) and '{EMPTY}'")
    indents, first = {line: len(row) - len(row.lstrip()) for line, row in rows.items()}, min(rows)
    for line, indent in indents.items():
        if indent != indents[first]:
            raise BoardError(
                f"picture, line {line}: it is not indented like line {first}; "
                f"indent all rows alike, and write '{EMPTY}' for an empty cell"
            )
    return {line: row.strip() for line, row in rows.items()}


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
