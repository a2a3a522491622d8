"""The `features` observation: what lies along each of a row of lanes that run straight out from the rail."""

from typing import TypeAlias

import numpy as np

from pegenv.envs.frame import SCALARS, phase_of, pose_in_view, view_size, write_scalars
from pegenv.kernel.arithmetic import wide
from pegenv.kernel.bitsets import members
from pegenv.kernel.boxes import EVERYWHERE, bodies_meeting, page_count
from pegenv.kernel.constants import MUZZLE_INSET
from pegenv.kernel.jit import compiled, inlined
from pegenv.kernel.lanes import Lanes, fused, least, load, most, store, truncated, where
from pegenv.kernel.layout import MAX_BODIES, PAGE, Array, Kind, Record, Shape, Side, World
from pegenv.kernel.shapes import extent, is_mover

LANES = 48
BANDS = 4  # They lie at one to four fifths of the board's depth.
CHANNELS = (
    *("colour", "depth", "offset", "toughness", "pegs_near", "pickup"),
    *(f"orange_band_{band}" for band in range(BANDS)),
)
SIZE = len(CHANNELS) * LANES + len(SCALARS)
NEAR = 9000  # Sub-units to either side of a lane.
GLOW = 3600  # Sub-units to either side of an orange peg, over which it fades out of its bands.

# A body's middle, half width and near edge, and its colour and toughness.
Outline: TypeAlias = tuple[int, int, int, np.float32, np.float32]

_BANDS_AT = CHANNELS.index("orange_band_0") * LANES
_SCALARS_AT = len(CHANNELS) * LANES
_BEYOND = 2**22
_POSITIONS = np.linspace(0, 1, LANES).astype(np.float32)
_FIXTURE_TOUGHNESS = np.zeros(len(Kind), np.float32)
_FIXTURE_TOUGHNESS[Kind.BLOCK : Kind.CART + 1] = 1
_FIXTURE_TOUGHNESS[[Kind.BARREL, Kind.GARGOYLE, Kind.HOLE, Kind.CALTROP]] = 0.875, -0.25, -0.5, -1


@compiled
def write_features(world: World, player: int, out: Array) -> None:
    """Each body is held against all lanes at once, and each lane keeps the nearest that it meets."""
    cannon = world.rules.cannons[player]
    length, far = view_size(world.rules, cannon.side)
    lanes = truncated(load(_POSITIONS, 0, LANES) * (length - 2 * MUZZLE_INSET)) + MUZZLE_INSET
    colour = offset = toughness = neighbours = lanes * 0
    depth = colour + far
    for band in range(BANDS):
        store(out, _BANDS_AT + band * LANES, lanes * 0)
    for page in range(page_count(world.rules)):
        orange = 0
        for slot in members(bodies_meeting(world, page, EVERYWHERE)):
            index = (page * PAGE + slot) % MAX_BODIES
            along, half_width, top, own_colour, own_toughness = _outline(world, cannon.side, index)
            orange |= int(own_colour > 0) << slot  # Noted for later: a branch costs more.
            reach, aside = half_width + cannon.radius, along - lanes
            nearer = (abs(aside) < reach) & (depth > top)
            depth = where(nearer, top, depth)
            colour = where(nearer, own_colour, colour)
            toughness = where(nearer, own_toughness, toughness)
            offset = where(nearer, aside * (np.float32(1) / np.float32(reach)), offset)
            if index >= world.rules.fixtures:
                neighbours = where(abs(aside) < NEAR, neighbours + 1, neighbours)
        for slot in members(orange):
            along, _, top, _, _ = _outline(world, cannon.side, (page * PAGE + slot) % MAX_BODIES)
            _add_to_bands(out, abs(along - lanes), top / far)
    store(out, 0, colour)
    store(out, LANES, _fraction(depth, far))
    store(out, 2 * LANES, offset)
    store(out, 3 * LANES, toughness)
    store(out, 4 * LANES, _fraction(neighbours, 32))
    store(out, 5 * LANES, _pickup_nearness(world, cannon, lanes, far))
    write_scalars(world, player, out, _SCALARS_AT)


@inlined
def _add_to_bands(out: Array, distances: Lanes, depth: float) -> None:
    """An orange peg is shared between the two bands that it lies between, so that hidden ones show too."""
    place = min(max((BANDS + 1) * depth - 1, 0.0), BANDS - 1.0)
    upper = min(int(place), BANDS - 2)
    glow = most(GLOW - distances, 0) * np.float32(0.5 / GLOW)
    for band in range(upper, upper + 2):
        at = _BANDS_AT + band * LANES
        store(out, at, least(fused(glow, np.float32(1 - abs(place - band)), load(out, at, LANES)), 1))


@inlined
def _outline(world: World, side: int, index: int) -> Outline:
    body = world.bodies[index]
    if index < world.rules.fixtures:
        return _fixture_outline(world, side, index)
    if side == Side.NORTH and body.form == Shape.CIRCLE:  # Nearly always.
        along, half_width, top = wide(body.x), wide(body.radius), wide(body.y) - body.radius
    else:
        along, half_width, top = _place(world, side, index)
    toughness = np.float32(min(wide(world.wear[index].hp), 12)) / np.float32(16)
    return along, half_width, top, np.float32(body.orange), toughness


@inlined
def _fixture_outline(world: World, side: int, index: int) -> Outline:
    body = world.bodies[index]
    along, half_width, top = _place(world, side, index)
    if body.kind == Kind.PICKUP:  # It hides nothing.
        top = _BEYOND
    colour = np.float32(-phase_of(world, index) if is_mover(body) else 0.0)
    return along, half_width, top, colour, _FIXTURE_TOUGHNESS[body.kind]


@inlined
def _place(world: World, side: int, index: int) -> tuple[int, int, int]:
    """The middle, half width and near edge of the box around a body."""
    left, top, right, _ = extent(pose_in_view(world, side, index), wide(world.bodies[index].radius))
    return left + right >> 1, right - left >> 1, top


@inlined
def _pickup_nearness(world: World, cannon: Record, lanes: Lanes, far: int) -> Lanes:
    depth = lanes * 0 + far
    for index in range(world.rules.fixtures):
        if world.bodies[index].kind == Kind.PICKUP and not world.wear[index].gone:
            along, half_width, top = _place(world, cannon.side, index)
            depth = where(abs(along - lanes) < half_width + cannon.radius, least(depth, top), depth)
    return 1 - _fraction(depth, far)


@inlined
def _fraction(values: Lanes, whole: int) -> Lanes:
    return least(most(values / whole, 0), 1)
