"""A ball that finds itself inside a conveyor or a portal passes through all such, until it is clear."""

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..state.world import CONVEYORS, PORTALS, Ball, World
from .broad_phase import is_present
from .kinds import TRAITS, Kind
from .movers import cycle_tick, is_on_conveyor, motion_of
from .shapes import gap_to


@compiled
def still_passing(world: World, ball: Ball, nearby: int) -> int:
    """Its `passing` for this tick. That begins as a conveyor reappears on it, or as it leaves a portal."""
    passing = 0
    for place in members(nearby):
        for index in range(ball.nearby[place].first, ball.nearby[place].last + 1):
            groups = _groups_of(world, index)
            reappears = (
                groups & CONVEYORS != 0 and cycle_tick(motion_of(world, index), world.progress.clock) == 0
            )
            groups &= ball.passing | CONVEYORS * reappears
            if groups and is_present(world, index) and gap_to(world, index, ball)[0] < 0:
                passing |= groups
    return passing


@inlined
def is_passed(world: World, ball: Ball, index: int) -> bool:
    return ball.passing != 0 and ball.passing & _groups_of(world, index) != 0


@inlined
def _groups_of(world: World, index: int) -> int:
    kind = wide(world.bodies[index].kind)
    on_conveyor = is_on_conveyor(world, index) and TRAITS[kind].stops_cast
    return CONVEYORS * wide(on_conveyor) | PORTALS * wide(kind == Kind.PORTAL)
