"""A ball that a conveyor reappears on passes through all conveyors, until it is clear of them."""

from ..compiler import compiled, inlined
from ..compiler.scalars import members
from ..state.world import Ball, World
from .broad_phase import is_present
from .kinds import TRAITS
from .movers import cycle_tick, is_on_conveyor, motion_of
from .shapes import gap_to


@compiled
def still_passing(world: World, ball: Ball, nearby: int) -> bool:
    for place in members(nearby):
        for index in range(ball.nearby[place].first, ball.nearby[place].last + 1):
            if is_present(world, index) and _is_passable(world, index):
                reappears = cycle_tick(motion_of(world, index), world.progress.clock) == 0
                if (ball.passing or reappears) and gap_to(world, index, ball)[0] < 0:
                    return True
    return False


@inlined
def is_passed(world: World, ball: Ball, index: int) -> bool:
    return ball.passing != 0 and _is_passable(world, index)


@inlined
def _is_passable(world: World, index: int) -> bool:
    return is_on_conveyor(world, index) and TRAITS[world.bodies[index].kind].stops_cast
