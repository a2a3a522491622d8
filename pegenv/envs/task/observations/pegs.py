"""The `pegs` observation: the complete state, as a padded table."""

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.observations.buffer import Views, part_of
from pegenv.envs.task.observations.view import (
    SCALARS,
    SHOWN_KINDS,
    by_kind,
    in_view,
    phase_of,
    pose_in_view,
    turned_to_view,
    view_size,
    write_scalars,
)
from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import clear_uncached, wide
from pegenv.kernel.rules.broad_phase import is_present
from pegenv.kernel.rules.constants import COEFFICIENT_ONE, COOLDOWN
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import Path, is_mover, motion_of
from pegenv.kernel.rules.scoring import peg_value
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.world import MAX_BODIES, Shape, Side, World

LENGTH_UNIT = 100_000  # Sub-units: 1,000 px.
SPEED_UNIT = 1000  # Sub-units a tick: 10 px.

# Each name with the largest size that it can have on any board.
COLUMNS = {
    "along": 16, "depth": 16, "along2": 16, "depth2": 16, "radius": 5, "shape": 2, "kind": 15, "orange": 1,
    "hp": 3000, "value": 1000, "cooldown": 1, "motion_along": 5, "motion_depth": 5,
    "turn": 1, "period": 30, "phase": 1,
}  # fmt: skip
SETTINGS = {
    "length": 5, "depth": 5, "gravity_along": 4, "gravity_depth": 4, "aim_sense": 1, "arc": 1, "max_speed": 4,
    "wall_restitution": 1, "grip": 1, "bucket_width": 5, "bucket_speed": 410, "volley": 64, "quota": 10**6,
    "ball_radius": 1, "launch_speed": 4, "restitution": 1, "punch": 1000, "mass": 1000,
}  # fmt: skip

ROWS = MAX_BODIES  # The usual number.


def space_of(rows: int) -> spaces.Dict:
    columns = np.tile(np.array(list(COLUMNS.values()), np.float32), (rows, 1))
    settings = np.array(list(SETTINGS.values()), np.float32)
    return spaces.Dict(
        mask=spaces.Box(0, 1, (rows,), np.float32),
        scalars=spaces.Box(-1, 1, (len(SCALARS),), np.float32),
        settings=spaces.Box(-settings, settings),
        table=spaces.Box(-columns, columns),
    )


SPACE = space_of(ROWS)
_FURTHEST, _FURTHEST_PIVOT = float(COLUMNS["depth"]), float(COLUMNS["motion_depth"])
_WIDTH = len(COLUMNS)
_KINDS = by_kind({kind: kind.value for kind in SHOWN_KINDS} | {Kind.PORTAL: -1}, 0, np.int64)
_SCALAR_COUNT, _SETTING_COUNT = len(SCALARS), len(SETTINGS)


@compiled
def write(world: World, player: int, buffer: Views, number: int) -> None:
    """No board may have more bodies than the table has rows."""
    floats, rows, bodies = buffer[1], buffer[2][0], world.rules.bodies
    table_at = rows + _SCALAR_COUNT + _SETTING_COUNT
    whole = table_at + rows * _WIDTH
    mask = part_of(floats, whole, 0, rows, number)
    table = part_of(floats, whole, table_at, rows * _WIDTH, number)
    for at in range(bodies * _WIDTH):
        table[at] = 0
    for index in range(bodies):
        mask[index] = is_present(world, index)
        if is_present(world, index):
            _write_body(world, world.rules.cannons[player].side, index, table, index * _WIDTH)
    clear_uncached(mask[bodies:])
    clear_uncached(table[bodies * _WIDTH :])  # On most boards this is nine tenths of the observation.
    write_scalars(world, player, part_of(floats, whole, rows, _SCALAR_COUNT, number), 0)
    _write_settings(world, player, part_of(floats, whole, rows + _SCALAR_COUNT, _SETTING_COUNT, number))


@inlined
def _write_body(world: World, side: int, index: int, out: Array, at: int) -> None:
    body, state, where = world.bodies[index], world.states[index], pose_in_view(world, side, index)
    for corner in range(4):
        out[at + corner] = min(where[corner] / LENGTH_UNIT, _FURTHEST)
    out[at + 4], out[at + 5], out[at + 6], out[at + 7] = (
        body.radius / LENGTH_UNIT,
        min(wide(body.form), Shape.CAPSULE.value),  # A tilted bar is most like one.
        _KINDS[body.kind],
        state.orange,
    )
    out[at + 8] = max(0, wide(state.hp)) / 10
    out[at + 10] = max(0, state.damaged_at + COOLDOWN - world.progress.clock) / COOLDOWN
    if index >= world.rules.fixtures:
        out[at + 9] = peg_value(world, index) / 100
    elif body.kind == Kind.PORTAL:
        way_out = wide(world.fixtures[index].kick_x), wide(world.fixtures[index].kick_y), 0, 0
        along, depth, _, _ = in_view(world.rules, side, way_out)
        out[at + 8], out[at + 9] = along / LENGTH_UNIT, depth / LENGTH_UNIT
    else:
        fixture = world.fixtures[index]
        along, depth = turned_to_view(side, wide(fixture.kick_x), wide(fixture.kick_y))
        out[at + 9], out[at + 11], out[at + 12] = fixture.coins / 100, along / SPEED_UNIT, depth / SPEED_UNIT
    if is_mover(world, index):
        _write_motion(world, side, index, out, at + 11)


@compiled
def _write_motion(world: World, side: int, index: int, out: Array, at: int) -> None:
    """A wheel or a swing gives its centre in place of its travel. The table has no column for the path."""
    motion = motion_of(world, index)
    along, depth = turned_to_view(side, wide(motion.dx), wide(motion.dy))
    if motion.path in (Path.ORBIT, Path.SWING):
        along, depth, _, _ = in_view(world.rules, side, (wide(motion.x), wide(motion.y), 0, 0))
    out[at], out[at + 1] = (along + motion.orbit) / LENGTH_UNIT, min(depth / LENGTH_UNIT, _FURTHEST_PIVOT)
    turn = 0.75 if motion.path == Path.EASE else motion.turn / (36_000 if motion.path == Path.SWING else 360)
    out[at + 2], out[at + 4] = turn, phase_of(world, index)
    out[at + 3] = motion.period / (-1000 if motion.path >= Path.CONVEYOR else 1000)


@compiled
def _write_settings(world: World, player: int, out: Array) -> None:
    rules, cannon = world.rules, world.rules.cannons[player]
    length, depth = view_size(rules, cannon.side)
    gravity_along, gravity_depth = turned_to_view(cannon.side, rules.gravity_x, rules.gravity_y)
    aim_sense = -1.0 if cannon.side == Side.NORTH or cannon.side == Side.EAST else 1.0
    degrees = rules.arc // wide(rules.aim_steps)
    values = (
        length / LENGTH_UNIT, depth / LENGTH_UNIT, gravity_along / SPEED_UNIT, gravity_depth / SPEED_UNIT,
        aim_sense, degrees / 90, rules.max_speed / SPEED_UNIT, rules.wall_restitution / COEFFICIENT_ONE,
        rules.grip / COEFFICIENT_ONE, rules.bucket_width / LENGTH_UNIT, rules.bucket_speed / SPEED_UNIT,
        float(rules.volley), max(0, rules.quota) / 1000,
        cannon.radius / LENGTH_UNIT, cannon.launch_speed / SPEED_UNIT, cannon.restitution / COEFFICIENT_ONE,
        float(cannon.punch), float(cannon.mass),
    )  # fmt: skip
    for index in range(len(values)):
        out[index] = values[index]
