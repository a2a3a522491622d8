"""Everywhere that a board's bodies and its muzzle go, as the kernel moves them."""

import numpy as np

from pegenv import Game
from pegenv.boards import sub_units
from pegenv.kernel.rules.constants import ONE
from pegenv.kernel.state.world import Shape
from tests.levels.layout import geometry

MAX_POSES = 1024  # Of a body with a `motion`, since every body may have one.


def tracks_of(board):
    """Each body through its cycle, from the start of a game. Bodies of one period are in step."""
    game, poses, tracks = Game(board), {}, []
    for index, body in enumerate(board.bodies):
        period = (body.motion or body).period if body.moves else 1
        count = min(period, MAX_POSES) if body.motion else period
        if (period, count) not in poses:
            poses[period, count] = np.array([game.poses(step * period // count) for step in range(count)])
        x, y, x2, y2, radius = poses[period, count][:, index].T
        form = Shape.TILTED_BAR if body.is_tilted else Shape[body.shape.upper()]
        tracks.append(geometry.shapes_of(x + 1j * y, x2 + 1j * y2, radius, form))
    return tracks


def steps(track):
    """The furthest that any of its points goes from each pose to the next."""
    return np.abs(np.diff(geometry.corners(track))).max(axis=0)


def muzzle_track(board):
    """The board's ball, everywhere that it can start."""
    first, last = (complex(*Game(board).muzzle(rail_t)) for rail_t in (0, ONE))
    return geometry.shapes_of([first], last, sub_units(board.ball_spec().radius), Shape.CAPSULE)
