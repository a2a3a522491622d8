"""What all observations share: a player's view of the board, and the scalars.

A view has two axes: `along` the player's side, growing with `rail_t`, and `depth` away from it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import cycle_tick, motion_of
from pegenv.kernel.rules.shapes import pose
from pegenv.kernel.rules.sides import bucket_centre, half_length, runs_along_x
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.world import Points, Rules, Side, World

SCALARS = (
    "balls_left", "free_balls", "streak", "orange_left", "quota_met", "pickups_left",
    "bucket", "bucket_direction",
)  # fmt: skip

# These observations are released, and their spaces have room for these kinds only.
SHOWN_KINDS = [Kind(number) for number in range(16)]


def shown_as(kind: Kind) -> Kind:
    """A later kind with no look of its own is shown as the first released one that is most like it."""

    def likeness(other: Kind) -> list[bool]:
        names = ("is_peg", "stops_cast", "solid", "moves", "predictable")
        return [other is kind, *(getattr(other.traits, name) == getattr(kind.traits, name) for name in names)]

    return max(SHOWN_KINDS, key=likeness)


def by_kind(values: Mapping[Kind, Any], otherwise: Any, dtype: type) -> Array:
    """A table that compiled code can index with any body's kind."""
    table = np.full((max(Kind) + 1, *np.shape(otherwise)), otherwise, dtype)
    table[list(Kind)] = [values.get(kind, values.get(shown_as(kind), otherwise)) for kind in Kind]
    return table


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
def pose_in_view(world: World, side: int, index: int) -> Points:
    return in_view(world.rules, side, pose(world, index, world.progress.clock))


@inlined
def in_view(rules: Rules, side: int, at: Points) -> Points:
    """A bar's corners may come out in either order."""
    x, y, x2, y2 = at
    origin = 0 if side == Side.NORTH or side == Side.WEST else view_size(rules, side)[1]
    along, depth = turned_to_view(side, x, y)
    along2, depth2 = turned_to_view(side, x2, y2)
    return along, origin + depth, along2, origin + depth2


@inlined
def phase_of(world: World, index: int) -> float:
    """How far a mover is through its period, above 0 and up to 1."""
    mover = motion_of(world, index)
    return (cycle_tick(mover, world.progress.clock) + 1) / wide(mover.period)


@inlined
def saturated(count: int, typical: int) -> float:
    """Any count in 0..1, with a typical one at a half."""
    return wide(count) / (wide(count) + typical)


@compiled
def scalars_of(world: World, number: int) -> tuple[float, ...]:
    rules, progress, player = world.rules, world.progress, world.progress.players[number]
    bucket = direction = 0.0
    if rules.bucket_width > 0:
        centre = bucket_centre(rules, progress.clock)
        bucket = centre / half_length(rules, rules.drain) - 1
        direction = float(min(1, max(-1, bucket_centre(rules, progress.clock + 1) - centre)))
    return (
        saturated(player.balls_left, 5),
        saturated(player.free_balls, 3),
        saturated(player.streak, 3),
        saturated(progress.orange_left, 6),
        min(1.0, player.coins / rules.quota) if rules.quota > 0 else 0.0,
        saturated(progress.pickups_left, 1),
        bucket,
        direction,
    )


@inlined
def write_scalars(world: World, player: int, out: Array, at: int) -> None:
    for index, value in enumerate(scalars_of(world, player)):
        out[at + index] = value
