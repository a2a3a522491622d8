"""The `features` observation: what lies along each of a row of lanes that run straight out from the rail."""

from typing import NamedTuple

import numpy as np
from gymnasium import spaces

from pegenv.envs.task.observations.buffer import BufferLayout, Views
from pegenv.envs.task.observations.view import (
    SCALARS,
    by_kind,
    phase_of,
    pose_in_view,
    view_size,
    write_scalars,
)
from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import members, scratch, wide
from pegenv.kernel.compiler.vectors import Vector, fused, least, load, most, store, truncated, where
from pegenv.kernel.rules.broad_phase import cells_of, extent, page_count
from pegenv.kernel.rules.constants import MUZZLE_INSET
from pegenv.kernel.rules.kinds import TRAITS, Kind
from pegenv.kernel.rules.movers import is_mover
from pegenv.kernel.rules.shapes import resting_pose
from pegenv.kernel.rules.sides import runs_along_x
from pegenv.kernel.simd.broad_phase import bodies_meeting
from pegenv.kernel.state.records import Array, Record
from pegenv.kernel.state.world import MAX_BODIES, PAGE, Points, Shape, Side, World

LANES = 48
BANDS = 4  # They lie at one to four fifths of the board's depth.
CHANNELS = (
    *("colour", "depth", "offset", "toughness", "pegs_near", "pickup"),
    *(f"orange_band_{band}" for band in range(BANDS)),
)
SPACE = spaces.Box(-1, 1, (len(CHANNELS) * LANES + len(SCALARS),), np.float32)
NEAR = 9000  # Sub-units to either side of a lane.
GLOW = 3600  # Sub-units to either side of an orange peg, over which it fades out of its bands.

_AT_ONCE = 16  # Lanes. Their channels fit in the CPU's registers, and half the pegs are too far to matter.
_ANY = 2**31  # Further than any board reaches.
_BANDS_AT = CHANNELS.index("orange_band_0") * LANES
_SCALARS_AT = len(CHANNELS) * LANES
_POSITIONS = np.linspace(0, 1, LANES).astype(np.float32)
_FIXTURE_TOUGHNESS = by_kind(
    {Kind.BARREL: 0.875, Kind.GARGOYLE: -0.25, Kind.HOLE: -0.5, Kind.PORTAL: -0.75, Kind.CALTROP: -1},
    1,
    np.float32,
)
_features = BufferLayout(SPACE).part()


class _Pegs(NamedTuple):
    """What the lanes need of each peg that is left, by its index, as floats."""

    along: Array
    reach: Array  # From a lane, within which a ball would touch it.
    top: Array
    traits: Array  # Twice its hp, and 1 for orange.


@compiled
def write(world: World, player: int, buffer: Views, number: int) -> None:
    """Each body is held against many lanes at once, and each lane keeps the nearest that it meets."""
    cannon, out = world.rules.cannons[player], _features(buffer, number)
    length, far = view_size(world.rules, cannon.side)
    lanes = truncated(load(_POSITIONS, 0, LANES) * (length - 2 * MUZZLE_INSET)) + MUZZLE_INSET
    pegs = _Pegs(scratch(MAX_BODIES), scratch(MAX_BODIES), scratch(MAX_BODIES), scratch(MAX_BODIES))
    oranges = scratch(MAX_BODIES)
    oranges = oranges[: _outline_pegs(world, cannon, pegs, oranges)]
    places = scratch(LANES)
    store(places, 0, lanes)
    for first in range(0, LANES, _AT_ONCE):
        _write_pegs(world, cannon.side, pegs, places[first:], far, out[first:])
    _write_bands(oranges, pegs, lanes, far, out)
    depth, pickup_depth = load(out, LANES, LANES), lanes * 0 + far
    if world.rules.fixtures:
        colour, fixture_depth, offset, toughness, pickup_depth = _nearest_fixtures(world, cannon, lanes, far)
        nearer, depth = fixture_depth <= depth, least(fixture_depth, depth)
        store(out, 0, where(nearer, colour, load(out, 0, LANES)))
        store(out, 2 * LANES, where(nearer, offset, load(out, 2 * LANES, LANES)))
        store(out, 3 * LANES, where(nearer, toughness, load(out, 3 * LANES, LANES)))
    store(out, LANES, _fraction(depth, far))
    store(out, 5 * LANES, 1 - _fraction(pickup_depth, far))
    write_scalars(world, player, out, _SCALARS_AT)


@inlined
def _outline_pegs(world: World, cannon: Record, pegs: _Pegs, oranges: Array) -> int:
    """Also lists and counts the orange ones. Most pegs stand still, and are seen just as they are stored."""
    side, radius, count = cannon.side, cannon.radius, 0
    as_stored_from = wide(world.rules.movers_end) if side == Side.NORTH else MAX_BODIES
    for page in range(page_count(world.rules)):
        for bit in members(_pegs_left(world, page)):
            index = page * PAGE + bit
            body, state = world.bodies[index], world.states[index]
            if index < as_stored_from:
                along, half_width, top = _outline(world, side, index)
            elif body.form == Shape.CIRCLE:
                along, half_width, top = wide(body.x), wide(body.radius), wide(body.y) - wide(body.radius)
            else:
                along, half_width, top = _around(resting_pose(body), wide(body.radius))
            pegs.along[index], pegs.reach[index], pegs.top[index] = along, half_width + radius, top
            pegs.traits[index] = 2 * state.hp + state.orange
            oranges[count], count = index, count + state.orange
    return count


@inlined
def _write_pegs(world: World, side: int, pegs: _Pegs, places: Array, far: int, out: Array) -> None:
    """A few lanes' first five channels, as if there were no fixtures, and with the depth in sub-units."""
    lanes, low, high = load(places, 0, _AT_ONCE), int(places[0]) - NEAR, int(places[_AT_ONCE - 1]) + NEAR
    strip = cells_of(world.rules, (low, 0, high, _ANY) if runs_along_x(side) else (0, low, _ANY, high))
    traits = offset = neighbours = lanes * 0
    depth, reach = traits + far, traits + 1
    for page in range(page_count(world.rules)):
        for bit in members(_pegs_left(world, page) & bodies_meeting(world.boxes[page], strip)):
            index = page * PAGE + bit
            aside = pegs.along[index] - lanes
            top = where(abs(aside) < pegs.reach[index], pegs.top[index], np.inf)
            nearer, depth = top < depth, least(depth, top)
            offset, reach = where(nearer, aside, offset), where(nearer, pegs.reach[index], reach)
            traits = where(nearer, pegs.traits[index], traits)
            neighbours = where(abs(aside) < NEAR, neighbours + 1, neighbours)
    hp = truncated(traits / 2)
    store(out, 0, traits - 2 * hp)
    store(out, LANES, depth)
    store(out, 2 * LANES, offset * (1 / reach))
    store(out, 3 * LANES, least(hp, 12) / 16)
    store(out, 4 * LANES, _fraction(neighbours, 32))


@inlined
def _write_bands(oranges: Array, pegs: _Pegs, lanes: Vector, far: int, out: Array) -> None:
    """An orange peg is shared between the two bands that it lies between, so that hidden ones show too."""
    for band in range(BANDS):
        store(out, _BANDS_AT + band * LANES, lanes * 0)
    for index in oranges:
        place = min(max((BANDS + 1) * (np.float64(pegs.top[int(index)]) / far) - 1, 0.0), BANDS - 1.0)
        glow = most(GLOW - abs(pegs.along[int(index)] - lanes), 0) * np.float32(0.5 / GLOW)
        above = min(int(place), BANDS - 2)
        for band in (above, above + 1):
            at, share = _BANDS_AT + band * LANES, np.float32(1 - abs(place - band))
            store(out, at, least(fused(glow, share, load(out, at, LANES)), 1))


@inlined
def _nearest_fixtures(world: World, cannon: Record, lanes: Vector, far: int) -> tuple[Vector, ...]:
    """The colour, depth, offset and toughness of each lane's, and the depth of its nearest pickup."""
    colour = offset = toughness = lanes * 0
    depth = pickup_depth = colour + far
    for index in members(wide(world.progress.present[0]) & _fixture_bits(world, 0)):
        body, (along, half_width, top) = world.bodies[index], _outline(world, cannon.side, index)
        reach, aside = half_width + cannon.radius, along - lanes
        if not TRAITS[body.kind].stops_cast:  # It hides nothing.
            pickup_depth = where(abs(aside) < reach, least(pickup_depth, top), pickup_depth)
            continue
        nearer = (abs(aside) < reach) & (depth > top)
        depth = where(nearer, top, depth)
        colour = where(nearer, np.float32(-phase_of(world, index) if is_mover(world, index) else 0.0), colour)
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
    return wide(world.progress.present[page]) & ~_fixture_bits(world, page)


@compiled
def _outline(world: World, side: int, index: int) -> tuple[int, int, int]:
    return _around(pose_in_view(world, side, index), wide(world.bodies[index].radius))


@inlined
def _around(at: Points, radius: int) -> tuple[int, int, int]:
    """The middle, half width and near edge of the box around a body."""
    left, top, right, _ = extent(at, radius)
    return left + right >> 1, right - left >> 1, top


@inlined
def _fraction(values: Vector, whole: int) -> Vector:
    return least(most(values / whole, 0), 1)
