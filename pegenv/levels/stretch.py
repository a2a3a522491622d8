"""Widening a level. Places scale and sizes do not, so gaps only grow."""

from pegenv.kernel.compiler import compiled
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import Path, is_mover, motion_of
from pegenv.kernel.state.world import Shape, World

UNSTRETCHED = 1000  # A stretch is in thousandths.


@compiled
def stretch_board(world: World, stretch: int) -> None:
    if stretch == UNSTRETCHED:
        return
    world.rules.width = -(-world.rules.width * stretch // (UNSTRETCHED * PIXEL)) * PIXEL
    for index in range(world.rules.bodies):
        body = world.bodies[index]
        x, x2 = wide(body.x), wide(body.x2)
        on_wheel = is_mover(world, index) and motion_of(world, index).path == Path.ORBIT
        anchor = (
            wide(motion_of(world, index).x) if on_wheel else (x + x2) // 2 if body.form == Shape.BAR else x
        )
        shift = anchor * stretch // UNSTRETCHED - anchor
        # A capsule's ends are places, or a chain would come apart. A longer drawbridge would swing lower.
        rigid = on_wheel or body.form == Shape.BAR or body.kind == Kind.DRAWBRIDGE
        body.x, body.x2 = x + shift, x2 + shift if rigid else x2 * stretch // UNSTRETCHED
    for index in range(world.rules.motions):
        world.motions[index].x = wide(world.motions[index].x) * stretch // UNSTRETCHED
