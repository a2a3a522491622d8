"""Games at rest. Each is a short row of bytes with its state, which names another row with its level.

To play one, a thread copies the state into a WORLD, and points that at the level.
"""

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import address_of, copy_bytes, wide
from .records import CACHE_LINE, Array, Record, aligned_zeros
from .world import (
    BODY_STATE,
    HEAD,
    LEVEL,
    MAX_BODIES,
    MAX_FIXTURES,
    MAX_SCORE_BALLS,
    PAGE,
    PROGRESS,
    Rules,
    World,
)

Games: TypeAlias = tuple[Array, Array]  # `Rows` as compiled code takes them: the states and the levels.
Counts: TypeAlias = tuple[int, int, int, int, int, int]  # Of a level's arrays, as COUNTED in its rules.

COUNTED = ("bodies", "fixtures", "movers_end", "motions", "bounces", "score_balls")
_MOST: Counts = MAX_BODIES, MAX_FIXTURES, MAX_BODIES, MAX_BODIES, MAX_BODIES, MAX_SCORE_BALLS
_NONE: Counts = 0, 0, 0, 0, 0, 0
_PROGRESS_AT, _STATES_AT, _STATE = HEAD.itemsize - PROGRESS.itemsize, HEAD.itemsize, BODY_STATE.itemsize


def row_sizes(
    bodies: int, fixtures: int, movers_end: int = 0, motions: int = 0, bounces: int = 0, scores: int = 0
) -> tuple[int, int]:
    """The bytes of a state and of its level."""
    counts = (pages := -(-bodies // PAGE)), pages, bodies, fixtures, motions, scores, movers_end, bounces
    level = sum(count * LEVEL[part].base.itemsize for part, count in enumerate(counts))
    return _STATES_AT + bodies * _STATE, level + -level % CACHE_LINE


class Rows:
    """The states of some games, and their levels.

    Either the levels are shared, and then nothing writes to them; or each game has its `own`, in the row of
    its own number, where the next game's will be built. Only shared ones are ever handed on.
    """

    def __init__(self, states: Array, levels: Array, own: bool = False) -> None:
        self.states, self.levels, self.own, self.games = states, levels, own, (states, levels)

    @cached_property
    def heads(self) -> Array:
        """A view of each game's HEAD."""
        return np.ndarray(len(self), HEAD, self.states, strides=self.states.strides[:1])

    @staticmethod
    def blank(count: int, sizes: tuple[int, int]) -> "Rows":
        """Room for games that share one level."""
        return Rows(np.zeros((count, sizes[0]), np.uint8), aligned_zeros(1, sizes[1]))

    @staticmethod
    def joined(parts: Sequence["Rows"]) -> "Rows":
        """Copies of any games, as one."""
        parts = [part[np.arange(len(part))] if part.own else part for part in parts]
        levels = {id(part.levels): part.levels for part in parts}
        firsts = dict(zip(levels, itertools.accumulate(map(len, levels.values()), initial=0), strict=False))
        rows = Rows(_stacked([part.states for part in parts]), _stacked(list(levels.values())))
        rows.heads["level"] += np.repeat([firsts[id(part.levels)] for part in parts], list(map(len, parts)))
        return rows

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, games: Any) -> "Rows":
        """Copies of the games in a list, repeats allowed. They share their levels."""
        if not self.own:
            return Rows(self.states.take(games, axis=0), self.levels)
        levels = self.heads["level"][games]
        used, numbers = (levels, 0) if len(levels) == 1 else np.unique(levels, return_inverse=True)
        rows = Rows(self.states.take(games, axis=0), self._levels_at(used, 0))
        rows.heads["level"] = numbers
        return rows

    def with_own_levels(self, sizes: Sequence[int]) -> "Rows":
        """Copies of all the games and their levels, with room for others of those `row_sizes`."""
        rows = Rows(_stacked([self.states], sizes[0]), self._levels_at(self.heads["level"], sizes[1]), True)
        rows.heads["level"] = np.arange(len(rows))
        return rows

    def put(self, games: Any, others: "Rows") -> None:
        """In the place of some games that have their own levels."""
        self.states[games, : others.sizes[0]] = others.states
        self.levels[games, : others.sizes[1]] = others.levels[others.heads["level"]]
        self.heads["level"][games] = games

    @property
    def sizes(self) -> tuple[int, int]:
        return self.states.shape[1], self.levels.shape[1]

    def body_states(self) -> Array:
        """A copy of each game's BODY_STATE records, as many as the largest has. Spare ones are blank."""
        states, used = self._state_bytes()
        found = states.copy().view(BODY_STATE)
        found[~used] = (0, 0, -1, 0)
        return found

    def bodies_present(self) -> Array:
        """Whether each of `body_states` is on its board."""
        words = self.heads["progress"]["present"].astype("<u8").view(np.uint8)
        most = self.heads["rules"]["bodies"].max()
        return np.unpackbits(words, axis=1, count=most, bitorder="little").view(bool)

    def set_bodies(self, states: Array, present: Array) -> None:
        """The reverse of `body_states` and `bodies_present`."""
        target, used = self._state_bytes()
        np.copyto(target, states.view(np.uint8), where=used.repeat(_STATE, axis=1))
        words = self.heads["progress"]["present"]
        flags = np.zeros((len(self), words.shape[1] * PAGE), bool)
        flags[:, : used.shape[1]] = present & used
        words[:] = np.packbits(flags, axis=1, bitorder="little").view("<u8")

    def _state_bytes(self) -> tuple[Array, Array]:
        """A view of the bodies' states, and which of those each game has."""
        counts = self.heads["rules"]["bodies"]
        most = int(counts.max())
        return self.states[:, _STATES_AT : _STATES_AT + most * _STATE], np.arange(most) < counts[:, None]

    def _levels_at(self, numbers: Array, least_size: int) -> Array:
        levels = aligned_zeros(len(numbers), max(self.sizes[1], least_size))
        self.levels.take(numbers, axis=0, out=levels[:, : self.sizes[1]], mode="clip")
        return levels


def _stacked(tables: list[Array], least_size: int = 0) -> Array:
    rows, at = aligned_zeros(sum(map(len, tables)), max(least_size, *(each.shape[1] for each in tables))), 0
    for table in tables:
        rows[at : (at := at + len(table)), : table.shape[1]] = table
    return rows


@inlined
def _point(span: Record, level: Array, at: int, count: int, kept: int) -> int:
    """Returns where it ends in the level."""
    address = address_of(level, at, count * span.none.itemsize)
    copy_bytes(address, span.address, kept * span.none.itemsize)
    span.address, span.count = address, count
    return at + count * span.none.itemsize


@inlined
def _point_at(world: World, level: Array, counts: Counts, kept: Counts) -> None:
    """Points a world at some memory, laid out for `counts`. So many `kept` are brought along."""
    pages, pages_kept = counts[0] + PAGE - 1 >> 6, kept[0] + PAGE - 1 >> 6
    at = _point(world.boxes_span, level, 0, pages, pages_kept)
    at = _point(world.still_circles_span, level, at, pages, pages_kept)
    at = _point(world.bodies_span, level, at, counts[0], kept[0])
    at = _point(world.fixtures_span, level, at, counts[1], kept[1])
    at = _point(world.motions_span, level, at, counts[3], kept[3])
    at = _point(world.score_balls_span, level, at, counts[5], kept[5])
    at = _point(world.motion_of_span, level, at, counts[2], kept[2])
    _point(world.bounces_span, level, at, counts[4], kept[4])


@inlined
def _counts(rules: Rules) -> Counts:
    bodies, fixtures, movers_end = wide(rules.bodies), wide(rules.fixtures), wide(rules.movers_end)
    return bodies, fixtures, movers_end, wide(rules.motions), wide(rules.bounces), wide(rules.score_balls)


@compiled
def open_draft(world: World, with_level: bool) -> None:
    """Points a world at its draft, which may be written to: as that stands, or with a copy of its level."""
    _point_at(world, world.draft_bytes, _MOST, _counts(world.rules) if with_level else _NONE)


@inlined
def _copy_state(world: World, state: Array, start: int, end: int, saving: bool) -> None:
    in_world, at_rest = address_of(world.state_bytes, start, 0), address_of(state, start, end - start)
    copy_bytes(at_rest if saving else in_world, in_world if saving else at_rest, end - start)


@inlined
def _state_size(world: World) -> int:
    return _STATES_AT + wide(world.rules.bodies) * _STATE


@compiled
def load_game(world: World, games: Games, number: int) -> None:
    """The world can be used for as long as the caller holds `games`."""
    _copy_state(world, games[0][number], 0, _STATES_AT, False)
    _copy_state(world, games[0][number], _STATES_AT, _state_size(world), False)
    _point_at(world, games[1][world.level], _counts(world.rules), _NONE)


@compiled
def save_game(world: World, games: Games, number: int, own_level: bool) -> None:
    """Saves the whole state, and for a game that has its `own_level`, that too."""
    if own_level:
        world.level = number
        _point_at(world, games[1][number], _counts(world.rules), _counts(world.rules))
    _copy_state(world, games[0][number], 0, _state_size(world), True)


@inlined
def load_progress(world: World, games: Games, number: int) -> None:
    """Takes back whatever was played since the game was loaded."""
    _copy_state(world, games[0][number], _PROGRESS_AT, _state_size(world), False)


@inlined
def save_progress(world: World, games: Games, number: int) -> None:
    _copy_state(world, games[0][number], _PROGRESS_AT, _state_size(world), True)
