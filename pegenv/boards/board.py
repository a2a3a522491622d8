"""The board: immutable, and playable by construction."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from pegenv.boards.backslashes import ADVICE, refuse_joined_rows
from pegenv.boards.bodies import Fixture, Peg
from pegenv.boards.document import Document, refuse_if_crowded, refuse_if_off_board
from pegenv.boards.records import records_of, remember
from pegenv.boards.settings import FORMAT, Settings, as_name
from pegenv.boards.tiled import MAP_SUFFIXES, Drawing, map_text
from pegenv.boards.units import tidy
from pegenv.boards.writing import as_json, as_toml
from pegenv.support.errors import BoardError, BoardWarning, UserError, quote
from pegenv.support.reading import StrPath, read_table, read_text, refuse_newer_format
from pegenv.support.saving import write_atomically
from pegenv.support.tables import checked_integer, validate, within

WRITERS: dict[str, Any] = {".toml": as_toml, ".json": as_json} | dict.fromkeys(MAP_SUFFIXES, map_text)
BOARD_SUFFIXES = (*WRITERS, ".txt")
_RARE_KEYS = (
    "rail_range", "power_range", "aim_steps", "random_orange", "stuck", "ball_life", "score_balls", "physics",
    "waive",
)  # fmt: skip


class Board(Settings):
    """Settings, pegs and fixtures, which never change. Its attributes are the keys in docs/boards.md.

    Make one with `load_board`, `make_level` or `Board.from_dict({"picture": "#o#", "balls": 3})`.
    """

    pegs: tuple[Peg, ...]
    fixtures: tuple[Fixture, ...] = ()

    @property
    def bodies(self) -> tuple[Fixture | Peg, ...]:
        """Everything on the board, in the order in which the kernel numbers it."""
        return (*self.fixtures, *self.pegs)

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> Self:
        """The board that a file with the keys of `table` describes.

        Raises:
            BoardError: A key is unknown, a value is wrong, or the board could not be played.
        """
        if not isinstance(table, Mapping):
            raise BoardError(f"a board is a table of keys, not {quote(table)}")
        try:
            refuse_newer_format(table, FORMAT)
            entries = table.get("pegs"), table.get("fixtures")
            refuse_if_crowded(*(len(each) if isinstance(each, list | tuple) else 0 for each in entries))
            return validate(cls, validate(Document, dict(table)).expanded())
        except UserError as error:
            raise BoardError(str(error)) from None

    def to_dict(self) -> dict[str, Any]:
        """Plain data from which `from_dict` makes an equal board."""
        changed_columns = self.ball_kinds.model_dump(exclude_defaults=True)
        table = {key: tidy(value) for key, value in self} | {
            "ball_kinds": {kind: columns for kind, columns in changed_columns.items() if columns},
            "pegs": [peg.to_dict() for peg in self.pegs],
            "fixtures": [fixture.to_dict() for fixture in self.fixtures],
        }
        unused = {key for key in ("biome", "grip", "quota", "ball_kinds", "fixtures") if not table[key]}
        unused |= {key for key in _RARE_KEYS if getattr(self, key) == Settings.model_fields[key].default}
        return {key: value for key, value in table.items() if key not in unused}

    def replace(self, **changes: Any) -> Self:
        """A copy with `changes` to its file's keys, as in `replace(balls=5)`.

        Raises:
            BoardError: As `from_dict` does.
        """
        if changes.keys() == {"pegs"} and isinstance(pegs := changes["pegs"], list | tuple):
            old = set(map(id, self.pegs))
            with suppress(ValueError):  # The long way expands a shorthand, and words a fault.
                return self._with_pegs(list(pegs), [at for at, peg in enumerate(pegs) if id(peg) not in old])
        keys = dict(self)
        if not self.quota:
            del keys["objective"]  # It is the default, and unsaid it refuses a quota that would not count.
        return self.from_dict(keys | changes)

    def replace_peg(self, index: int, **changes: Any) -> Self:
        """A copy with keys of one peg changed: `replace_peg(3, x=200, orange=True)`. It is quick.

        Args:
            index: Into `pegs`.
            **changes: A peg's keys.

        Raises:
            ValueError: There is no such peg, or the board could not be played.
        """
        index = checked_integer("index", index, 0, len(self.pegs) - 1)
        pegs: list[Any] = list(self.pegs)
        pegs[index] = vars(pegs[index]) | changes
        with suppress(ValueError):
            return self._with_pegs(pegs.copy(), [index])
        return self.replace(pegs=pegs)

    def _with_pegs(self, pegs: list[Any], new: list[int]) -> Self:
        """The short way to `replace`, which checks only the pegs that are `new`."""
        for index in new:
            entry = pegs[index]
            pegs[index] = peg = Peg.model_validate(vars(entry) if isinstance(entry, Peg) else entry)
            refuse_if_off_board(peg, self, "")
            remember(peg)
        board = self.model_copy(update={"pegs": tuple(pegs)})
        board._check_counts()
        return board

    def save(self, path: StrPath) -> None:
        """Write the board, whole or not at all.

        Args:
            path: Its ending, .toml, .json, .tmx or .tmj, picks the format.

        Raises:
            BoardError: The name has another ending.
            OSError: The file cannot be written.
        """
        write = WRITERS.get(Path(path).suffix.lower())
        if write is None:
            raise BoardError(
                f"{path}: a board is saved as .toml or .json, or for Tiled as .tmx or .tmj; end the name so"
            )
        table = self.to_dict()
        write_atomically(path, map_text(table, Path(path)) if write is map_text else write(table))

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """A pickle of an earlier release keeps the rules of its day."""
        super().__setstate__(state | {"__dict__": {"physics": 1} | state["__dict__"] | {"format": FORMAT}})

    def __repr__(self) -> str:
        contents = f"{len(self.pegs)} pegs, {len(self.fixtures)} fixtures"
        return f"<Board {self.name!r}: {self.width} by {self.height} px, {contents}>"

    __str__ = __repr__

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        self._check_counts()
        for key in ("pegs", "fixtures"):
            for index, body in enumerate(getattr(self, key)):
                refuse_if_off_board(body, self, f"{key}[{index}]")
        records_of(self.bodies)  # So that queueing the board is quick from the first time.
        return self

    def _check_counts(self) -> None:
        refuse_if_crowded(len(self.pegs), len(self.fixtures))
        if self.random_orange:
            free = sum([not (peg.orange or peg.never_orange) for peg in self.pegs])
            if self.random_orange > free:
                raise ValueError(f"random_orange: only {free} pegs can turn orange; make it at most that")
        elif self.objective == "clear" and not any(peg.orange for peg in self.pegs):
            raise ValueError(
                "pegs: none is orange, so the board can never be cleared; "
                "give one orange = true, draw an 'o' in the picture, or set random_orange"
            )


def stored_board(table: Mapping[str, Any]) -> Board:
    """The board of a stored game. Unlike a board's own file, one before format 3 was played by physics 1."""
    return Board.from_dict({"physics": 1, **table} if table.get("format", 1) in (1, 2) else table)


def load_board(path: StrPath) -> Board:
    """Read a `.toml` or `.json` board, a Tiled map in `.tmx` or `.tmj`, or a bare picture in `.txt`.

    Its name defaults to the file's. What a map has and a board cannot, such as text, gives a warning.

    Raises:
        BoardError: The file cannot be read or played. The message names the file, the key and the mend.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in BOARD_SUFFIXES:
        raise BoardError(
            f"{path}: a board's file ends in .toml, .json, .tmx, .tmj, or .txt for a bare picture"
        )
    if suffix in MAP_SUFFIXES:
        return _load_map(path)
    try:
        table = {"picture": read_text(path)} if suffix == ".txt" else read_table(path)
    except UserError as error:
        advice = f"; if that is a row of pegs, {ADVICE}" if "Unescaped" in str(error) else ""
        raise BoardError(f"{error}{advice}") from None
    if table.get("type") == "map" and "layers" in table:
        raise BoardError(f"{path}: this is a map from Tiled; end its name with .tmj")
    table.pop("$schema", None)  # How a JSON file tells an editor where its schema is.
    try:
        if suffix == ".toml":
            refuse_joined_rows(read_text(path), table)
        return Board.from_dict({"name": as_name(Path(path).stem)} | table)
    except BoardError as error:
        raise BoardError(within(path, error)) from None


def _load_map(path: StrPath) -> Board:
    drawing = Drawing(path)
    try:
        drawing.read()
        return Board.from_dict(drawing.table)
    except BoardError as error:
        raise BoardError(drawing.explained(error)) from None
    except UserError as error:
        raise BoardError(str(error)) from None
    finally:
        for note in drawing.notes:  # They may be why it does not load.
            warnings.warn(note, BoardWarning, stacklevel=3)


def board_files(folder: StrPath) -> list[Path]:
    """A folder's boards, 2.toml before 10.toml, without the hidden files that editors and archivers leave."""
    files = [
        path
        for path in Path(folder).iterdir()
        if path.suffix.lower() in BOARD_SUFFIXES
        and not path.name.startswith((".", "~$"))
        and not path.is_dir()
    ]
    if not files:
        raise BoardError(f"{folder}: the folder holds no board files ({', '.join(BOARD_SUFFIXES)})")
    return sorted(
        files, key=lambda path: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name), path)
    )
