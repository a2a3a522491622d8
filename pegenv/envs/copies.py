"""Copies of boards to look ahead on: forks of a batch, mixes of any games, and a `Game` as a batch of one."""

import functools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from pegenv.envs.batch import Batch, Boards
from pegenv.envs.options import Options, read_options
from pegenv.envs.step import AS_PLACED
from pegenv.envs.streams import branched
from pegenv.envs.task.levels import Levels, levels_for, longest_cycle
from pegenv.game import Game
from pegenv.game.shots import with_knobs
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Rows
from pegenv.support.errors import UserError
from pegenv.support.tables import refuse_too_many


def fork(batch: Batch, indices: Array, options: Options, levels: Levels) -> Batch:
    """Copies of some boards, each with a random stream of its own."""
    refuse_too_many(len(indices), "copies of boards", sum(batch.rows.sizes) + batch.observation.size)
    twin = Batch(options, len(indices), batch.thread_pool.threads, levels)
    twin.hold(batch.pick(indices))
    twin.counters["seed"] = branched(batch.counters, indices)
    return twin


def mix(batch: Batch, parts: Sequence[Batch | Game], options: Options) -> Batch:
    """The same of games and of whole batches, one after another."""
    each = [_in_use(part._rows if isinstance(part, Game) else part.rows) for part in parts]
    refuse_too_many(sum(map(len, each)), "copies of boards", sum(batch.rows.sizes) + batch.observation.size)
    rows = Rows.joined(each)
    if (rows.heads["rules"]["players"] > 1).any():
        raise UserError("a fork holds games for one player; take those of several from alone()")
    batch.levels.refuse_too_many(rows.heads["rules"]["bodies"].max())
    foreign = any(isinstance(part, Game) or part.levels is not batch.levels for part in parts)
    levels = batch.levels.lent(ranges={}) if foreign else batch.levels
    twin, at = Batch(options, len(rows), batch.thread_pool.threads, levels), 0
    counters, last_shots, placed = twin.counters, twin.last_shots, twin.placed
    # A Game has no random stream, so its copies take theirs from the batch's first board.
    counters["level"], counters["seed"] = AS_PLACED, branched(batch.counters, np.arange(1))
    for part in parts:
        if isinstance(part, Game):
            placed[at], at = part.copy, at + 1
        else:
            where, at = slice(at, at + part.size), at + part.size
            counters[where] = part.counters
            last_shots[where] = with_knobs(part.last_shots, twin.actions.knobs)
            placed[where] = _origins(part.some()) if foreign else part.placed
    # Copies of one board are counted off as in a plain fork, whichever part they came in.
    streams = branched(counters, np.arange(twin.size))
    _, first, which = np.unique(streams, return_index=True, return_inverse=True)
    counters["seed"] = branched(counters, first[which])
    twin.hold(Boards(rows, counters, last_shots, placed))
    return twin


def _in_use(rows: Rows) -> Rows:
    """Joining copies only those levels of their `own` that games are on. Spare ones would pile up."""
    return Rows(*rows.games, own=True) if len(rows.levels) > len(rows) else rows


def _origins(source: Batch) -> list[Any]:
    """For each board, a function that gives its `Game`. Among other levels its number would not find it."""
    return [
        placed if callable(placed) else functools.partial(source.game, board)
        for board, placed in enumerate(source.placed)
    ]


def onlooker(game: Game, **keywords: Any) -> Batch:
    """A batch of one to observe a game on, as an environment with these keywords would."""
    make = _blank if all(isinstance(value, Hashable) for value in keywords.values()) else _blank.__wrapped__
    blank = make(len(game._kinds), longest_cycle([game.board]) if keywords["timing"] else 0, **keywords)
    blank.levels.refuse_too_many(game._rules("bodies"))
    return blank.showing(Boards(game._rows[[0]], blank.counters, blank.last_shots, np.array([game.copy])))


@functools.lru_cache(16, typed=True)
def _blank(players: int, cycle: int, **keywords: Any) -> Batch:
    """Making a batch takes several times as long as observing a game."""
    options = read_options(keywords)
    levels = levels_for(Options(), players).lent(longest_cycle=cycle, peg_rows=options.peg_rows)
    return Batch(options, 1, levels=levels)
