"""Everywhere that a board's bodies and its muzzle go, as the kernel moves them."""

import numpy as np

from pegenv.boards import Board, sub_units
from pegenv.boards.packing import put_board, put_settings
from pegenv.kernel.compiler import entry
from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.rules.shapes import pose
from pegenv.kernel.rules.sides import muzzle
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import open_draft
from pegenv.kernel.state.world import Shape
from pegenv.levels import geometry
from pegenv.levels.geometry import Shapes

MAX_POSES = 1024  # Of a body with a `motion`, since every body may have one.


def tracks_of(board: Board) -> list[Shapes]:
    """Each body through its cycle, from the start of a game. Bodies of one period are in step."""
    workspace = own_workspace()
    world = workspace[0].slots[0].world
    put_board(world, board)
    records = world.draft.bodies[: len(board.bodies)]
    a, b = records["x"] + 1j * records["y"], records["x2"] + 1j * records["y2"]
    tracks = list(geometry.shapes_of(a, b, records["radius"], records["form"])[:, None])
    for index, body in enumerate(board.bodies):
        if body.moves:
            period = int(world.draft.motions[world.draft.motion_of[index]].period)
            count = min(period, MAX_POSES) if body.motion else period
            poses = np.zeros((count, 4))
            _find_poses(workspace, index, np.arange(count, dtype=np.int64) * period // count, poses)
            a, b = poses.view(complex).T
            tracks[index] = geometry.shapes_of(a, b, records["radius"][index], records["form"][index])
    return tracks


@entry
def _find_poses(workspace: Array, index: int, clocks: Array, poses: Array) -> None:
    world = workspace[0].slots[0].world
    open_draft(world, False)
    for row in range(len(poses)):
        poses[row, 0], poses[row, 1], poses[row, 2], poses[row, 3] = pose(world, index, clocks[row])


def steps(track: Shapes) -> Array:
    """The furthest that any of its points goes from each pose to the next."""
    return np.abs(np.diff(geometry.corners(track))).max(axis=0)


def muzzle_track(board: Board) -> Shapes:
    """The board's ball, everywhere that it can start."""
    rules = own_workspace()[0].slots[0].world.rules
    put_settings(rules, board)
    first, last = (complex(*muzzle(rules, rules.cannons[0].side, rail_t)) for rail_t in (0, ONE))
    return geometry.shapes_of([first], last, sub_units(board.ball_spec().radius), Shape.CAPSULE)
