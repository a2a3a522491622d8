"""The compiled batch step: shots, new levels and observations, with no Python for any one board."""

import numpy as np

from pegenv.envs.observations import observe
from pegenv.envs.streams import HAND_STREAM, LEVEL_STREAM, shake, stream_key
from pegenv.kernel.bitsets import members
from pegenv.kernel.building import start_game
from pegenv.kernel.cache import entry
from pegenv.kernel.chance import below, draw
from pegenv.kernel.jit import compiled, inlined
from pegenv.kernel.layout import ALL_SEATS, CANNON, MAX_PLAYERS, Array, Flight, Record, World, record
from pegenv.kernel.scoring import report_no_shot, report_shot
from pegenv.kernel.shot import TO_THE_END, finished_seats, fire, take_aim
from pegenv.kernel.sides import half_length
from pegenv.kernel.storage import clear_bench, fetch_ahead, load_board, save_board, save_progress
from pegenv.kernel.threads import NO_JOB, next_job
from pegenv.levels.build import UNSTRETCHED, build_level

# What a board is told to do. An order from 0 up starts a game on that level.
DEAL = -1  # Start a game on a level drawn at random.
SHOOT = -2  # A finished board stays as it is.
SHOOT_OR_DEAL = -3  # A finished board starts a game instead.
LOOK = -4  # Only observe.
SKIP = -5  # Not even that.

FROM_LIBRARY = -1
# Settings travel as data, so that a change of one compiles nothing.
SETUP = record(
    ("family first_level levels preset players", np.int64),  # `family` may be FROM_LIBRARY.
    ("noise", np.float64),
    ("cannons", (CANNON, MAX_PLAYERS)),  # For generated levels with several players.
)


@entry
def advance(
    bench: Array,
    cursor: Array,
    setup: Array,
    library: Array,
    rows: Array,
    slots: Array,
    arcs: Array,
    orders: Array,
    shots: Array,
    results: Array,
    obs_mode: int,
    floats: Array,
    pixels: Array,
) -> None:
    """Carries out each board's order, then reports on it and observes it, once for each player.

    A seat takes the next board as soon as it is free, so boards finish in no particular order.
    """
    board, busy = next_job(cursor, NO_JOB), 0
    clear_bench(bench)
    while busy or board < len(rows):
        for seat in members(ALL_SEATS ^ busy):
            if board >= len(rows):
                break
            world, flight, order = bench[seat].world, bench[seat].flight, orders[board]
            if order != SKIP:
                shoots = _is_to_shoot(world, flight, setup[0], library, rows[board], slots[board], order)
                bench[seat].board, bench[seat].job, busy = board, SHOOT if shoots else LOOK, busy | 1 << seat
                fetch_ahead(floats[board * world.rules.players])
                if shoots:
                    _aim(world, flight, slots[board], setup[0].noise, shots[board])
                    fire(bench, seat, TO_THE_END)
            board = next_job(cursor, board)
            if board < len(rows) and orders[board] != SKIP:
                fetch_ahead(rows[board])
        for seat in members(finished_seats(bench, busy)):
            world, flight, done = bench[seat].world, bench[seat].flight, bench[seat].board
            if bench[seat].job == SHOOT:
                save_progress(world, rows[done])
            arcs[done] = world.rules.arc
            for player in range(world.rules.players):
                at = done * world.rules.players + player
                if bench[seat].job == SHOOT:
                    report_shot(world, flight, player, results[at])
                else:
                    report_no_shot(world, player, results[at])
                observe(world, player, obs_mode, floats[at], pixels[at])
            busy ^= 1 << seat


@inlined
def _is_to_shoot(
    world: World, flight: Flight, setup: Record, library: Array, row: Array, slot: Record, order: int
) -> bool:
    """Puts a board on a seat, in a new game if the order comes to that."""
    if order < DEAL:
        load_board(world, row)
        if not world.progress.over or order != SHOOT_OR_DEAL:
            return not world.progress.over and order != LOOK
    slot.games, slot.turns = slot.games + 1, 0
    drawn = setup.first_level + below(stream_key(slot, LEVEL_STREAM), 0, setup.levels)
    slot.level = order if order >= 0 else drawn
    if setup.family == FROM_LIBRARY:
        load_board(world, library[slot.level])
    else:
        build_level(world, flight, setup.family, slot.level, setup.preset, UNSTRETCHED)
        _add_players(world, setup)
    save_board(world, row)
    return False


@compiled
def _aim(world: World, flight: Flight, slot: Record, noise: float, shots: Array) -> None:
    """Leaves `shots` as they are really played."""
    for player in range(world.rules.players):
        shot = shots[player]
        if noise > 0:
            half = half_length(world.rules, world.rules.cannons[player].side)
            shake(shot, draw(stream_key(slot, HAND_STREAM), player), noise, half, world.rules.arc)
        take_aim(flight, player, shot[0], shot[1], shot[2])
    slot.turns += 1


@inlined
def _add_players(world: World, setup: Record) -> None:
    if setup.players > 1:
        world.rules.players = setup.players
        for player in range(setup.players):
            world.rules.cannons[player] = setup.cannons[player]
        start_game(world)
