"""Bodies that move. Their placements come from the rules, and the lanes then take them as standing still."""

import numpy as np

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..compiler.vectors import Vector, converted, single, store, where
from ..rules.constants import ONE
from ..rules.movers import Path, cycle_tick, is_mover, motion_of, placement_at, ticks_to_restart
from ..rules.shapes import pose, surface_velocity
from ..state.records import Array, Record
from ..state.world import Points, World
from .batch import among, each, set_clock
from .broad_phase import index_of, lane_of, world_of
from .workspace import MAX_CANDIDATES, STRIDE, BallBatch, Workspace

# Sub-units. Along each axis, `pose_pairs` is under 3 from the rules: 1 for each one's truncation, and 1 for
# five roundings of numbers below 2^22. A tilted bar is no thicker than long, so its corners are under 10 off.
POSE_ERROR = 16


@inlined
def pose_pairs(space: Workspace, start: int, places: int) -> None:
    """Puts those of `near` within POSE_ERROR of where they are in the round's first tick."""
    batch, near, by = space.batch, space.batch.near, space.batch.near_placements
    for place in members(places):
        pair = wide(batch.others.pairs[start + place])
        lane, world, index = lane_of(pair), world_of(space, pair), index_of(pair)
        known = batch.placements[lane]
        if not batch.near_movers >> lane & 1 or known.motion != world.motion_of[index]:
            _find_placement(batch, lane, world, index)
        by.cos[place], by.sin[place], by.x[place], by.y[place] = known.cos, known.sin, known.x, known.y
        batch.near_restart[place] = known.restart
    _place_points(near.x, near.y, by, among(places))
    _place_points(near.x2, near.y2, by, among(places))


@compiled
def _find_placement(batch: BallBatch, lane: int, world: World, index: int) -> None:
    """As a turn about the origin and then a shift. A wheel's pegs all share it."""
    motion, known = motion_of(world, index), batch.placements[lane]
    clock = batch.born[lane] + int(batch.age[lane])
    cos, sin, dx, dy = placement_at(motion, cycle_tick(motion, clock + 1))
    x, y = wide(motion.x), wide(motion.y)
    known.motion, known.cos, known.sin = world.motion_of[index], cos / ONE, sin / ONE
    known.x, known.y = x + dx - (x * cos - y * sin) / ONE, y + dy - (x * sin + y * cos) / ONE
    known.restart = ticks_to_restart(motion, clock, STRIDE + 1) - 1
    batch.near_movers |= 1 << lane


@inlined
def _place_points(xs: Array, ys: Array, by: Record, wanted: Vector) -> None:
    x, y, cos, sin = single(each(xs)), single(each(ys)), each(by.cos), each(by.sin)
    store(xs, 0, converted(where(wanted, each(by.x) + x * cos - y * sin, x), np.int32))
    store(ys, 0, converted(where(wanted, each(by.y) + x * sin + y * cos, y), np.int32))


@compiled
def pose_candidates(space: Workspace) -> int:
    """After `advance`. Returns the lanes in which a conveyor may reappear on the ball."""
    batch, reappearing = space.batch, 0
    for lane in members(batch.near_movers):
        world, clock = space.slots[batch.slot[lane]].world, batch.born[lane] + int(batch.age[lane])
        space.slots[batch.slot[lane]].shot.near_mover = True
        for number in range(min(wide(batch.candidate_count[lane]), MAX_CANDIDATES)):
            index = wide(batch.candidates[number].index[lane])
            if is_mover(world, index):
                _set_points(batch.candidates[number], lane, pose(world, index, clock))
                motion = motion_of(world, index)
                reappearing |= wide(motion.path == Path.CONVEYOR and cycle_tick(motion, clock) == 0) << lane
    return reappearing


@compiled
def find_surface_velocities(space: Workspace, lanes: int) -> None:
    """For those balls, which stand at the ends of their casts and have `touched` something."""
    batch = space.batch
    for lane in members(lanes):
        slot, index = space.slots[batch.slot[lane]], int(batch.touched[lane])
        if is_mover(slot.world, index):
            set_clock(batch, lane, slot)
            velocity = surface_velocity(slot.world, index, int(batch.x[lane]), int(batch.y[lane]))
            batch.surface_x[lane], batch.surface_y[lane] = velocity


@inlined
def _set_points(shapes: Record, place: int, at: Points) -> None:
    shapes.x[place], shapes.y[place], shapes.x2[place], shapes.y2[place] = at
