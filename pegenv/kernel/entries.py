"""The ways into the kernel from Python. Each works on a thread's bench, and on rows that hold boards."""

import numpy as np

from .bitsets import members
from .boxes import erase_box
from .building import start_game
from .cache import entry
from .constants import ONE
from .events import NO_BODY
from .jit import inlined
from .layout import ALL_SEATS, Array, Flight, Record, World
from .scoring import end_shot, report_shot
from .shapes import pose
from .shot import TO_THE_END, begin_shot, finished_seats, fire, shot_tick, take_aim, tick
from .storage import clear_bench, load_board, load_progress, save_board, save_progress
from .threads import NO_JOB, next_job


@inlined
def _aim_all(flight: Flight, shots: Array) -> None:
    for player in range(len(shots)):
        take_aim(flight, player, shots[player, 0], shots[player, 1], shots[player, 2])


@entry
def start_and_save(bench: Array, row: Array) -> None:
    """Starts a game on the board that was put on the bench."""
    start_game(bench[0].world)
    save_board(bench[0].world, row)


@entry
def try_shots(
    bench: Array, cursor: Array, rows: Array, shots: Array, limit: int, results: Array, previews: Array
) -> None:
    """Plays each of `shots[board, k, player]` from its board's present state, and leaves the rows alone.

    Fills `previews[board, k]` if there is a contact `limit`, and otherwise `results[board, k, player]`.
    After a single shot, its world and trail stay on the first seat.
    """
    tries, job, busy = shots.shape[1], next_job(cursor, NO_JOB), 0
    clear_bench(bench)
    while busy or job < len(rows) * tries:
        for seat in members(ALL_SEATS ^ busy):
            if job >= len(rows) * tries:
                break
            board, k = divmod(job, tries)
            if _take_turn(bench[seat], rows, board, shots[board, k]):
                bench[seat].job, busy = k, busy | 1 << seat
                fire(bench, seat, limit)
            job = next_job(cursor, job)
        for seat in members(finished_seats(bench, busy)):
            world, flight, board, k = (
                bench[seat].world,
                bench[seat].flight,
                bench[seat].board,
                bench[seat].job,
            )
            if limit == TO_THE_END:
                for player in range(world.rules.players):
                    report_shot(world, flight, player, results[board, k, player])
            else:
                _report_preview(world, flight, previews[board, k])
            busy ^= 1 << seat


@inlined
def _take_turn(seat: Record, rows: Array, board: int, shots: Array) -> bool:
    """Puts a board on a seat and aims. Returns whether its game is still on."""
    if seat.board == board:
        load_progress(seat.world, rows[board])
    else:
        load_board(seat.world, rows[board])
        seat.board = board
    _aim_all(seat.flight, shots)
    return not seat.world.progress.over


@inlined
def _report_preview(world: World, flight: Flight, preview: Record) -> None:
    preview.ticks, preview.pickups = flight.balls[0].age, flight.turns[0].pickups
    preview.body = flight.first_contact
    preview.orange = preview.body != NO_BODY and world.bodies[preview.body].orange != 0


@entry
def keep_progress(bench: Array, row: Array) -> None:
    """Makes the shot that was last tried on this bench count."""
    save_progress(bench[0].world, row)


@entry
def restore_wear(bench: Array, rows: Array, wear: Array) -> None:
    """Puts a `wear_table` back on rows whose games have just started."""
    world = bench[0].world
    for board in range(len(rows)):
        load_board(world, rows[board])
        for index in range(min(world.rules.bodies, wear.shape[1])):
            world.wear[index] = wear[board, index]
            if world.wear[index].gone:
                erase_box(world, index)
        save_progress(world, rows[board])


def trail(flight: Flight) -> Array:
    """The first ball's position after each tick of the last shot."""
    return flight.trail[: flight.balls[0].age].astype(np.int64)


@inlined
def _log_tick(world: World, flight: Flight, log: Array, used: int) -> int:
    for index in range(flight.events_used):
        if used + index < len(log):
            flight.events[index].tick = world.progress.clock
            log[used + index] = flight.events[index]
    used += flight.events_used
    flight.events_used = 0
    return used


@entry
def record_shot(bench: Array, row: Array, shots: Array, log: Array) -> int:
    """Plays a shot by the general tick. Returns its number of events, of which `log` gets all that fit."""
    world, flight = bench[0].world, bench[0].flight
    load_board(world, row)
    _aim_all(flight, shots)
    begin_shot(world, flight, TO_THE_END)
    flight.recording, used, going = 1, 0, True
    while going:
        going = shot_tick(world, flight)
        used = _log_tick(world, flight, log, used)
    flight.recording = 0
    end_shot(world, flight)
    return used


@entry
def record_tick(bench: Array, row: Array, log: Array) -> int:
    """Plays one tick of whatever balls lie on the bench, and keeps its outcome."""
    world, flight = bench[0].world, bench[0].flight
    load_board(world, row)
    flight.recording = 1
    tick(world, flight)
    flight.recording = 0
    save_progress(world, row)
    return _log_tick(world, flight, log, 0)


@entry
def find_poses(bench: Array, row: Array, clock: int, poses: Array) -> None:
    world = bench[0].world
    load_board(world, row)
    for index in range(world.rules.bodies):
        poses[index, 0], poses[index, 1], poses[index, 2], poses[index, 3] = pose(world, index, clock)
        poses[index, 4] = world.bodies[index].radius


@entry
def find_illegal_shot(shots: Array, arcs: Array) -> int:
    """The flat index of the first knob of `shots[board, k]` that is out of range, or -1."""
    for board in range(shots.shape[0]):
        for k in range(shots.shape[1]):
            for knob in range(3):
                low, high = (-arcs[board], arcs[board]) if knob == 1 else (0, ONE)
                if not low <= shots[board, k, knob] <= high:
                    return (board * shots.shape[1] + k) * 3 + knob
    return -1
