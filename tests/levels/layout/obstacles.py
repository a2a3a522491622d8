"""A board's obstacles, everywhere that they go, and the room that they leave."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, Body, sub_units
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.state.records import Array
from tests.levels.layout import geometry
from tests.levels.layout.geometry import Shapes
from tests.levels.layout.scanlines import Room, depth_of
from tests.levels.layout.tracks import muzzle_track, steps, tracks_of

TOUCHING = 3 * PIXEL  # Bricks that are laid by hand, or along a curve, leave hairline gaps.
_ZOOM = 8  # from one level of the search through two tracks to the next
_MAX_CANDIDATES = 256  # to a level; there are more only where the gap is the same along a stretch


class Gap(NamedTuple):
    first: int  # a body's index
    second: int | str  # another's, or a wall's side
    width: float  # sub-units; negative for an overlap


class Obstacles:
    """Every body but the pickups, which stop no ball."""

    def __init__(self, board: Board) -> None:
        self.board, self.bodies, self.tracks = board, board.bodies, tracks_of(board)
        self.indices = np.flatnonzero([body.kind != "pickup" for body in self.bodies])
        self.at_start = np.array([track[0] for track in self.tracks], geometry.SHAPE)
        # What stands still as it is, and a box around each mover's track.
        self._outlines, self._paces = self.at_start.copy(), np.zeros(len(self.bodies))
        for index, track in enumerate(self.tracks):
            if len(track) > 1:
                self._outlines[index], self._paces[index] = geometry.bounding_box(track), steps(track).max()
        self._moves = np.array([len(track) > 1 for track in self.tracks], bool)
        self._convoys = _numbered([_convoy(body, index) for index, body in enumerate(self.bodies)])
        self._periods = [getattr(body.motion or body, "period", None) for body in self.bodies]

    def wall_gaps(self) -> Iterator[Gap]:
        """A conveyor may leave the board, so it has none."""
        low, high = geometry.bounds(self._outlines)
        beyond = complex(sub_units(self.board.width), sub_units(self.board.height)) - high
        to_wall = {"north": low.imag, "east": beyond.real, "south": beyond.imag, "west": low.real}
        del to_wall[self.board.drain]
        kept = [i for i in self.indices.tolist() if getattr(self.bodies[i].motion, "kind", "") != "conveyor"]
        for side, widths in to_wall.items():
            yield from map(Gap, kept, [side] * len(kept), widths[kept].round(6).tolist())

    def gaps_under(self, limit: float, *, whole_tracks: bool = False) -> Iterator[Gap]:
        """Between two obstacles. Movers of one period count tick by tick, unless `whole_tracks`."""
        first, second = self._pairs_near(limit)
        together = self._convoys[first] == self._convoys[second]
        rigid = together & ~(self._moves[first] & whole_tracks)
        widths = np.where(
            rigid,
            geometry.gaps(self.at_start[first], self.at_start[second]),
            geometry.gaps(self._outlines[first], self._outlines[second]),
        )
        for pair in np.flatnonzero(widths < limit):
            i, j, width = int(first[pair]), int(second[pair]), widths[pair]
            ours, theirs = self.tracks[i], self.tracks[j]
            if rigid[pair]:
                pass
            elif self._periods[i] == self._periods[j] and len(ours) == len(theirs) and not whole_tracks:
                width = geometry.gaps(ours, theirs).min()
            else:
                width = _closest_approach(ours, theirs, self._paces[i] + self._paces[j], limit)
            if width < limit:
                yield Gap(i, j, float(width))

    def joins(self, gap: Gap) -> bool:
        """Whether the two are parts of one wall: bricks or blocks that touch, or one and the board's side."""
        pair = [index for index in gap[:2] if isinstance(index, int)]
        bodies = [self.bodies[index] for index in pair]
        if gap.width >= TOUCHING or any(body.shape == "circle" and body.kind != "block" for body in bodies):
            return False
        if len(pair) == 1:
            return not bodies[0].moves
        if self._convoys[pair[0]] != self._convoys[pair[1]]:
            return False
        if all(body.kind == "block" for body in bodies) or set(bodies[0].ends[1:]) & set(bodies[1].ends[:1]):
            return True
        shapes = self.at_start[pair]
        return bool(
            geometry.to_core(shapes["centre"], shapes[::-1]).min() > PIXEL
        )  # Neither hides the other.

    def at_muzzle(self) -> list[int]:
        """The obstacles that a ball can start in."""
        muzzle = muzzle_track(self.board)
        near = self.indices[geometry.gaps(self._outlines[self.indices], muzzle) < 0]
        return [index for index in near.tolist() if geometry.gaps(self.tracks[index], muzzle).min() < 0]

    def blocked_lines(self, indices: list[int], radius: int, spacing: int) -> list[int]:
        """The lines across gravity on which these leave a ball no place, by y (x, for sideways gravity)."""
        if not indices:
            return []
        board, tracks, deepest = self.board, [self.tracks[index] for index in indices], depth_of(self.board)

        def blocked_by(shapes: Shapes, depths: Array) -> Array:
            return np.delete(depths, Room(board, geometry.grown(shapes, radius), depths, radius).lines)

        def flipped(lines: Array) -> Array:
            return np.sort(lines if board.drain in ("south", "east") else deepest - lines)

        # Slow movers have too many poses to hold against every line. A line is blocked if some of the poses
        # block it, and free if those do not even when grown to hold the ones that were left out.
        in_doubt = flipped(np.arange(0, deepest + 1, spacing))
        blocked = in_doubt[:0]
        for stride in (_ZOOM**3, _ZOOM**2, _ZOOM, 1):
            some = [track[::stride] for track in tracks]
            shapes, paces = np.concatenate(some), np.repeat(self._paces[indices], list(map(len, some)))
            in_doubt = blocked_by(geometry.grown(shapes, paces * (stride - 1)), in_doubt)
            if not in_doubt.size:
                break
            blocked = np.append(blocked, blocked_by(shapes, in_doubt))
            in_doubt = np.setdiff1d(in_doubt, blocked)
        return flipped(blocked).tolist()

    def _pairs_near(self, limit: float) -> tuple[Array, Array]:
        low, high = geometry.bounds(self._outlines[self.indices])
        apart = low[:, None] - high
        near = (apart.real < limit + 1) & (apart.imag < limit + 1)
        first, second = np.nonzero(np.triu(near & near.T, 1))
        return self.indices[first], self.indices[second]


def _convoy(body: Body, index: int) -> object:
    """The same for bodies that keep their distances: those that stand still, or have one motion."""
    return index if body.moves and not body.motion else body.motion


def _numbered(keys: list[object]) -> Array:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def _closest_approach(first: Shapes, second: Shapes, pace: float, limit: float) -> float:
    """The least gap between any pose of one and any of the other, if that is under `limit`.

    Slow movers have thousands of poses, too many to pair off. So this tries every so many, and looks closer
    only where the poses in between, which cannot have moved far, might beat the best so far.
    """
    stride = 1
    while max(len(first), len(second)) > 2 * _ZOOM * stride:
        stride *= _ZOOM
    i, j = np.zeros((2, 1), int)
    best, extent = limit, max(len(first), len(second))
    while True:
        offsets = np.arange(0, extent, stride)
        i, j = np.broadcast_arrays(i[:, None, None] + offsets[:, None], j[:, None, None] + offsets)
        exist = (i < len(first)) & (j < len(second))
        i, j = i[exist], j[exist]
        widths = geometry.gaps(first[i], second[j])
        best = min(best, widths.min())
        hopeful = np.argsort(widths)[: min(np.sum(widths - pace * (stride - 1) < best), _MAX_CANDIDATES)]
        if best < 0 or not hopeful.size:
            return best
        i, j, extent, stride = i[hopeful], j[hopeful], stride, stride // _ZOOM
