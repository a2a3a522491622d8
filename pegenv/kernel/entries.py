"""The ways into the kernel from Python. Each works in a thread's workspace, and on games at rest."""

from .compiler import entry, inlined
from .compiler.scalars import members
from .results import report_preview, report_shot
from .rules.building import deal_orange, finish_level, start_game
from .rules.constants import MAX_WAIT, ONE
from .rules.preview import NO_LIMIT
from .rules.shapes import pose
from .rules.shot import begin_shot, play_shot, play_ticks, take_aim
from .rules.tick import tick
from .simd.slots import clear_slots, finished_slots, fire, has_room, take_slot
from .simd.workspace import balls_of
from .state.records import Array
from .state.storage import Games, load_game, load_progress, open_draft, save_game, save_progress
from .state.world import Shot, World
from .threads import NO_JOB, next_job


@inlined
def aim_all(shot: Shot, knobs: Array) -> None:
    """From three or four knobs for each player."""
    for player in range(len(knobs)):
        wait = knobs[player, 3] if knobs.shape[1] > 3 else 0
        take_aim(shot, player, knobs[player, 0], knobs[player, 1], knobs[player, 2], wait)


@inlined
def knob_range(knob: int, arc: int) -> tuple[int, int]:
    return (-arc, arc) if knob == 1 else (0, MAX_WAIT if knob == 3 else ONE)


@entry
def deal_in_first_slot(workspace: Array, seed: int) -> None:
    open_draft(workspace[0].slots[0].world, False)
    deal_orange(workspace[0].slots[0].world, seed)


@entry
def start_and_save(workspace: Array, games: Games) -> None:
    """Starts a game on the board that was put in the first slot."""
    world = workspace[0].slots[0].world
    open_draft(world, False)
    finish_level(world)
    start_game(world)
    save_game(world, games, 0, True)


@entry
def load_in_first_slot(workspace: Array, games: Games, number: int) -> None:
    load_game(workspace[0].slots[0].world, games, number)


@entry
def try_shots(
    workspace: Array,
    cursor: Array,
    games: Games,
    boards: Array,
    shots: Array,
    limit: int,
    results: Array,
    previews: Array,
) -> None:
    """Plays each of `shots[board, k, player]` from the game `boards[board]`, and leaves it alone.

    With a contact `limit` it fills each `previews[board, k]` that is not `known`, and otherwise
    `results[board, k, player]`.
    """
    space, tries, job = workspace[0], shots.shape[1], next_job(cursor, NO_JOB)
    clear_slots(space)
    while space.busy or job < len(boards) * tries:
        while has_room(space) and job < len(boards) * tries:
            board = job // tries
            if limit != NO_LIMIT and previews[board, job - board * tries].known:
                job = next_job(cursor, job)
                continue
            number = take_slot(space)
            slot = space.slots[number]
            if slot.board == board:
                load_progress(slot.world, games, boards[board])
            else:
                load_game(slot.world, games, boards[board])
            slot.board, slot.job = board, NO_JOB if slot.world.progress.over else job - board * tries
            if slot.job != NO_JOB:
                aim_all(slot.shot, shots[board, slot.job])
                fire(space, number, limit)
            job = next_job(cursor, job)
        for number in members(finished_slots(space)):
            slot = space.slots[number]
            if slot.job != NO_JOB and limit != NO_LIMIT:
                ball = balls_of(space, slot)[0]
                report_preview(slot.world, slot.shot, ball, previews[slot.board, slot.job])
            elif slot.job != NO_JOB:
                for player in range(slot.world.rules.players):
                    report_shot(slot.world, slot.shot, player, results[slot.board, slot.job, player])


@entry
def play_alone(workspace: Array, games: Games, knobs: Array, results: Array) -> None:
    """Plays one shot by the rules, saves its outcome, and fills `results[player]`."""
    slot = workspace[0].slots[0]
    load_game(slot.world, games, 0)
    world, shot, balls = slot.world, slot.shot, balls_of(workspace[0], slot)
    aim_all(shot, knobs)
    begin_shot(world, shot, balls, NO_LIMIT)
    play_shot(world, shot, balls)
    for player in range(len(results)):
        report_shot(world, shot, player, results[player])
    save_progress(slot.world, games, 0)


@entry
def trace_shots(
    workspace: Array, cursor: Array, games: Games, shots: Array, limit: int, points: Array, ticks: Array
) -> None:
    """Fills `points[board, k]` with the first ball's places, and `ticks[board, k]` with their number."""
    slot, job = workspace[0].slots[0], next_job(cursor, NO_JOB)
    while job < ticks.size:
        board, k = divmod(job, ticks.shape[1])
        load_game(slot.world, games, board)
        world, shot, balls = slot.world, slot.shot, balls_of(workspace[0], slot)
        goes_on, count = not world.progress.over, 0
        if goes_on:
            aim_all(shot, shots[board, k : k + 1])
            begin_shot(world, shot, balls, limit)
        while goes_on:
            goes_on = play_ticks(world, shot, balls, 1) and balls[0].live != 0
            if count < min(balls[0].age, points.shape[2]):
                points[board, k, count, 0], points[board, k, count, 1] = balls[0].x, balls[0].y
                count += 1
        ticks[board, k], job = count, next_job(cursor, job)


@inlined
def _log_tick(world: World, shot: Shot, log: Array, used: int) -> int:
    for index in range(min(shot.events_used, len(log) - used)):
        shot.events[index].tick = world.progress.clock
        log[used + index] = shot.events[index]
    used += shot.events_used
    shot.events_used = 0
    return used


@entry
def record_shot(workspace: Array, recorded: Array, games: Games, knobs: Array, log: Array) -> int:
    """Plays a shot in a RECORDED_SHOT. Returns its number of events, of which `log` gets all that fit."""
    slot, shot = workspace[0].slots[0], recorded[0]
    load_game(slot.world, games, 0)
    world, balls = slot.world, balls_of(workspace[0], slot)
    aim_all(shot, knobs)
    begin_shot(world, shot, balls, NO_LIMIT)
    used, goes_on = 0, True
    while goes_on:
        goes_on = play_ticks(world, shot, balls, 1)
        used = _log_tick(world, shot, log, used)
    return used


@entry
def record_tick(workspace: Array, recorded: Array, balls: Array, games: Games, log: Array) -> int:
    """Plays one tick of any balls, and keeps its outcome."""
    slot = workspace[0].slots[0]
    load_game(slot.world, games, 0)
    tick(slot.world, recorded[0], balls)
    save_progress(slot.world, games, 0)
    return _log_tick(slot.world, recorded[0], log, 0)


@entry
def find_poses(workspace: Array, games: Games, clock: int, poses: Array) -> None:
    load_game(workspace[0].slots[0].world, games, 0)
    _write_poses(workspace[0].slots[0].world, clock, poses)


@inlined
def _write_poses(world: World, clock: int, poses: Array) -> None:
    for index in range(world.rules.bodies):
        poses[index, 0], poses[index, 1], poses[index, 2], poses[index, 3] = pose(world, index, clock)
        poses[index, 4] = world.bodies[index].radius


@entry
def find_illegal_shot(shots: Array, arcs: Array) -> int:
    """The flat index of the first knob of `shots[board, k]` that is out of range, or -1."""
    for board in range(shots.shape[0]):
        for k in range(shots.shape[1]):
            for knob in range(shots.shape[2]):
                low, high = knob_range(knob, arcs[board])
                if not low <= shots[board, k, knob] <= high:
                    return (board * shots.shape[1] + k) * shots.shape[2] + knob
    return -1
