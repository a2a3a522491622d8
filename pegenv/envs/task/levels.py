"""Where an environment's levels come from: a generated family, or the user's boards or generator."""

import copy
import functools
import hashlib
import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pegenv.boards import Board, board_files, load_board
from pegenv.boards.packing import dealt, pack, put_settings
from pegenv.boards.settings import Settings
from pegenv.envs.options import Options
from pegenv.envs.step import AS_PLACED, RESET, SETUP
from pegenv.envs.task.actions.base import Knobs
from pegenv.envs.task.plug_ins import BoardGenerator, is_import_path
from pegenv.envs.task.vary import drawn_settings, refuse_wide_bucket, variation_of, varied
from pegenv.game import Game, ball_kinds
from pegenv.game.hashing import hash_game
from pegenv.kernel.compiler import NO_HANDLE
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Games, Rows
from pegenv.kernel.state.world import RULES
from pegenv.levels.build import BUILDERS, Family, make_level, packed_level
from pegenv.levels.generator import ALL_NUMBERS, NO_LIBRARY, Pool, whole_split
from pegenv.levels.presets import Preset, with_preset
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import as_word, checked_integer, plain

NO_FAMILY = -1  # In place of a family's number.
MAX_BOARDS = 100_000
MOST_STOCKED = 64  # A pool of so few generated levels is built once, and shared.
USUAL_WAIT = 520  # Ticks.


class Levels(ABC):
    """The levels that an environment can play. They never change, so forks share them."""

    numbers: range  # All that `reset` can ask for.
    row_sizes: tuple[int, int]  # Of the largest.
    most_bodies: int
    source: str  # The part of `identity` that says what the numbers mean.
    library: Rows = NO_LIBRARY  # New games, which the batch step builds levels on.
    stock: Rows = NO_LIBRARY  # New games on levels that follow each other, which all games on them share.
    given: Sequence[Board] = ()  # The user's boards, before the preset.
    samples: Sequence[Settings] = (Settings(),)  # Between them, every cannon that a level has.
    longest_cycle = 0  # Of what moves, in ticks.
    generator: BoardGenerator | None = None  # The user's, which makes each game's board.
    turns = False  # Whether several players fire one at a time, from one rail.
    borrowed = False  # Whether its boards hold games that began elsewhere.
    deals = False  # Whether a level differs from game to game.

    def __init__(self, options: Options, players: Any, split: Pool, family: int) -> None:
        self.given_players, self._family_number = plain(players), family
        self.players = len(self.ball_kinds(0))
        self._preset, self.peg_rows = options.preset, options.peg_rows
        self.refuse_too_many(self.most_bodies)
        if options.start_level + max(1, options.num_levels) > (count := len(split.places)):
            raise UserError(f"start_level and num_levels reach past the {count:,} levels that there are")
        places = split.places[options.start_level :][: options.num_levels or None]
        self.pool = pool = split._replace(places=places)  # Drawn from at random.
        self.pool_name = f"{'unseen ' if pool.skipped else ''}levels {pool.level(0)} to {pool.level(-1)}"
        self.ranges = options.vary or {}
        self._variation, self.deals = variation_of(self.ranges), self.deals or bool(self.ranges)
        if "stretch" in self.ranges and family == NO_FAMILY:
            raise UserError("vary: stretch: only generated levels can be stretched, not your own boards")
        for sample in self.samples:
            refuse_wide_bucket(self.ranges, sample)
        rules = np.zeros(1, RULES)[0]
        put_settings(rules, Settings(), self.ball_kinds(0))
        self.setup = np.zeros(1, SETUP)
        setup = self.setup[0]
        setup.preset, setup.physics = Preset(options.preset).number, options.physics
        setup.first_place, setup.places = places.start, len(places)
        setup.period, setup.skipped = pool.period, pool.skipped
        setup.players, setup.cannons, setup.variation = self.players, rules.cannons, self._variation[0]

    @property
    def identity(self) -> str:
        """Equal for two sets of levels if their numbers, and a game's seed, mean the same."""
        ranges = "".join(f", {key} {low:g} to {high:g}" for key, (low, high) in sorted(self.ranges.items()))
        return self.source + ranges + (", in turns" if self.turns else "")

    @abstractmethod
    def board(self, level: int, stretch: float) -> Board: ...

    def stocks(self, orders: Array) -> bool:
        """Whether every game that some orders may start is in the `stock`."""
        places = orders[orders >= 0] - self.setup["first_stocked"]
        return len(self.stock) > 0 and not ((places < 0) | (places >= len(self.stock))).any()

    def lent(self, **changes: Any) -> "Levels":
        """For boards that hold games from elsewhere, on which none can start."""
        levels = copy.copy(self)
        vars(levels).update(changes, borrowed=True)
        return levels

    def refuse_if_borrowed(self) -> None:
        if self.borrowed:
            raise UserError(
                "these boards only show games from elsewhere, or of several players; reset or save those"
            )

    def drawn(self, counters: Array) -> dict[str, Array]:
        """What `vary` drew for the games with these counters."""
        return drawn_settings(self.ranges, self._variation, counters) if self.ranges else {}

    def game(self, rows: Rows, counters: Array, placed: Board | None) -> Game:
        """The game on one row, from an array of its one COUNTERS, and the `Board` placed for it if any."""
        level, physics = counters["level"].item(), rows.heads["rules"]["physics"].item()
        kinds = self.ball_kinds(level) if placed is None else ball_kinds(self.given_players, placed.ball)
        return Game._playing_on(rows, functools.partial(self._as_played, counters, placed, physics), kinds)

    def _as_played(self, counters: Array, placed: Board | None, physics: int) -> Board:
        settings = {key: values.item() for key, values in self.drawn(counters).items()}
        if placed is None:
            board = self.board(counters["level"].item(), settings.get("stretch", 1.0))
        else:
            board = with_preset(placed, self._preset)
        if board.physics != physics:  # A saved state brings its own.
            board = board.model_copy(update={"physics": physics})
        return dealt(varied(board, settings), counters["deal"].item())

    def packed(self, board: Board, most_bytes: int) -> Rows:
        """A game for the order AS_PLACED, from a board that is not in the library."""
        self.refuse_too_many(len(board.pegs) + len(board.fixtures))
        refuse_wide_bucket(self.ranges, board)
        rows = pack(board, ball_kinds(self.given_players, board.ball))
        if sum(rows.sizes) > most_bytes:
            raise UserError(f"with room for {board} on every board, the batch would pass 8 GB")
        return rows

    def refuse_too_many(self, bodies: int) -> None:
        if bodies > self.peg_rows:
            raise UserError(
                f"peg_rows: a board has up to {bodies} bodies, so {self.peg_rows} rows are too few"
            )

    def knobs(self, timing: bool) -> Knobs:
        """The longest wait covers the bucket's round trip on a default board, and any mover's cycle."""
        return Knobs(
            arc=min(each.aim_limit for each in self.samples),
            longest_wait=max(USUAL_WAIT, self.longest_cycle) if timing else 0,
            fixed_cannon=all(each.rail_range[0] == each.rail_range[1] for each in self.samples),
            fixed_power=all(each.power_range[0] == each.power_range[1] for each in self.samples),
        )

    def ball_kinds(self, level: int) -> tuple[str, ...]:
        return ball_kinds(self.given_players, Settings().ball)

    def source_for(self, rows: Rows) -> tuple[int, Games]:
        """The handle through which the batch step builds a level for these games, and its library."""
        if rows.own and self._family_number != NO_FAMILY:
            return BUILDERS.handle(self._family_number), self.library.games
        return NO_HANDLE, self.stock.games

    def order(self, level: Any) -> int:
        """The order for the batch step that starts a game on a level, or on a random one for None."""
        return RESET if level is None else checked_integer("level", level, self.numbers[0], self.numbers[-1])

    def orders(self, levels: Any, boards: int) -> Array:
        """The same for a batch, from one level or one a board."""
        levels = plain(levels)
        if not isinstance(levels, Sequence) or isinstance(levels, str):
            return np.full(boards, self.order(levels), np.int64)
        if len(levels) != boards:
            raise UserError(
                f"level must be one number, or one for each of the {boards} boards, not {len(levels)}"
            )
        return np.array([self.order(level) for level in levels], np.int64)

    def refuse_strays(self, levels: Array, their_pool: str | None) -> None:
        """Checks a saved state's levels. With this same pool any will do, since `reset` can pick any."""
        stray = levels[~self.pool.holds(levels) & (levels != AS_PLACED)]
        if not len(stray) or str(their_pool) == self.pool_name:
            return
        message = (
            f"this state is on level {stray[0]}, and the environment plays {self.pool_name}; "
            "give it the split, start_level and num_levels that the state was saved with"
        )
        if their_pool is not None:
            raise UserError(message)
        warnings.warn(message, stacklevel=4)  # Release 0.1 stored no pool, so the state may be right.


class GeneratedLevels(Levels):
    """One of the families, which the batch step builds as it goes."""

    def __init__(self, options: Options, players: Any) -> None:
        self._family = Family(options.family)
        self.source = f"{self._family} levels on {options.preset}"
        generator = self._family.generator
        self.numbers, self.row_sizes = generator.numbers, generator.row_sizes
        self.library, self.samples = generator.library(None), [generator.settings()]
        self.longest_cycle, self.most_bodies = generator.longest_cycle, generator.most_bodies
        super().__init__(options, players, generator.split(options.split), self._family.number)
        if len(self.pool.places) <= MOST_STOCKED and not self.pool.skipped and "stretch" not in self.ranges:
            self.stock = Rows.joined([packed_level(self._family, n, self._preset) for n in self.pool.places])
            self.setup["first_stocked"], rules = self.pool.level(0), self.stock.heads["rules"]
            rules["physics"] = options.physics
            if self.players > 1:
                rules["players"], rules["cannons"] = self.players, self.setup["cannons"]

    def board(self, level: int, stretch: float) -> Board:
        return make_level(self._family, level, self._preset, stretch)


class GivenLevels(Levels):
    """The user's boards, numbered from 0 and packed once."""

    def __init__(self, options: Options, players: Any) -> None:
        self.given = read_boards(options.board)
        self._boards = [with_preset(board, options.preset) for board in self.given]
        self.numbers, self.samples = range(len(self._boards)), self._boards
        self.deals = any(board.random_orange for board in self._boards)
        self.most_bodies = max(len(board.pegs) + len(board.fixtures) for board in self._boards)
        super().__init__(options, players, Pool(self.numbers), NO_FAMILY)
        packed = [pack(board, self.ball_kinds(level)) for level, board in enumerate(self._boards)]
        self.stock = Rows.joined(packed)
        self.row_sizes = self.stock.sizes

    @functools.cached_property
    def longest_cycle(self) -> int:  # type: ignore[override]
        return longest_cycle(self._boards)

    @functools.cached_property
    def source(self) -> str:  # type: ignore[override]
        hashes = np.array([hash_game(self.stock[[level]]) for level in self.numbers], "<u8")
        return f"boards {hashlib.blake2b(hashes.tobytes(), digest_size=8).hexdigest()}"

    def board(self, level: int, stretch: float) -> Board:
        return self._boards[level]

    def stocks(self, orders: Array) -> bool:
        return True

    def ball_kinds(self, level: int) -> tuple[str, ...]:
        return ball_kinds(self.given_players, self._boards[level].ball)


class OwnLevels(Levels):
    """Those of the user's generator, with the splits of a family. Its first stands for all in the spaces."""

    generator: BoardGenerator
    numbers, deals = ALL_NUMBERS, True

    def __init__(self, options: Options, players: Any) -> None:
        if options.split == "unseen":
            raise UserError("split: only pegenv's own families say which designs are unseen; use 'test'")
        self.generator, split = BoardGenerator(options.board), whole_split(options.split)
        self.source = f"boards of {self.generator.name} on {options.preset}"
        first = self.board(split[min(options.start_level, len(split) - 1)])
        self.samples, self.longest_cycle = [first], longest_cycle([first])
        self.row_sizes, self.most_bodies = pack(first).sizes, len(first.bodies)
        super().__init__(options, players, Pool(split), NO_FAMILY)

    def board(self, level: int, stretch: float = 1.0) -> Board:
        """Before the preset."""
        return self.generator(level)


def longest_cycle(boards: Sequence[Board]) -> int:
    movers = (body.motion or body for board in boards for body in board.bodies if body.moves)
    return max((getattr(mover, "period", 0) for mover in movers), default=0)


def is_generator(board: Any) -> bool:
    """Whether the keyword `board` is a function from a level's number to a `Board`, or names one."""
    # Path.exists raises for a name that is too long.
    return callable(board) or (is_import_path(board) and not os.path.exists(board))  # noqa: PTH110


def refuse_unused(keywords: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    """Refuses a keyword that has no levels to work on, unless it is one of the id's `defaults`."""
    said = {key: as_word(keywords[key]) for key in ("family", "split", "physics") if key in keywords}
    chosen, board = {key for key in said if said[key] != as_word(defaults.get(key))}, keywords.get("board")
    if "family" in chosen and board is not None:
        raise UserError("family has no effect beside board, which is played in its place; give one of them")
    if "physics" in chosen and board is not None:
        raise UserError("physics is for generated levels; a board of your own has it as a key")
    fixed = said.get("family") == Family.CAMPAIGN if board is None else not is_generator(board)
    if "split" in chosen and fixed:
        raise UserError("split has no effect on the campaign or on your own boards; leave it out")


def levels_for(options: Options, players: int | Sequence[str] = 1, turns: bool = False) -> Levels:
    own = OwnLevels if is_generator(options.board) else GivenLevels
    levels = (GeneratedLevels if options.board is None else own)(options, players)
    if turns:
        levels.turns = levels.deals = levels.setup["one_rail"] = True  # Who begins is drawn for each game.
    return levels


def read_boards(given: Any) -> list[Board]:
    """The boards that the keyword `board` stands for. A generator has no list of them."""
    if given is None or is_generator(given):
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
