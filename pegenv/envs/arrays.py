"""A batch's state as named, read-only arrays, and the paths of its balls."""

from typing import NamedTuple

import numpy as np

from pegenv.envs.batch import Batch
from pegenv.game.shots import trace
from pegenv.kernel.compiler import entry, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.broad_phase import is_present
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.movers import is_mover
from pegenv.kernel.rules.scoring import peg_value
from pegenv.kernel.rules.shapes import pose
from pegenv.kernel.rules.sides import bucket_centre
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array, Record, record
from pegenv.kernel.state.storage import Games, load_game
from pegenv.kernel.state.world import World
from pegenv.kernel.threads import NO_JOB, next_job


class Bodies(NamedTuple):
    """(num_envs, bodies) arrays, in the order of `board.bodies`. Past a board's last body they are 0."""

    x: Array
    """The middle of each body as it stands now, in pixels from the left."""
    y: Array
    """From the top."""
    dx: Array
    """From the middle to a capsule's or a tilted bar's end, or an upright bar's corner; 0 for a circle."""
    dy: Array
    radius: Array
    """Half a tilted bar's thickness, and 0 for an upright one."""
    shape: Array
    """Circle 0, upright bar 1, capsule 2, tilted bar 3."""
    kind: Array
    """Numbered as in the `pegs` observation, but for a portal's 16."""
    hp: Array
    value: Array
    """The coins that it pays."""
    present: Array
    peg: Array
    orange: Array
    moves: Array


class Conditions(NamedTuple):
    """(num_envs,) arrays of what holds for a whole board. Lengths are in pixels and times in ticks."""

    level: Array
    """-1 for a `Board` that was queued."""
    turns: Array
    """The shots played in this game."""
    clock: Array
    width: Array
    height: Array
    gravity_x: Array
    gravity_y: Array
    launch_side: Array
    """North 0, east 1, south 2, west 3."""
    bucket_width: Array
    bucket_centre: Array
    """Along the drain."""
    bucket_speed: Array
    """How far its centre moves in the next tick."""
    aim_steps: Array
    """To a degree."""


class Traces(NamedTuple):
    """The paths of shots' first balls."""

    points: Array
    """(num_envs, k, longest, 2): x and y after each tick, in sub-units. A short path repeats its last."""
    ticks: Array
    """(num_envs, k): each path's own length."""


_BODY = record(
    ("x y dx dy radius", np.float64),
    ("shape_ kind hp value", np.int32),
    ("present peg orange moves", np.bool_),
)  # Numpy keeps the name `shape` for itself.


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def bodies_of(batch: Batch) -> Bodies:
    table = np.zeros((batch.size, batch.rows.heads["rules"]["bodies"].max()), _BODY)
    batch.thread_pool.run(_fill_bodies, batch.size, batch.rows.games, table)
    return Bodies._make(read_only(table[field]) for field in _BODY.names or ())


@entry
def _fill_bodies(workspace: Array, cursor: Array, games: Games, table: Array) -> None:
    slot, board = workspace[0].slots[0], next_job(cursor, NO_JOB)
    while board < len(games[0]):
        load_game(slot.world, games, board)
        for index in range(slot.world.rules.bodies):
            _describe(slot.world, index, table[board, index])
        board = next_job(cursor, board)


@inlined
def _describe(world: World, index: int, out: Record) -> None:
    body, (x, y, x2, y2) = world.bodies[index], pose(world, index, world.progress.clock)
    out.x, out.y, out.radius = (x + x2) / (2 * PIXEL), (y + y2) / (2 * PIXEL), body.radius / PIXEL
    out.dx, out.dy = (x2 - x) / (2 * PIXEL), (y2 - y) / (2 * PIXEL)
    out.shape_, out.kind, out.hp = body.form, body.kind, world.states[index].hp
    out.present, out.peg = is_present(world, index), index >= world.rules.fixtures
    out.orange, out.moves = world.states[index].orange != 0, is_mover(world, index)
    out.value = peg_value(world, index) if out.peg else wide(world.fixtures[index].coins)


def conditions_of(batch: Batch, player: int) -> Conditions:
    head, buckets = batch.rows.heads, np.empty((2, batch.size), np.int64)
    _find_buckets(own_workspace(), batch.rows.games, buckets)
    rules, lengths = head["rules"], ("width", "height", "gravity_x", "gravity_y", "bucket_width")
    arrays = {
        "level": batch.counters["level"].copy(),
        "turns": batch.counters["turns"].copy(),
        "clock": head["progress"]["clock"].copy(),
        "launch_side": rules["cannons"]["side"][:, player].astype(np.int64),
        "aim_steps": rules["aim_steps"].astype(np.int64),
        "bucket_centre": buckets[0] / PIXEL,
        "bucket_speed": (buckets[1] - buckets[0]) / PIXEL,
        **{field: rules[field] / PIXEL for field in lengths},
    }
    return Conditions(**{name: read_only(array) for name, array in arrays.items()})


@entry
def _find_buckets(workspace: Array, games: Games, centres: Array) -> None:
    slot = workspace[0].slots[0]
    for board in range(len(games[0])):
        load_game(slot.world, games, board)
        for later in range(2):
            centres[later, board] = bucket_centre(slot.world.rules, slot.world.progress.clock + later)


def traces_of(batch: Batch, shots: Array, limit: int) -> Traces:
    """Of (boards, k, knobs) legal shots, up to a `limit` of contacts."""
    points, ticks = trace(batch.thread_pool, batch.rows, shots, limit)
    steps = np.minimum(np.arange(ticks.max(initial=0)), np.maximum(ticks, 1)[..., None] - 1)
    pairs = points.view(np.int64)[..., 0]  # A point as one number is gathered in one go.
    return Traces(np.take_along_axis(pairs, steps, 2)[..., None].view(np.int32), ticks)
