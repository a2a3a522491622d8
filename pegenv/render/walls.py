"""How a board's bricks hang together: which of them meet end to end, and which close round an area."""

import cmath
import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegenv.boards import Board, Peg
from pegenv.game import Game
from pegenv.kernel.rules.constants import ONE, PIXEL

SHARPEST_BEND = 120  # Degrees. Past it, a seam would run along most of the brick.
HAIRLINE = 1.0  # px between two ends of an outline that still meet


@lru_cache(maxsize=8)
def joints_of(board: Board) -> dict[tuple[int, int], tuple[int, int]]:
    """For end 0 or 1 of a capsule peg in a wall, by (index, end): the body that meets it, and the bend.

    That is the degrees, clockwise, by which the wall turns as it goes on into the neighbour.
    """
    at_point, joints = defaultdict(list), {}
    for index, body in enumerate(board.bodies):
        if isinstance(body, Peg) and body.shape == "capsule":
            first, second = (complex(*end) for end in body.ends)
            at_point[first, body.radius, body.motion].append((index, 0, first - second))
            at_point[second, body.radius, body.motion].append((index, 1, second - first))
    for pair in (meeting for meeting in at_point.values() if len(meeting) == 2):
        for (index, end, outward), (neighbour, _, theirs) in (pair, pair[::-1]):
            if abs(bend := round(math.degrees(cmath.phase(-theirs / outward)))) <= SHARPEST_BEND:
                joints[index, end] = neighbour, bend
    return joints


class Outline(NamedTuple):
    """Blocks that close round an area with nothing in it."""

    pieces: tuple[int, ...]  # Indices into `board.bodies`, in order.
    ends: tuple[int, ...]  # Which of each piece's two points the outline goes on from.
    moves: bool

    def corners(self, poses: NDArray[np.float64], board: Board) -> NDArray[np.float64]:
        points = poses[list(self.pieces), :4].reshape(-1, 2, 2).copy()
        for pair, index in zip(points, self.pieces, strict=True):
            if (body := board.fixtures[index]).shape == "bar" and not body.is_tilted:  # Posed by its corners.
                across = int(np.ptp(pair[:, 0]) >= np.ptp(pair[:, 1]))
                pair[:, across] = pair[:, across].mean()
        return points[np.arange(len(points)), list(self.ends)]


@lru_cache(maxsize=8)
def outlines_of(board: Board) -> list[Outline]:
    """Those that are solid: one round a peg or the cannon is a room, and stays open."""
    if not board.fixtures:
        return []
    game = Game(board)
    poses, muzzle = game.poses() / PIXEL, np.array(game.muzzle(ONE // 2)) / PIXEL
    lines = {
        index: [complex(*Outline((index,), (end,), False).corners(poses, board)[0]) for end in (0, 1)]
        for index, body in enumerate(board.fixtures)
        if body.kind == "block" and body.shape != "circle"
    }
    middles, found = (poses[:, :2] + poses[:, 2:4]) / 2, []
    while lines:
        if outline := _take_outline(board, lines):
            others = np.vstack([np.delete(middles, outline.pieces, axis=0), muzzle])
            if not inside(others[:, 0], others[:, 1], outline.corners(poses, board)).any():
                found.append(outline)
    return found


def _take_outline(board: Board, lines: dict[int, list[complex]]) -> Outline | None:
    """Takes the first piece out of `lines`, and all that follow on from it until they close or end."""
    first = next(iter(lines))
    (start, here), motion, walk = lines.pop(first), board.fixtures[first].motion, [(first, 1)]
    while abs(here - start) > HAIRLINE:
        onward = [
            (index, 1 - end)
            for index, points in lines.items()
            for end in (0, 1)
            if abs(points[end] - here) <= HAIRLINE and board.fixtures[index].motion == motion
        ]
        if not onward:
            return None
        walk.append(onward[0])
        here = lines.pop(onward[0][0])[onward[0][1]]
    pieces, ends = zip(*walk, strict=True)
    return Outline(pieces, ends, motion is not None) if len(walk) > 2 else None


def inside(x: NDArray[np.float64], y: NDArray[np.float64], corners: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each point is in a polygon: a ray from it crosses the sides an odd number of times."""
    odd = np.zeros(x.shape, bool)
    for (x1, y1), (x2, y2) in zip(corners.tolist(), np.roll(corners, 1, axis=0).tolist(), strict=True):
        if y1 != y2:
            odd ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return odd
