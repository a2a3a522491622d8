"""The `preview` observation: for a lattice of shots, what each aim preview meets, and what lies around.

Nothing in a column refers to the board's own axes. Lengths are pixels, `down` is along gravity, and `forward`
is the way across gravity that the ball is going. So it means the same for any width, gravity, side or cannon.
"""

from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.actions.previewed import lattice
from pegenv.envs.task.observations import view
from pegenv.envs.task.observations.kept_previews import CONTACTS, KeptPreviews
from pegenv.envs.task.observations.recycling import Recycler
from pegenv.envs.task.observations.view import saturated, scalars_of
from pegenv.game.shots import preview_records
from pegenv.kernel.compiler import compiled, entry, inlined
from pegenv.kernel.compiler.scalars import div, scratch, wide
from pegenv.kernel.compiler.vectors import Vector, double, load, most, root, single, store, truncated
from pegenv.kernel.results import PREVIEW
from pegenv.kernel.rules.arithmetic import along
from pegenv.kernel.rules.broad_phase import is_present
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.kinds import TRAITS, Kind
from pegenv.kernel.rules.scoring import peg_value
from pegenv.kernel.rules.shapes import pose
from pegenv.kernel.rules.sides import bucket_centre, half_length, runs_along_x
from pegenv.kernel.state.records import Array, Record
from pegenv.kernel.state.storage import Games, load_game
from pegenv.kernel.state.world import MAX_BODIES, NO_BODY, Rules, World
from pegenv.kernel.threads import next_single_job
from pegenv.support.errors import UserError

KNOBS = ("rail_t", "aim", "power", "wait")
_CONTACT = ("peg", "orange", "breaks", "toughness", "value", "fixture", "unpredictable")
_PATH = ("first_ticks", "first_impact", "ticks", "pickups", "lost", "caught")
_END = ("speed_down", "speed_forward", "height", "room_forward", "bucket_forward", "bucket_speed")
_THINGS = ("orange", "pegs", "pickups", "perils")
# Each disc's radius, and its centre: so far from the preview's end along the ball's way, forward and down.
# The first lies on the first body that the ball meets.
_DISCS = {
    "first": (96, 0, 0, 0), "end": (80, 0, 0, 0), "ahead": (64, 64, 0, 0), "far_ahead": (96, 144, 0, 32),
    "below": (96, 0, 0, 112), "below_forward": (128, 0, 144, 144), "far_below": (192, 0, 96, 320),
}  # fmt: skip
CHANNELS = (
    *KNOBS,
    *(f"{which}_{name}" for which in ("first", "second") for name in _CONTACT),
    *_PATH,
    *_END,
    *(f"{thing}_{disc}" for thing in _THINGS for disc in _DISCS),
)
SCALARS = (*view.SCALARS[:-2], "has_quota", "gravity", "shot_noise")
COLUMN_BYTES = 4 * len(CHANNELS)

_FIRST_AT, _SECOND_AT, _PATH_AT, _END_AT, _AROUND_AT = (
    CHANNELS.index(name) for name in ("first_peg", "second_peg", "first_ticks", "speed_down", "orange_first")
)
_ORANGE, _PEGS, _PICKUPS, _PERILS = range(len(_THINGS))
_DISC_TABLE = np.array(list(_DISCS.values()))
_DISC_COUNT, _THING_COUNT, _SHARED_SCALARS = len(_DISCS), len(_THINGS), len(view.SCALARS) - 2
# A channel with a typical size shows `x / (|x| + typical)`. Both are whole numbers, with a sum below 2^24.
_SIZES = {
    "first_toughness": 3, "second_toughness": 3, "first_value": 50, "second_value": 50, "first_ticks": 50,
    "first_impact": 700, "ticks": 80, "pickups": 1, "speed_down": 700, "speed_forward": 500,
    "height": 500 * PIXEL, "room_forward": 300 * PIXEL, "bucket_forward": 300 * PIXEL, "bucket_speed": 300,
} | {
    f"{thing}_{disc}": radius**2 * (3 if thing == "pegs" else 1)
    for thing in _THINGS for disc, (radius, *_) in _DISCS.items()
}  # fmt: skip
_TYPICAL = np.array([_SIZES.get(name, 0) for name in CHANNELS], np.float32)
_FAR_OFF = -4096  # Pixels. A disc that has no place lies here, where nothing is.
_WIDTH = 64  # Shots that are held against a body at once.
_BLOCK = len(CHANNELS) * _WIDTH
_ANCHORS = 5 * _WIDTH  # The x and y of their first bodies, those of their ends, and which way is forward.
_PLACES, _MIDDLES = 2 * _THING_COUNT * MAX_BODIES, 2 * MAX_BODIES


def space_of(shots: int) -> spaces.Dict:
    return spaces.Dict(
        scalars=spaces.Box(0, 1, (len(SCALARS),), np.float32),
        shots=spaces.Box(-1, 1, (len(CHANNELS), shots), np.float32),
    )


def look(batch: Any) -> dict[str, Array]:
    """The observation of each board, for its only player. A finished game has no previews."""
    if batch.levels.players > 1:
        raise UserError('obs_mode="preview" is for one player; choose "features", "pegs" or "image"')
    count = batch.options.preview_shots
    positions = lattice(count)[None, :, : batch.actions.knobs]
    memory = Recycler(batch.size * count * COLUMN_BYTES)
    if batch.rows.heads["progress"]["over"].all():  # As in the last look at games that are started again.
        return _observed(batch, np.empty((batch.size, count), PREVIEW), positions, memory)
    kept, memory = batch.kept or (KeptPreviews(batch.size, count), memory)
    batch.kept = None  # What Ctrl-C leaves half updated is dropped.
    seen = _observed(batch, kept.of(batch), positions, memory)
    batch.kept = kept, memory
    return seen


def describe(batch: Any, shots: Array, positions: Array) -> dict[str, Array]:
    """The same for (boards, k, knobs) legal shots, whose knobs are shown as these positions."""
    previews = preview_records(batch.thread_pool, batch.rows, shots, CONTACTS)
    return _observed(batch, previews, positions, Recycler(previews.size * COLUMN_BYTES))


def _observed(batch: Any, previews: Array, positions: Array, memory: Recycler) -> dict[str, Array]:
    threads, rows = batch.thread_pool, batch.rows
    columns = memory.fresh().view(np.float32).reshape(len(rows), len(CHANNELS), previews.shape[1])
    scalars = np.empty((len(rows), len(SCALARS)), np.float32)
    threads.run(_describe, previews.size, rows.games, previews, batch.options.shot_noise, columns, scalars)
    columns[:, : positions.shape[2]] = positions.transpose(0, 2, 1).astype(np.float32, order="C")
    return {"scalars": scalars, "shots": columns}


@entry
def _describe(
    workspace: Array,
    cursor: Array,
    games: Games,
    previews: Array,
    noise: float,
    columns: Array,
    scalars: Array,
) -> None:
    slot, board = workspace[0].slots[0], next_single_job(cursor)
    while board < len(previews):
        load_game(slot.world, games, board)
        _write_columns(slot.world, previews[board], columns[board])
        _write_scalars(slot.world, noise, scalars[board])
        board = next_single_job(cursor)


@compiled
def _write_columns(world: World, previews: Array, columns: Array) -> None:
    """_WIDTH at a time, each first in a block that stays in the nearest cache."""
    block, anchors, places, middles = scratch(_BLOCK), scratch(_ANCHORS), scratch(_PLACES), scratch(_MIDDLES)
    counts = _find_things(world, middles, places, scratch(_THING_COUNT))
    for start in range(0, len(previews), _WIDTH):
        width = min(_WIDTH, len(previews) - start)
        for at in range(_BLOCK):
            block[at] = 0
        if not world.progress.over:
            for shot in range(_WIDTH):  # A short block is filled up with its last shot.
                preview = previews[start + min(shot, width - 1)]
                _write_preview(world, preview, middles, block[shot:], anchors[shot:])
            _write_surroundings(places, counts, anchors, block)
        for channel in range(len(columns)):
            values = _line(block, channel)
            if _TYPICAL[channel]:
                values = values / (abs(values) + _TYPICAL[channel])
            if width == _WIDTH:
                store(columns[channel], start, values)
                continue
            store(block, 0, values)
            for shot in range(width):
                columns[channel, start + shot] = block[shot]


@inlined
def _put(out: Array, channel: int, values: tuple[int, ...]) -> None:
    """Into the channels from this one on, of the shot that `out` starts at."""
    for index, value in enumerate(values):
        out[(channel + index) * _WIDTH] = value


@inlined
def _line(block: Array, channel: int) -> Vector:
    return load(block, channel * _WIDTH, _WIDTH)


@inlined
def _upright(rules: Rules, x: int, y: int) -> tuple[int, int]:
    """A vector as (along the drain, down)."""
    return wide(x) if runs_along_x(rules.drain) else wide(y), -along(wide(x), wide(y), rules.up_x, rules.up_y)


@inlined
def _is_peril(body: Record) -> bool:
    return not TRAITS[body.kind].solid and body.kind != Kind.PORTAL


@inlined
def _write_contact(world: World, index: int, hp_left: int, out: Array, channel: int) -> None:
    body = world.bodies[index]
    traits, peg = TRAITS[body.kind], index >= world.rules.fixtures
    value = peg_value(world, index) if peg else wide(world.fixtures[index].coins)
    breaks = hp_left <= 0 if traits.hp > 0 else _is_peril(body)
    _put(out, channel, (wide(peg), wide(world.states[index].orange), wide(breaks), max(hp_left, 0), value))
    _put(out, channel + 5, (1 - peg, 1 - traits.predictable))


@inlined
def _write_preview(world: World, preview: Record, middles: Array, out: Array, anchors: Array) -> None:
    """All but the surroundings, for which it leaves the _ANCHORS of the discs."""
    rules, first, second = world.rules, wide(preview.body), wide(preview.last_body)
    anchors[0] = anchors[_WIDTH] = _FAR_OFF
    if first != NO_BODY:
        _write_contact(world, first, wide(preview.first_hp), out, _FIRST_AT)
        anchors[0], anchors[_WIDTH] = middles[2 * first], middles[2 * first + 1]
    if second != NO_BODY and second != first:
        _write_contact(world, second, wide(preview.last_hp), out, _SECOND_AT)
    _put(out, _PATH_AT, (wide(preview.first_age), wide(preview.first_impact), preview.ticks, preview.pickups))
    _put(out, _PATH_AT + 4, (wide(preview.lost), wide(preview.caught)))

    across, down = _upright(rules, preview.x, preview.y)
    speed_across, speed_down = _upright(rules, preview.vx, preview.vy)
    half = half_length(rules, rules.drain)
    forward = 1 if speed_across > 0 or (speed_across == 0 and across < half) else -1
    if not preview.lost:
        floor = max(_upright(rules, rules.width, rules.height)[1], 0)
        room = max(half + (half - across) * forward, 0)
        _put(out, _END_AT, (speed_down, abs(speed_across), max(floor - down, 0), room))
    if not preview.lost and rules.bucket_width > 0:
        clock = world.progress.clock + preview.wait + preview.ticks
        centre = bucket_centre(rules, clock)
        ahead, speed = (centre - across) * forward, (bucket_centre(rules, clock + 1) - centre) * forward
        _put(out, _END_AT + 4, (ahead, speed))
    _put(anchors, 2, (_FAR_OFF if preview.lost else div(across, PIXEL), div(down, PIXEL), forward))


@inlined
def _thing(world: World, index: int) -> int:
    """Which of _THINGS a body counts as, or -1."""
    traits = TRAITS[world.bodies[index].kind]
    thing = _PICKUPS if traits.needed_to_win else (_PERILS if _is_peril(world.bodies[index]) else -1)
    return wide((_ORANGE if world.states[index].orange else _PEGS) if traits.is_peg else thing)


@inlined
def _find_things(world: World, middles: Array, places: Array, counts: Array) -> Array:
    """Lists present bodies' middles, upright and in pixels, by index and by _THINGS. Returns their counts."""
    for thing in range(_THING_COUNT):
        counts[thing] = 0
    for index in range(world.rules.bodies):
        if not is_present(world, index):
            continue
        x, y, x2, y2 = pose(world, index, world.progress.clock)
        across, down = _upright(world.rules, x + x2, y + y2)
        middles[2 * index], middles[2 * index + 1] = div(across, 2 * PIXEL), div(down, 2 * PIXEL)
        thing = _thing(world, index)
        if thing >= 0:
            at = 2 * (thing * MAX_BODIES + int(counts[thing]))
            places[at], places[at + 1] = middles[2 * index], middles[2 * index + 1]
            counts[thing] += 1
    return counts


@inlined
def _write_surroundings(places: Array, counts: Array, anchors: Array, out: Array) -> None:
    """A body at a distance d from a disc's centre adds `radius² - d²` to it, if that is positive.

    Those are whole numbers below 2^16, which float32 holds exactly. So every CPU gets the same sums.
    """
    down, ahead = double(_line(out, _END_AT)), double(_line(out, _END_AT + 1))
    speed = truncated(root(down * down + ahead * ahead)) + 1
    way_down, way_ahead = single(truncated(down * 256 / speed)), single(truncated(ahead * 256 / speed))
    for disc in range(_DISC_COUNT):
        square, on = _DISC_TABLE[disc, 0] ** 2, _DISC_TABLE[disc, 1] / 256
        x, y = _line(anchors, 2 * min(disc, 1)), _line(anchors, 2 * min(disc, 1) + 1)
        x = x + (truncated(way_ahead * on) + _DISC_TABLE[disc, 2]) * _line(anchors, 4)
        y = y + truncated(way_down * on) + _DISC_TABLE[disc, 3]
        for thing in range(_THING_COUNT):
            at, first = (_AROUND_AT + thing * _DISC_COUNT + disc) * _WIDTH, thing * MAX_BODIES
            total = load(out, at, _WIDTH)
            for body in range(first, first + int(counts[thing])):
                dx, dy = x - places[2 * body], y - places[2 * body + 1]
                total = total + most(square - dx * dx - dy * dy, 0)
            store(out, at, total)


@inlined
def _write_scalars(world: World, noise: float, out: Array) -> None:
    rules, shared = world.rules, scalars_of(world, 0)
    for index in range(_SHARED_SCALARS):
        out[index] = shared[index]
    own = 1.0 * (rules.quota >= 0), saturated(abs(rules.gravity_x + rules.gravity_y), 22), noise / (noise + 1)
    for index, value in enumerate(own):
        out[_SHARED_SCALARS + index] = value
