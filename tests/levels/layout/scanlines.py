"""The room that shapes leave on a board, as stretches of lines that run across gravity."""

from collections.abc import Iterable

import numpy as np

from pegenv.boards import Board, sub_units
from pegenv.kernel.state.records import Array
from tests.levels.layout import geometry
from tests.levels.layout.geometry import Lengths, Shapes

_PITCH = 2**20  # Sub-units: longer than any line. Laid end to end so far apart, all lines make one axis.


class Room:
    """The free stretches between the shapes, numbered line by line toward the drain.

    Args:
        shapes: What is in the way, already grown by the ball's radius.
        depths: Of the lines, in ascending order, from the side opposite the drain.
        inset: How far the free stretches keep from the side walls.
    """

    def __init__(self, board: Board, shapes: Shapes, depths: Array, inset: float) -> None:
        width, height = sub_units(board.width), sub_units(board.height)
        self._turn, self._shift, across = {
            "south": (1, 0, width),
            "north": (-1, complex(width, height), width),
            "east": (1j, height, height),
            "west": (-1j, 1j * width, height),
        }[board.drain]
        self.depths = depths
        _, starts, ends = self._covered(shapes)
        origins = _PITCH * np.arange(len(depths) + 1)
        starts, ends = np.append(starts, origins - _PITCH + across - inset), np.append(ends, origins + inset)
        order = np.argsort(starts)
        starts, ends = np.maximum.accumulate(ends[order])[:-1], starts[order][1:]
        self._starts, self._ends = starts[starts <= ends], ends[starts <= ends]
        self.lines = np.round((self._starts - across / 2) / _PITCH).astype(int)  # Of each stretch.

    def within(self, shapes: Shapes) -> Array:
        """Whether each stretch comes into any of the shapes."""
        first, beyond = self._overlapping(*self._covered(shapes)[1:])
        size = len(self.lines) + 1
        return (np.bincount(first, minlength=size) - np.bincount(beyond, minlength=size)).cumsum()[:-1] > 0

    def flood(self, sources: Array, ways: Iterable[int] = (-1, 1), among: Array | None = None) -> Array:
        """The mask of stretches that can be got to from `sources`, going up (-1) or down (1) a line."""
        neighbours = [
            np.transpose(self._overlapping(self._starts + way * _PITCH, self._ends + way * _PITCH)).tolist()
            for way in ways
        ]
        allowed = np.ones_like(sources) if among is None else among
        unseen, front = (allowed & ~sources).tolist(), np.flatnonzero(sources).tolist()
        for stretch in front:
            for ranges in neighbours:
                for neighbour in range(*ranges[stretch]):
                    if unseen[neighbour]:
                        unseen[neighbour] = False
                        front.append(neighbour)
        return np.isin(np.arange(len(sources)), front)

    def middle(self, stretch: int) -> complex:
        """As a point of the board."""
        line = self.lines[stretch]
        along = (self._starts[stretch] + self._ends[stretch]) / 2 - line * _PITCH
        return complex((along + 1j * self.depths[line] - self._shift) / self._turn)

    def _covered(self, shapes: Shapes) -> tuple[Array, Lengths, Lengths]:
        """Wherever a shape crosses a line: which shape, and from where to where."""
        shapes = geometry.moved(shapes, self._turn, self._shift)
        low, high = geometry.bounds(shapes)
        first = np.searchsorted(self.depths, low.imag + 1e-3, "right")
        counts = (np.searchsorted(self.depths, high.imag - 1e-3) - first).clip(0)
        owners = np.repeat(np.arange(len(shapes)), counts)
        lines = np.arange(len(owners)) - (counts.cumsum() - counts - first)[owners]
        spans = np.round(geometry.spans(shapes[owners], self.depths[lines]), 3)
        starts, ends = spans.clip(-_PITCH / 4, _PITCH / 2) + lines * _PITCH
        return owners, starts, ends

    def _overlapping(self, starts: Lengths, ends: Lengths) -> tuple[Array, Array]:
        """The range of free stretches that each of these meets."""
        return np.searchsorted(self._ends, starts), np.searchsorted(self._starts, ends, "right")


def depth_of(board: Board) -> int:
    """From the side opposite the drain to the drain."""
    return sub_units(board.height if board.drain in ("north", "south") else board.width)
