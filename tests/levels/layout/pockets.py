"""Where a ball cannot get out of."""

from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, Body, sub_units
from pegenv.kernel.rules.kinds import Kind
from tests.levels.layout import geometry
from tests.levels.layout.geometry import Shapes
from tests.levels.layout.scanlines import Room, depth_of
from tests.levels.layout.tracks import muzzle_track

# A line stands for the band around it: shapes shrink or grow by half the spacing, so that no way is missed.
SPACING = 200


class Pocket(NamedTuple):
    bottom: complex  # Where the ball's centre comes to rest.
    depth: int


def pockets(board: Board, tracks: list[Shapes], with_pegs: bool) -> list[Pocket]:
    """The places that a ball can get to, and can leave only by rising. What moves or shatters holds none."""
    bodies, radius = board.bodies, sub_units(board.ball_spec().radius)
    traits = [Kind[body.kind.upper()].traits for body in bodies]
    holds = [
        trait.solid and (is_permanent(body) or (with_pegs and trait.is_peg and not body.moves))
        for body, trait in zip(bodies, traits, strict=True)
    ]
    if not any(holds):
        return []
    depths = np.arange(depth_of(board), radius, -SPACING)[::-1]
    room = Room(board, geometry.grown(_at_rest(tracks, holds), radius - SPACING / 2), depths, radius)
    perils = _at_rest(tracks, [trait.stops_cast and not trait.solid for trait in traits])
    exits = (room.lines == len(depths) - 1) | room.within(geometry.grown(perils, radius))
    reached = room.flood(room.within(geometry.grown(muzzle_track(board), SPACING - radius)), among=~exits)
    trapped, found = reached & ~room.flood(exits, ways=[-1]), []
    while trapped.any():
        lowest = np.flatnonzero(trapped)[-1]
        pocket = room.flood(np.arange(len(trapped)) == lowest, among=trapped)
        found.append(Pocket(room.middle(lowest), SPACING * int(np.ptp(room.lines[pocket]) + 1)))
        trapped &= ~pocket
    return found


def is_permanent(body: Body) -> bool:
    """Whether it stops a ball in the same place all game long."""
    traits = Kind[body.kind.upper()].traits
    return traits.stops_cast and not (traits.is_peg or body.moves or body.kind == "barrel")


def _at_rest(tracks: list[Shapes], chosen: list[bool]) -> Shapes:
    still = [track[0] for track, wanted in zip(tracks, chosen, strict=True) if wanted and len(track) == 1]
    return np.array(still, geometry.SHAPE)
