"""Where an environment's levels come from: a generated family, or the user's boards."""

import functools
import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pegenv.boards import Board, board_files, load_board
from pegenv.boards.packing import pack, put_settings
from pegenv.boards.settings import Settings
from pegenv.envs.options import Options
from pegenv.envs.step import FROM_LIBRARY, SETUP
from pegenv.errors import UserError, quote
from pegenv.game import ball_kinds
from pegenv.kernel.rules.records import Array
from pegenv.kernel.rules.state import RULES
from pegenv.levels.build import NUMBERS, ROW_SIZES, Family, family_named, make_level
from pegenv.levels.classic import SPLIT_SIZE, SPLITS
from pegenv.levels.presets import preset_named, with_preset
from pegenv.saving import hash_game
from pegenv.tables import checked_integer, plain

MAX_BOARDS = 100_000


class Source:
    """The levels that an environment can play. It never changes, so forks share it."""

    def __init__(self, options: Options, players: Any = 1) -> None:
        self._options, self.given_players = options, plain(players)
        self.given = read_boards(options.board)
        self.boards = [with_preset(board, options.preset) for board in self.given]
        family = family_named(options.family)
        self.numbers = range(len(self.boards)) if self.boards else NUMBERS[family]
        self.arc = min((board.arc for board in self.boards), default=Settings().arc)
        packed = [pack(board, self.kinds(level)) for level, board in enumerate(self.boards)]
        self.row_size = max(map(len, packed), default=ROW_SIZES[family])
        self.library = np.zeros((len(packed), self.row_size), np.uint8)
        for shelf, row in zip(self.library, packed, strict=True):
            shelf[: len(row)] = row
        self.players = len(self.kinds(0))
        self.pool = self._pool(family)
        self.setup = self._setup(family)

    def board(self, level: int) -> Board:
        return (
            self.boards[level]
            if self.boards
            else make_level(self._options.family, level, self._options.preset)
        )

    def kinds(self, level: int) -> tuple[str, ...]:
        return ball_kinds(self.given_players, self.boards[level].ball if self.boards else Settings().ball)

    def checked_level(self, level: Any) -> int:
        return checked_integer("level", level, self.numbers[0], self.numbers[-1])

    @functools.cached_property
    def identity(self) -> str:
        """Equal for two sources if their level numbers mean the same."""
        if not self.boards:
            return f"{self._options.family} levels on {self._options.preset}"
        hashes = np.array([hash_game(row) for row in self.library], "<u8")
        return f"boards {hashlib.blake2b(hashes.tobytes(), digest_size=8).hexdigest()}"

    def _pool(self, family: Family) -> range:
        """The levels that are drawn from. `reset` can ask for any of `numbers`."""
        options, pool = self._options, self.numbers
        if not self.boards and family != Family.CAMPAIGN:
            pool = pool[SPLITS.index(options.split) * SPLIT_SIZE :][:SPLIT_SIZE]
        if options.start_level + max(1, options.num_levels) > len(pool):
            raise UserError(f"start_level and num_levels reach past the {len(pool):,} levels that there are")
        return pool[options.start_level :][: options.num_levels or None]

    def _setup(self, family: Family) -> Array:
        options, pool = self._options, self.pool
        rules = np.zeros(1, RULES)[0]
        put_settings(rules, Settings(), self.kinds(0))
        chosen = FROM_LIBRARY if self.boards else family
        fields = (
            chosen,
            pool[0],
            len(pool),
            preset_named(options.preset).number,
            self.players,
            options.shot_noise,
            rules.cannons,
        )
        return np.array([fields], SETUP)


def read_boards(given: Any) -> list[Board]:
    """The boards that the keyword `board` stands for."""
    if given is None:
        return []
    one = isinstance(given, Board | str | bytes | os.PathLike | Mapping) or not isinstance(given, Iterable)
    boards: list[Board] = []
    for entry in [given] if one else given:
        boards += _read_entry(entry)
        if len(boards) > MAX_BOARDS:
            raise UserError(f"board: an environment takes at most {MAX_BOARDS:,} boards")
    if not boards:
        raise UserError("board: there is no board in it; leave it out to play generated levels")
    return boards


def _read_entry(entry: Any) -> list[Board]:
    if isinstance(entry, Board):
        return [entry]
    if isinstance(entry, Mapping):
        return [Board.from_dict(entry)]
    if not isinstance(entry, str | os.PathLike):
        raise UserError(f"board must be a Board, a path, or a list of them, not {quote(entry)}")
    return [load_board(file) for file in (board_files(entry) if Path(entry).is_dir() else [entry])]
