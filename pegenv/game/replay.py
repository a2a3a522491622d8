"""Replays: a board, the shots played on it, and the game's hash after each."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field, Strict

from pegenv.boards import Board
from pegenv.boards.board import stored_board
from pegenv.boards.settings import MAX_NAME_LENGTH, as_name
from pegenv.boards.units import tidy
from pegenv.game import Game
from pegenv.kernel.rules.constants import MAX_WAIT, ONE
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath, read_table, refuse_newer_format
from pegenv.support.saving import claimed, write_atomically
from pegenv.support.tables import Table, validate, within

FORMAT = 2
MAX_SHOTS = 3000  # the longest game: 1,000 balls, and as many back from the bucket and from scores


class ReplayError(UserError):
    """A replay that cannot be read, or that does not play out as it was recorded."""


class Shot(NamedTuple):
    rail_t: int
    aim: int
    power: int
    wait: int = 0


@dataclass(frozen=True)
class Replay:
    """One game, whole or begun: the `shots` that `player` made, and the game's `hashes` after each.

    `board` is the board as played, so `stretch` and the orange pegs that were dealt are already in it.
    """

    board: Board
    shots: tuple[Shot, ...]
    hashes: tuple[int, ...]
    player: str = ""
    stretch: float = 1.0

    @classmethod
    def of(
        cls, board: Board, shots: Iterable[Sequence[int]], *, player: str = "", stretch: float = 1.0
    ) -> "Replay":
        """Play `shots`, each (rail_t, aim, power) and perhaps a wait, on a new game and record the hashes.

        Args:
            board: Its `random_orange` is dealt with seed 0. For another deal, give a game's `board`.
            shots: In order. The game need not be finished.
            player: Who played, for the record.
            stretch: How far the board was widened, for the record.

        Raises:
            ReplayError: A shot is illegal, or comes after the end of the game.
        """
        game, played, hashes = Game(board), [], []
        for number, shot in enumerate(shots, 1):
            _shoot(game, shot, number)
            played.append(Shot(*map(int, shot)))
            hashes.append(game.hash())
        return cls(game.board, tuple(played), tuple(hashes), as_name(player), stretch)

    def verify(self) -> Game:
        """Play the shots again, and return the game after the last.

        Raises:
            ReplayError: At the first shot that differs.
        """
        game = Game(self.board)
        for number, (shot, recorded) in enumerate(zip(self.shots, self.hashes, strict=True), 1):
            _shoot(game, shot, number)
            if game.hash() != recorded:
                raise ReplayError(
                    f"shot {number} of {len(self.shots)} differs: "
                    f"the replay has the hash {recorded:016x}, the game reaches {game.hash():016x}"
                )
        return game

    def save(self, path: StrPath) -> None:
        """Write the replay to `path` as JSON. The file appears whole or not at all.

        Raises:
            OSError: The file cannot be written.
        """
        write_atomically(path, self.to_json() + "\n")

    def to_json(self) -> str:
        """The text of a replay file."""
        shots = [
            {**shot._asdict(), "hash": f"{state:016x}"}
            for shot, state in zip(self.shots, self.hashes, strict=True)
        ]
        table = {"format": FORMAT, "player": self.player, "stretch": self.stretch, "shots": shots}
        stored = validate(_ReplayFile, table | {"board": self.board.to_dict()})  # Never write the unreadable.
        return json.dumps(stored.model_dump(), separators=(",", ":"))


def save_numbered(replay: Replay, folder: Path) -> Path:
    """Save it under its board's name, as the first of `name-1.json`, `name-2.json`, ... that is free."""
    stem = "-".join(re.findall(r"\w+", replay.board.name[:50])) or "replay"
    number = 1
    while True:
        try:
            with claimed(path := folder / f"{stem}-{number}.json"):
                replay.save(path)
            return path
        except FileExistsError:
            number += 1


def load_replay(path: StrPath) -> Replay:
    """Read a replay file without playing it: `Replay.verify` does that.

    Raises:
        ReplayError: The file cannot be read, is no replay, or is of a newer format.
    """
    try:
        return _from_table(read_table(path), path)
    except UserError as error:
        raise ReplayError(str(error)) from None


def _from_table(table: dict[str, Any], path: StrPath) -> Replay:
    if not table.keys() & {"pegs", "picture"}:  # A board's formats are counted apart.
        refuse_newer_format(table, FORMAT, path)
    if "shots" not in table:
        raise UserError(f"{path}: this is not a replay: it has no shots")
    stored = validate(_ReplayFile, table, path)
    try:
        board = stored_board(stored.board)
    except UserError as error:
        raise UserError(within(f"{path}: board", error)) from None
    shots = tuple(Shot(shot.rail_t, shot.aim, shot.power, shot.wait) for shot in stored.shots)
    hashes = tuple(int(shot.hash, 16) for shot in stored.shots)
    return Replay(board, shots, hashes, stored.player, stored.stretch)


def _shoot(game: Game, shot: Sequence[int], number: int) -> None:
    if game.terminated:
        raise ReplayError(f"shot {number} comes after the end of the game")
    try:
        game.shoot(*(tidy(float(part)) if isinstance(part, float | np.floating) else part for part in shot))
    except (TypeError, ValueError) as error:
        raise ReplayError(f"shot {number} cannot be played: {error}") from None


_Whole = BeforeValidator(tidy)  # JSON has one kind of number, and other programs write 3893 as 3893.0.


class _StoredShot(Table):
    rail_t: Annotated[int, Strict(), Field(ge=0, le=ONE), _Whole]
    aim: Annotated[int, Strict(), Field(ge=-84 * 256, le=84 * 256), _Whole]
    power: Annotated[int, Strict(), Field(ge=0, le=ONE), _Whole]
    wait: Annotated[int, Strict(), Field(ge=0, le=MAX_WAIT), _Whole] = 0
    # Text, because JavaScript's JSON reader rounds integers above 2^53.
    hash: Annotated[str, Field(pattern="^[0-9a-fA-F]{16}$")]


class _ReplayFile(Table):
    format: Annotated[int, Strict(), Field(ge=1), _Whole]
    player: Annotated[str, Field(max_length=MAX_NAME_LENGTH)] = ""
    stretch: Annotated[float, Strict(), Field(ge=1, le=1.5)] = 1.0
    shots: Annotated[list[_StoredShot], Field(max_length=MAX_SHOTS)]
    board: dict[str, Any]
