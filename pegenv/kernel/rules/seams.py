"""A straight wall of many pieces plays as one: a ball meets a piece's side, not the end of the next."""

from typing import TypeAlias

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..state.world import Ball, Shape, Shot, World
from .arithmetic import isqrt
from .broad_phase import is_present
from .constants import ONE, SEAM_COSINE, SEAM_DEPTH, SKEW_ALLOWED
from .passing import is_passed
from .shapes import gap_to, pose

Offset: TypeAlias = tuple[int, int]  # From a body's nearest point to the ball.


@compiled
def beside_seam(world: World, shot: Shot, ball: Ball, index: int, depth: int, offset: Offset) -> int:
    """The body that takes a contact with the deepest one, which is most often that one itself."""
    if not _is_askew(world, index, offset):
        return index
    found, least_gap = index, SEAM_DEPTH - depth + 1
    for place in members((1 << wide(ball.nearby_count)) - 1):
        for other in range(ball.nearby[place].first, ball.nearby[place].last + 1):
            has_sides = world.bodies[other].form != Shape.CIRCLE
            if has_sides and is_present(world, other) and not is_passed(world, ball, other):
                gap, dx, dy = gap_to(world, other, ball)
                if gap < least_gap and _agree(offset, (dx, dy)) and not _is_askew(world, other, (dx, dy)):
                    found, least_gap, shot.at_seam = other, gap, True
    return found


@compiled
def _is_askew(world: World, index: int, offset: Offset) -> bool:
    """Whether the ball lies neither square to a body's axis nor along it: off a corner, or a round end."""
    dx, dy = offset
    if world.bodies[index].form == Shape.BAR:
        return dx != 0 and dy != 0
    x, y, x2, y2 = pose(world, index, world.progress.clock)
    skew = min(abs(dx * (x2 - x) + dy * (y2 - y)), abs(dy * (x2 - x) - dx * (y2 - y)))
    return skew >= SKEW_ALLOWED * (abs(x2 - x) + abs(y2 - y))


@inlined
def _agree(a: Offset, b: Offset) -> bool:
    lengths = isqrt(a[0] * a[0] + a[1] * a[1]) * isqrt(b[0] * b[0] + b[1] * b[1])
    return (a[0] * b[0] + a[1] * b[1]) * ONE >= SEAM_COSINE * lengths
