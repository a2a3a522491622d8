"""Where a ball can get to, and where it cannot get out of."""

from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, Body, Peg, sub_units
from pegenv.kernel.rules.constants import CRUSH_DEPTH, MAX_MOVER_SPEED, SAMPLE_SPACING
from pegenv.kernel.rules.kinds import Kind
from pegenv.levels import geometry
from pegenv.levels.geometry import Shapes
from pegenv.levels.scanlines import Room, depth_of
from pegenv.levels.tracks import muzzle_track, steps, tracks_of

# A line stands for the band around it: shapes shrink or grow by half the spacing, so that no way is missed.
SPACING = 200
_LONGEST_JUMP = CRUSH_DEPTH + SAMPLE_SPACING + MAX_MOVER_SPEED  # Between two of the kernel's looks at a ball.


class Pocket(NamedTuple):
    bottom: complex  # Where the ball's centre comes to rest.
    depth: int


def unreachable(board: Board) -> list[int]:
    """What a win may need, and no ball can touch because permanent fixtures and walls seal it off.

    Returns:
        Indices into `board.bodies`: of orange pegs, pegs that may be dealt orange, and the pickups of a board
        with a quota. The benefit of any doubt goes to the ball, so a body that is not listed may be out of
        reach all the same.
    """
    return [
        index for index in walled_off(board) if board.objective == "quota" or index >= len(board.fixtures)
    ]


def walled_off(board: Board) -> list[int]:
    """As `unreachable`, with the pickups of any board."""
    if not any(map(is_permanent, board.fixtures)):
        return []
    tracks, radius = tracks_of(board), sub_units(board.ball_spec().radius)
    # A ball can be pressed into a fixture, through a thin one if it is small, and past a wall within a tick.
    walls = geometry.grown(_at_rest(tracks, list(map(is_permanent, board.bodies))), radius - CRUSH_DEPTH)
    walls = walls[2 * (np.minimum(walls["half"].real, walls["half"].imag) + walls["radius"]) > _LONGEST_JUMP]
    inset = min(0, radius - sub_units(board.max_speed) // 2)
    depths = np.arange(inset, depth_of(board) + sub_units(board.max_speed), SPACING)
    room = Room(board, geometry.grown(walls, -SPACING / 2), depths, inset)
    reached = room.flood(room.within(geometry.grown(muzzle_track(board), SPACING + SAMPLE_SPACING - radius)))

    def is_touched(track: Shapes) -> bool:
        # The second longest step, since the longest may be a conveyor's jump back to its start.
        pace = np.sort(steps(track))[-2] if len(track) > 2 else MAX_MOVER_SPEED * (len(track) - 1)
        return bool(room.touched(geometry.grown(track, radius + SPACING / 2 + 2 * pace), reached).any())

    wanted = [index for index, body in enumerate(board.bodies) if _is_wanted(board, body)]
    at_start = np.array([tracks[index][0] for index in wanted], geometry.SHAPE)
    in_doubt = np.compress(~room.touched(geometry.grown(at_start, radius), reached), wanted).tolist()
    return [index for index in in_doubt if not is_touched(tracks[index])]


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


def _is_wanted(board: Board, body: Body) -> bool:
    if isinstance(body, Peg):
        return body.orange or (board.random_orange > 0 and not body.never_orange)
    return Kind[body.kind.upper()].traits.needed_to_win


def _at_rest(tracks: list[Shapes], chosen: list[bool]) -> Shapes:
    still = [track[0] for track, wanted in zip(tracks, chosen, strict=True) if wanted and len(track) == 1]
    return np.array(still, geometry.SHAPE)
