"""The compiled batch step: shots, new levels and observations, with no Python for any one board."""

import numpy as np

from pegenv.envs.observations import observe
from pegenv.envs.streams import HAND_STREAM, LEVEL_STREAM, shake, stream_key
from pegenv.kernel.building import start_game
from pegenv.kernel.cache import entry
from pegenv.kernel.chance import below, draw
from pegenv.kernel.jit import compiled, inlined
from pegenv.kernel.layout import CANNON, MAX_PLAYERS, SEATS, Array, Flight, Record, World, record
from pegenv.kernel.scoring import report_shot, report_standing
from pegenv.kernel.shot import TO_THE_END, play_shots, take_aim
from pegenv.kernel.sides import half_length
from pegenv.kernel.storage import fetch_ahead, load_board, save_board, save_progress
from pegenv.kernel.threads import claim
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
    """Carries out each board's order, then reports on it and observes it, once for each player."""
    first = claim(cursor, SEATS)
    while first < len(rows):
        count, aimed = min(SEATS, len(rows) - first), 0
        for seat in range(count):
            board, world, flight = first + seat, bench[seat].world, bench[seat].flight
            if orders[board] == SKIP:
                continue
            if _is_to_shoot(world, flight, setup[0], library, rows[board], slots[board], orders[board]):
                _aim(world, flight, slots[board], setup[0].noise, shots[board])
                aimed |= 1 << seat
        play_shots(bench, aimed, TO_THE_END)
        following = claim(cursor, SEATS)
        for seat in range(count):
            board, world, flight = first + seat, bench[seat].world, bench[seat].flight
            if orders[board] == SKIP:
                continue
            if following + seat < len(rows):
                fetch_ahead(rows[following + seat])
            if aimed >> seat & 1:
                save_progress(world, rows[board])
            arcs[board] = world.rules.arc
            for player in range(world.rules.players):
                at = board * world.rules.players + player
                if aimed >> seat & 1:
                    report_shot(world, flight, player, results[at])
                else:
                    report_standing(world, player, results[at])
                observe(world, player, obs_mode, floats[at], pixels[at])
        first = following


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
