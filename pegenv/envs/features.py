"""The `features` observation: what lies along each of a row of lanes that run straight out from the rail."""

import numpy as np

from pegenv.envs.frame import SCALARS, in_view, phase_of, pose_in_view, view_size, write_scalars
from pegenv.kernel.arithmetic import wide
from pegenv.kernel.bitsets import members
from pegenv.kernel.boxes import EVERYWHERE, bodies_meeting, pages
from pegenv.kernel.constants import MUZZLE_INSET
from pegenv.kernel.jit import compiled, inlined
from pegenv.kernel.lanes import Lanes, fused, least, load, most, store, truncated, where
from pegenv.kernel.layout import PAGE, Array, Kind, Record, Shape, Side, World
from pegenv.kernel.shapes import Pose, extent, is_mover, resting_pose

LANES = 48
BANDS = 4  # They lie at one to four fifths of the board's depth.
CHANNELS = (
    *("colour", "depth", "offset", "toughness", "pegs_near", "pickup"),
    *(f"orange_band_{band}" for band in range(BANDS)),
)
SIZE = len(CHANNELS) * LANES + len(SCALARS)
NEAR = 9000  # Sub-units to either side of a lane.
GLOW = 3600  # Sub-units to either side of an orange peg, over which it fades out of its bands.

_BANDS_AT = CHANNELS.index("orange_band_0") * LANES
_SCALARS_AT = len(CHANNELS) * LANES
_NO_PEG = -1  # In place of a peg's traits: twice its hp, and 1 for orange.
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
    colour, depth, offset, toughness, pickup_depth = _nearest_fixtures(world, cannon, lanes, far)
    traits, neighbours = lanes * 0 + _NO_PEG, lanes * 0
    for band in range(BANDS):
        store(out, _BANDS_AT + band * LANES, lanes * 0)
    for page in members(pages(world.rules)):
        orange = 0
        for slot in members(_pegs_left(world, page)):
            index = page * PAGE + slot
            along, half_width, top = _peg_outline(world, cannon.side, index)
            is_orange = wide(world.bodies[index].orange)
            orange |= is_orange << slot  # Noted for later: a branch costs more.
            reach, aside = half_width + cannon.radius, along - lanes
            nearer = (abs(aside) < reach) & (depth > top)
            depth = where(nearer, top, depth)
            traits = where(nearer, 2 * wide(world.wear[index].hp) + is_orange, traits)
            offset = where(nearer, aside * (np.float32(1) / np.float32(reach)), offset)
            neighbours = where(abs(aside) < NEAR, neighbours + 1, neighbours)
        for slot in members(orange):
            along, _, top = _peg_outline(world, cannon.side, page * PAGE + slot)
            _add_to_bands(out, abs(along - lanes), top / far)
    is_peg, hp = traits > _NO_PEG, truncated(traits / 2)
    store(out, 0, where(is_peg, traits - 2 * hp, colour))
    store(out, LANES, _fraction(depth, far))
    store(out, 2 * LANES, offset)
    store(out, 3 * LANES, where(is_peg, least(hp, 12) / 16, toughness))
    store(out, 4 * LANES, _fraction(neighbours, 32))
    store(out, 5 * LANES, 1 - _fraction(pickup_depth, far))
    write_scalars(world, player, out, _SCALARS_AT)


@inlined
def _nearest_fixtures(world: World, cannon: Record, lanes: Lanes, far: int) -> tuple[Lanes, ...]:
    """The colour, depth, offset and toughness of each lane's, and the depth of its nearest pickup."""
    colour = offset = toughness = lanes * 0
    depth = pickup_depth = colour + far
    for index in members(bodies_meeting(world, 0, EVERYWHERE) & _fixture_bits(world, 0)):
        body, (along, half_width, top) = world.bodies[index], _outline(world, cannon.side, index)
        reach, aside = half_width + cannon.radius, along - lanes
        if body.kind == Kind.PICKUP:  # It hides nothing.
            pickup_depth = where(abs(aside) < reach, least(pickup_depth, top), pickup_depth)
            continue
        nearer = (abs(aside) < reach) & (depth > top)
        depth = where(nearer, top, depth)
        colour = where(nearer, np.float32(-phase_of(world, index) if is_mover(body) else 0.0), colour)
        toughness = where(nearer, _FIXTURE_TOUGHNESS[body.kind], toughness)
        offset = where(nearer, aside * (np.float32(1) / np.float32(reach)), offset)
    return colour, depth, offset, toughness, pickup_depth


@inlined
def _fixture_bits(world: World, page: int) -> int:
    """The fixtures all lie in the first page, and may fill it."""
    fixtures = wide(world.rules.fixtures) if page == 0 else 0
    return -1 if fixtures == PAGE else ~(-1 << fixtures)


@inlined
def _pegs_left(world: World, page: int) -> int:
    return bodies_meeting(world, page, EVERYWHERE) & ~_fixture_bits(world, page)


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
def _peg_outline(world: World, side: int, index: int) -> tuple[int, int, int]:
    body = world.bodies[index]
    if side == Side.NORTH and body.form == Shape.CIRCLE:  # Nearly always.
        return wide(body.x), wide(body.radius), wide(body.y) - body.radius
    return _around(in_view(world.rules, side, resting_pose(body)), wide(body.radius))


@inlined
def _outline(world: World, side: int, index: int) -> tuple[int, int, int]:
    return _around(pose_in_view(world, side, index), wide(world.bodies[index].radius))


@inlined
def _around(at: Pose, radius: int) -> tuple[int, int, int]:
    """The middle, half width and near edge of the box around a body."""
    left, top, right, _ = extent(at, radius)
    return left + right >> 1, right - left >> 1, top


@inlined
def _fraction(values: Lanes, whole: int) -> Lanes:
    return least(most(values / whole, 0), 1)
