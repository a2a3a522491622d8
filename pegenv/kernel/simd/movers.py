"""Bodies that move. Their poses come from the rules, and the lanes then take them as standing still."""

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..rules.movers import Path, cycle_tick, is_mover, motion_of, placed, placement_at, ticks_to_restart
from ..rules.records import Record
from ..rules.shapes import pose, resting_pose, surface_velocity
from ..rules.state import Points
from .batch import set_clock
from .broad_phase import index_of, lane_of, world_of
from .workspace import MAX_CANDIDATES, STRIDE, Workspace


@compiled
def pose_pairs(space: Workspace, start: int, places: int) -> None:
    """Puts those of `near` where they are in the round's first tick. A wheel's pegs share a placement."""
    batch, known, placement, restart = space.batch, -1, (0, 0, 0, 0), 0
    for place in members(places):
        pair = wide(batch.others.pairs[start + place])
        lane, world, index = lane_of(pair), world_of(space, pair), index_of(pair)
        motion, key = motion_of(world, index), wide(world.motion_of[index]) << 4 | lane
        if key != known:
            clock = batch.born[lane] + int(batch.age[lane])
            known, placement = key, placement_at(motion, cycle_tick(motion, clock + 1))
            restart = ticks_to_restart(motion, clock, STRIDE + 1) - 1
            batch.near_movers |= 1 << lane
        _set_points(batch.near, place, placed(resting_pose(world.bodies[index]), motion, placement))
        batch.near_restart[place] = restart


@compiled
def pose_candidates(space: Workspace) -> int:
    """After `advance`. Returns the lanes in which a conveyor may reappear on the ball."""
    batch, reappearing = space.batch, 0
    for lane in members(batch.near_movers):
        world, clock = space.slots[batch.slot[lane]].world, batch.born[lane] + int(batch.age[lane])
        for number in range(min(wide(batch.candidate_count[lane]), MAX_CANDIDATES)):
            index = wide(batch.candidates[number].index[lane])
            if is_mover(world, index):
                _set_points(batch.candidates[number], lane, pose(world, index, clock))
                motion = motion_of(world, index)
                reappearing |= wide(motion.path == Path.CONVEYOR and cycle_tick(motion, clock) == 0) << lane
    return reappearing


@compiled
def find_surface_velocities(space: Workspace, lanes: int) -> None:
    """For those balls, which stand at the ends of their sweeps and have `touched` something."""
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
