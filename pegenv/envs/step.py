"""The compiled batch step: shots, new levels and observations, with no Python for any one board."""

import numpy as np

from pegenv.envs.streams import LEVEL_STREAM, NOISE_STREAM, add_noise, stream_key
from pegenv.envs.task.observations import WRITERS
from pegenv.envs.task.observations.buffer import Views
from pegenv.envs.task.vary import STRETCH, VARIATION, drawn, vary_rules
from pegenv.kernel.compiler import NO_HANDLE, Entry, compiled, entry, inlined
from pegenv.kernel.compiler.scalars import members
from pegenv.kernel.entries import aim_all
from pegenv.kernel.results import report_no_shot, report_shot
from pegenv.kernel.rules.building import deal_orange, start_game
from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.rules.random import below, draw
from pegenv.kernel.simd.fetching import want
from pegenv.kernel.simd.slots import clear_slots, finished_slots, fire, fire_by_rules, has_room, take_slot
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.records import Array, Record, record
from pegenv.kernel.state.storage import Games, load_game, open_draft, save_game, save_progress
from pegenv.kernel.state.world import CANNON, MAX_PLAYERS, World
from pegenv.kernel.threads import NO_JOB, next_job
from pegenv.levels.build import UNSTRETCHED, build_level
from pegenv.levels.generator import level_at
from pegenv.levels.presets import apply_preset

# What a board is told to do. An order from 0 up starts a game on that level.
AS_PLACED = -1  # Start a game on the board that was put in its row. This is that game's level, too.
RESET = -2  # Start a game on a level drawn at random.
SHOOT = -3  # A finished board stays as it is.
SHOOT_OR_RESET = -4  # A finished board starts a game instead.
OBSERVE = -5  # Only observe.
SKIP = -6  # Not even that.

# Settings travel as data, so that a change of one compiles nothing.
SETUP = record(
    ("preset physics players", np.int64),
    ("first_place places period skipped", np.int64),  # The `Pool` that levels are drawn from.
    ("first_stocked", np.int64),  # The level that the library starts with, where none is built.
    ("one_rail", np.int64),  # All players fire from the first one's side.
    ("variation", VARIATION),
    ("restoring", np.int64),  # A game that starts is dealt as its counters say.
    ("noise", np.float64),
    ("cannons", (CANNON, MAX_PLAYERS)),  # For generated levels with several players.
)


_write = WRITERS.call


@entry
def advance(
    workspace: Array,
    cursor: Array,
    setup: Array,
    builder: int,
    library: Games,
    games: Games,
    own_levels: bool,
    counters: Array,
    arcs: Array,
    orders: Array,
    shots: Array,
    results: Array,
    writer: int,
    buffer: Views,
    worth_fetching: Array,
) -> None:
    """Carries out each board's order, then reports on it and observes it, once for each player.

    `builder` and `writer` are handles of BUILDERS and WRITERS, or NO_HANDLE. `worth_fetching` is the part of
    `buffer` that a writer would wait longest for. Without `own_levels`, a game can start only on one of the
    `library`'s, which the others must be on too.
    """
    space, streams, board = workspace[0], workspace[0].batch.streams, next_job(cursor, NO_JOB)
    clear_slots(space)
    while space.busy or board < len(orders):
        while has_room(space) and board < len(orders):
            if orders[board] != SKIP:
                number = take_slot(space)
                slot = space.slots[number]
                slot.board = board
                _start(slot, setup[0], builder, library, games, own_levels, counters, orders[board], shots)
                if slot.job == SHOOT:
                    fire(space, number, NO_LIMIT)
                want(streams[0], worth_fetching, board, len(orders))
            board = next_job(cursor, board)
            if board + 1 < len(orders) and orders[board + 1] != SKIP:
                want(streams[1], games[0][board + 1], 0, 1)
                if own_levels:
                    want(streams[2], games[1][board + 1], 0, 1)
        for number in members(finished_slots(space)):
            _finish(space.slots[number], games, arcs, results, writer, buffer)


@Entry
def advance_alone(
    workspace: Array,
    setup: Array,
    builder: int,
    library: Games,
    games: Games,
    own_levels: bool,
    counters: Array,
    arcs: Array,
    order: int,
    shots: Array,
    results: Array,
    writer: int,
    buffer: Views,
) -> None:
    """The same for a batch of one, for which vector code is slower than the rules."""
    slot = workspace[0].slots[0]
    if order != SKIP:
        slot.board = 0
        _start(slot, setup[0], builder, library, games, own_levels, counters, order, shots)
        if slot.job == SHOOT:
            fire_by_rules(workspace[0], 0, NO_LIMIT)
        _finish(slot, games, arcs, results, writer, buffer)


@inlined
def _start(
    slot: Slot,
    setup: Record,
    builder: int,
    library: Games,
    games: Games,
    own_levels: bool,
    counters: Array,
    order: int,
    shots: Array,
) -> None:
    """Leaves the slot's `job` as SHOOT if it has taken aim, and otherwise as OBSERVE."""
    slot.job, board = OBSERVE, slot.board
    if order < RESET or order == AS_PLACED:
        load_game(slot.world, games, board)
    if order >= RESET or (order == SHOOT_OR_RESET and slot.world.progress.over):
        _reset(slot, setup, builder, library, counters[board], order)
        save_game(slot.world, games, board, own_levels)
    elif order != OBSERVE and not slot.world.progress.over:
        slot.job = SHOOT
        _aim(slot, counters[board], setup.noise, shots[board])


@inlined
def _finish(slot: Slot, games: Games, arcs: Array, results: Array, writer: int, buffer: Views) -> None:
    world = slot.world
    if slot.job == SHOOT:
        save_progress(world, games, slot.board)
    arcs[slot.board] = world.rules.arc
    for player in range(world.rules.players):
        at = slot.board * world.rules.players + player
        if slot.job == SHOOT:
            report_shot(world, slot.shot, player, results[at])
        else:
            report_no_shot(world, player, results[at])
        if writer != NO_HANDLE:
            _write(writer, (world, player, buffer, at))


@inlined
def _reset(slot: Slot, setup: Record, builder: int, library: Games, counters: Record, order: int) -> None:
    counters.games, counters.turns = counters.games + 1, 0
    counters.level = order if order > RESET else _drawn_level(setup, counters)
    if not setup.restoring:
        counters.deal = draw(stream_key(counters, LEVEL_STREAM), 1)
    world = slot.world
    if order == AS_PLACED:
        open_draft(world, True)
        apply_preset(world, setup.preset)
    elif builder == NO_HANDLE:
        load_game(world, library, counters.level - setup.first_stocked)
    else:
        stretch = drawn(setup.variation, counters.deal, STRETCH, UNSTRETCHED)
        build_level(slot, builder, counters.level, setup.preset, stretch, library)
        world.rules.physics = setup.physics
        if setup.players > 1:
            _add_players(world, setup)
    if order == AS_PLACED or world.rules.random_orange or setup.variation.chosen or setup.players > 1:
        _start_afresh(world, setup, counters.deal)


@inlined
def _drawn_level(setup: Record, counters: Record) -> int:
    place = setup.first_place + below(stream_key(counters, LEVEL_STREAM), 0, setup.places)
    return level_at(place, setup.period, setup.skipped)


@entry
def foresee_levels(setup: Array, counters: Array, levels: Array) -> None:
    """The levels that RESET would draw. `counters` are copies, which it spoils."""
    for board in range(len(counters)):
        counters[board].games, counters[board].turns = counters[board].games + 1, 0
        levels[board] = _drawn_level(setup[0], counters[board])


@compiled
def _start_afresh(world: World, setup: Record, deal: int) -> None:
    """Gives a level what is particular to one game of it."""
    rules = world.rules
    if rules.random_orange:
        deal_orange(world, deal)
    if setup.one_rail:
        for player in range(rules.players):
            rules.cannons[player].side = rules.cannons[0].side
    vary_rules(rules, setup.variation, deal)
    start_game(world)


@compiled
def _aim(slot: Slot, counters: Record, noise: float, shots: Array) -> None:
    """Leaves `shots` as they are really played."""
    if noise > 0:
        for player in range(len(shots)):
            add_noise(
                shots[player],
                draw(stream_key(counters, NOISE_STREAM), player),
                noise,
                slot.world.rules,
                player,
            )
    aim_all(slot.shot, shots)
    counters.turns += 1


@inlined
def _add_players(world: World, setup: Record) -> None:
    world.rules.players = setup.players
    for player in range(setup.players):
        world.rules.cannons[player] = setup.cannons[player]
