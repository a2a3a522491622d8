"""A board's obstacles, each at its whole swept extent, and the room that they leave."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, Body, sub_units
from pegenv.boards.packing import put_board
from pegenv.kernel.compiler import entry
from pegenv.kernel.rules.records import Array
from pegenv.kernel.rules.shapes import pose
from pegenv.kernel.rules.state import Shape
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.levels import geometry
from pegenv.levels.geometry import Shapes

_ZOOM = 8  # from one level of the search through two sweeps to the next
_MAX_CANDIDATES = 256  # to a level; there are more only where the gap is the same along a stretch


class Gap(NamedTuple):
    first: int  # a body's index
    second: int | str  # another's, or a wall's side
    width: float  # sub-units; negative for an overlap


class Obstacles:
    """Every body but the pickups, which stop no ball."""

    def __init__(self, board: Board) -> None:
        self.board = board
        bodies = board.bodies
        self.indices = [index for index, body in enumerate(bodies) if body.kind != "pickup"]
        self.sweeps = [sweep for index, sweep in enumerate(_sweeps(board)) if bodies[index].kind != "pickup"]
        self.rails = _rails([bodies[index] for index in self.indices])
        self.moves = [len(sweep) > 1 for sweep in self.sweeps]
        self.paces = [_pace(sweep) if len(sweep) > 1 else 0.0 for sweep in self.sweeps]
        # What stands still as it is, and a box around each mover's sweep.
        outlines = [geometry.bounding_box(sweep) if len(sweep) > 1 else sweep[0] for sweep in self.sweeps]
        self.outlines = np.array(outlines, geometry.SHAPE)

    def wall_gaps(self) -> Iterator[Gap]:
        width, height = sub_units(self.board.width), sub_units(self.board.height)
        ends, radius = np.stack([self.outlines["a"], self.outlines["b"]]), self.outlines["radius"]
        to_wall = {
            "north": ends.imag,
            "east": width - ends.real,
            "south": height - ends.imag,
            "west": ends.real,
        }
        del to_wall[self.board.drain]
        for side, distances in to_wall.items():
            widths = (distances.min(axis=0) - radius).tolist()
            yield from (Gap(index, side, width) for index, width in zip(self.indices, widths, strict=True))

    def gaps_under(self, limit: float) -> Iterator[Gap]:
        """Between two obstacles that are not pieces of one rail."""
        first, second = np.nonzero(np.triu(self.rails[:, None] != self.rails))
        widths = geometry.gaps(self.outlines[first], self.outlines[second])
        for pair in np.flatnonzero(widths < limit):
            i, j, width = first[pair], second[pair], widths[pair]
            if self.moves[i] or self.moves[j]:
                pace = self.paces[i] + self.paces[j]
                width = _closest_approach(self.sweeps[i], self.sweeps[j], pace, limit)
            if width < limit:
                yield Gap(self.indices[i], self.indices[j], float(width))

    def blocked_lines(self, radius: int, spacing: int) -> list[int]:
        """The lines across gravity on which a ball has no place, by their y (x, for sideways gravity)."""
        upright = self.board.drain in ("north", "south")
        side_walls = {"east", "west"} if upright else {"north", "south"}
        if side_walls - {gap.second for gap in self.wall_gaps() if gap.width < 2 * radius}:
            return []  # There is a clear way down one of the walls.
        sweeps, across, down = self.sweeps, sub_units(self.board.width), sub_units(self.board.height)
        if not upright:
            sweeps, across, down = [geometry.transposed(sweep) for sweep in sweeps], down, across

        def blocks(shapes: Shapes, y: int) -> bool:
            return _cover(*geometry.spans(shapes, y, radius), radius, across - radius)

        # Slow movers have too many poses to hold against every line. A line is blocked if some of the poses
        # block it, and free if those do not even when grown to hold the ones that were left out.
        blocked: list[int] = []
        in_doubt = set(range(0, down + 1, spacing))
        for stride in (_ZOOM**3, _ZOOM**2, _ZOOM, 1):
            some = [sweep[::stride] for sweep in sweeps]
            shapes, grown = np.concatenate(some), np.concatenate(some)
            grown["radius"] += np.repeat(self.paces, [len(poses) for poses in some]) * (stride - 1)
            blocked += [y for y in in_doubt if blocks(shapes, y)]
            in_doubt = {y for y in in_doubt.difference(blocked) if blocks(grown, y)}
        return sorted(blocked)


def _sweeps(board: Board) -> list[Shapes]:
    """Each body in every pose that the kernel gives it, a tick apart."""
    workspace = own_workspace()
    world = workspace[0].slots[0].world
    put_board(world, board)
    records = world.bodies[: len(board.bodies)]
    at_rest = np.zeros(len(records), geometry.SHAPE)
    at_rest["a"], at_rest["b"] = records["x"] + 1j * records["y"], records["x2"] + 1j * records["y2"]
    at_rest["radius"], at_rest["is_segment"] = records["radius"], records["form"] == Shape.CAPSULE
    sweeps = list(at_rest[:, None])
    for index, fixture in enumerate(board.fixtures):
        if fixture.period is not None:
            poses = np.zeros((fixture.period, 4))
            _find_cycle(workspace, index, poses)
            sweep = sweeps[index] = sweeps[index].repeat(fixture.period)
            sweep["a"], sweep["b"] = poses.view(complex).T
    return sweeps


@entry
def _find_cycle(workspace: Array, index: int, poses: Array) -> None:
    for clock in range(len(poses)):
        poses[clock, 0], poses[clock, 1], poses[clock, 2], poses[clock, 3] = pose(
            workspace[0].slots[0].world, index, clock
        )


def _rails(bodies: list[Body]) -> Array:
    """A number for each body, shared by capsules that are joined end to end."""
    rails = np.arange(len(bodies))
    first_at: dict[tuple[float, float], int] = {}
    for index, body in enumerate(bodies):
        for end in body.ends if body.shape == "capsule" else ():
            rails[rails == rails[index]] = rails[first_at.setdefault(end, index)]
    return rails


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


def _pace(sweep: Shapes) -> float:
    """The furthest that any of its points goes from one pose to the next."""
    return float(np.abs(np.diff([sweep["a"], sweep["b"]])).max(initial=0))


def _cover(starts: Array, ends: Array, low: float, high: float) -> bool:
    """Whether the open intervals leave no point from `low` to `high` free."""
    order = np.argsort(starts)
    covered_to = np.maximum.accumulate(np.append(low, ends[order]))
    next_start = np.append(starts[order], np.inf)
    return not np.any((covered_to <= next_start) & (covered_to <= high))
