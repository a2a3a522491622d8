"""What all observations share: a player's view of the board, and the scalars.

A view has two axes: `along` the player's side, growing with `rail_t`, and `depth` away from it.
"""

from pegenv.kernel.arithmetic import wide
from pegenv.kernel.jit import compiled, inlined
from pegenv.kernel.layout import Array, Rules, Side, World
from pegenv.kernel.shapes import Pose, cycle_tick, pose
from pegenv.kernel.sides import bucket_centre, half_length, runs_along_x

SCALARS = (
    "balls_left", "free_balls", "streak", "orange_left", "quota_met", "pickups_left",
    "bucket", "bucket_direction",
)  # fmt: skip


@inlined
def turned_to_view(side: int, x: int, y: int) -> tuple[int, int]:
    """A vector as (along, depth)."""
    along, across = (x, y) if runs_along_x(side) else (y, x)
    return along, across if side == Side.NORTH or side == Side.WEST else -across


@inlined
def view_size(rules: Rules, side: int) -> tuple[int, int]:
    width, height = wide(rules.width), wide(rules.height)
    return (width, height) if runs_along_x(side) else (height, width)


@inlined
def pose_in_view(world: World, side: int, index: int) -> Pose:
    return in_view(world.rules, side, pose(world, index, world.progress.clock))


@inlined
def in_view(rules: Rules, side: int, at: Pose) -> Pose:
    """A bar's corners may come out in either order."""
    x, y, x2, y2 = at
    origin = 0 if side == Side.NORTH or side == Side.WEST else view_size(rules, side)[1]
    along, depth = turned_to_view(side, x, y)
    along2, depth2 = turned_to_view(side, x2, y2)
    return along, origin + depth, along2, origin + depth2


@inlined
def phase_of(world: World, index: int) -> float:
    """How far a mover is through its period, above 0 and up to 1."""
    mover = world.fixtures[index]
    return (cycle_tick(mover, world.progress.clock) + 1) / wide(mover.period)


@inlined
def saturated(count: int, typical: int) -> float:
    """Any count in 0..1, with a typical one at a half."""
    return wide(count) / (wide(count) + typical)


@compiled
def write_scalars(world: World, number: int, out: Array, at: int) -> None:
    rules, progress, player = world.rules, world.progress, world.progress.players[number]
    out[at] = saturated(player.balls_left, 5)
    out[at + 1] = saturated(player.free_balls, 3)
    out[at + 2] = saturated(player.streak, 3)
    out[at + 3] = saturated(progress.orange_left, 6)
    out[at + 4] = min(1.0, player.coins / rules.quota) if rules.quota > 0 else 0.0
    out[at + 5] = saturated(progress.pickups_left, 1)
    out[at + 6] = out[at + 7] = 0.0
    if rules.bucket_width > 0:
        centre = bucket_centre(rules, progress.clock)
        out[at + 6] = centre / half_length(rules, rules.drain) - 1
        out[at + 7] = min(1, max(-1, bucket_centre(rules, progress.clock + 1) - centre))
