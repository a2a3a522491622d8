"""The `features` observation: what lies along each of a row of lanes that run straight out from the rail."""

import numpy as np

from pegenv.envs.frame import SCALARS, phase_of, pose_in_view, view_size, write_scalars
from pegenv.kernel.arithmetic import lowest_bit, wide
from pegenv.kernel.boxes import EVERYWHERE, bodies_meeting, page_count
from pegenv.kernel.constants import MUZZLE_INSET
from pegenv.kernel.jit import compiled, inlined
from pegenv.kernel.lanes import Lanes, least, load, most, store, where
from pegenv.kernel.layout import PAGE, Array, Kind, Shape, Side, World
from pegenv.kernel.shapes import Pose, extent, is_mover

LANES = 48
CHANNELS = ("colour", "depth", "offset", "toughness", "orange_depth", "pegs_near", "orange_near", "pickup")
SIZE = len(CHANNELS) * LANES + len(SCALARS)
NEAR = 9000  # Sub-units to either side of a lane.

_POSITIONS = np.linspace(0, 1, LANES).astype(np.float32)
_FIXTURE_TOUGHNESS = np.zeros(len(Kind))
_FIXTURE_TOUGHNESS[Kind.BLOCK : Kind.CART + 1] = 1
_FIXTURE_TOUGHNESS[[Kind.BARREL, Kind.GARGOYLE, Kind.HOLE, Kind.CALTROP]] = 0.875, -0.25, -0.5, -1


@compiled
def write_features(world: World, player: int, out: Array) -> None:
    """Each body is held against all lanes at once, and each lane keeps the nearest that it meets."""
    cannon = world.rules.cannons[player]
    length, far = view_size(world.rules, cannon.side)
    lanes = load(_POSITIONS, 0, LANES) * (length - 2 * MUZZLE_INSET) + MUZZLE_INSET
    colour = offset = toughness = pegs_near = orange_near = lanes * 0
    depth = orange_depth = pickup_depth = colour + far
    for page in range(page_count(world.rules)):
        present = bodies_meeting(world, page, EVERYWHERE)
        while present:
            index = page * PAGE + lowest_bit(present)
            present &= present - 1
            body = world.bodies[index]
            left, top, right, _ = _extent_in_view(world, cannon.side, index)
            reach = (right - left >> 1) + cannon.radius
            aside = (left + right >> 1) - lanes
            met_at = where(abs(aside) < reach, top, far)
            if body.kind == Kind.PICKUP:
                pickup_depth = least(pickup_depth, met_at)
                continue
            own_colour, own_toughness = _looks(world, index)
            nearer = met_at < depth
            depth = least(depth, met_at)
            colour = where(nearer, own_colour, colour)
            toughness = where(nearer, own_toughness, toughness)
            offset = where(nearer, aside * (1 / reach), offset)
            near = where(abs(aside) < NEAR, index >= world.rules.fixtures, 0)
            pegs_near = pegs_near + near
            orange_near = orange_near + near * body.orange
            orange_depth = least(orange_depth, met_at + far * (1 - wide(body.orange)) * 2)
    store(out, 0, colour)
    store(out, LANES, _fraction(depth, far))
    store(out, 2 * LANES, offset)
    store(out, 3 * LANES, toughness)
    store(out, 4 * LANES, _fraction(orange_depth, far))
    store(out, 5 * LANES, _fraction(pegs_near, 32))
    store(out, 6 * LANES, _fraction(orange_near, 8))
    store(out, 7 * LANES, 1 - _fraction(pickup_depth, far))
    write_scalars(world, player, out, 8 * LANES)


@inlined
def _extent_in_view(world: World, side: int, index: int) -> Pose:
    body = world.bodies[index]
    radius = wide(body.radius)
    if side == Side.NORTH and body.shape == Shape.CIRCLE and index >= world.rules.fixtures:  # Nearly always.
        return body.x - radius, body.y - radius, body.x + radius, body.y + radius
    return extent(pose_in_view(world, side, index), radius)


@inlined
def _looks(world: World, index: int) -> tuple[float, float]:
    """A body's colour and toughness."""
    body = world.bodies[index]
    if index >= world.rules.fixtures:
        return float(body.orange), min(wide(world.wear[index].hp), 12) / 16
    return -phase_of(world, index) if is_mover(body) else 0.0, _FIXTURE_TOUGHNESS[body.kind]


@inlined
def _fraction(values: Lanes, whole: int) -> Lanes:
    return least(most(values / whole, 0), 1)
