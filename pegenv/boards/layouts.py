"""One entry that lays out many bodies: round ones at even steps, or bricks that touch.

A point is the complex number x + iy, in pixels.
"""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from pegenv.boards.bodies import Coins, FixtureKind, Shape
from pegenv.boards.curves import spline
from pegenv.boards.mirroring import Mirrored
from pegenv.boards.motion import Motion
from pegenv.boards.picture import CELL, PegStyle
from pegenv.boards.units import MAX_LENGTH, Bounce, Offset, Size, between, sub_units
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.state.world import MAX_BODIES
from pegenv.support.tables import NotTruthValue, Word

Points = NDArray[np.complex128]
_Count = Annotated[int, between(1, MAX_BODIES), NotTruthValue]
_Spacing = Annotated[float, between(1, MAX_LENGTH), NotTruthValue]
_Degrees = Annotated[float, between(-3600, 3600), NotTruthValue]

BRICK_LENGTH, BRICK_HEIGHT = 44, 20  # px
_SEGMENTS = 2048  # The straight pieces along which an arc is measured.
_SEGMENTS_A_SPAN = 32  # And a curve, from each point to the next.

# The keys that each layout needs, and those that it may have as well.
_KEYS = {
    "line": (("points",), ()),
    "curve": (("points",), ()),
    "outline": (("points",), ()),
    "lattice": (("points",), ("rows", "row_spacing", "stagger")),
    "ring": (("x", "y", "r"), ("ry", "start")),
    "arc": (("x", "y", "r", "start", "end"), ("ry",)),
    "spiral": (("x", "y", "r", "r2", "start", "end"), ()),
}
_PATH_KEYS = tuple(dict.fromkeys(key for keys in _KEYS.values() for key in keys[0] + keys[1]))


class Layout(Mirrored):
    """A row of like bodies along a path. Angles are degrees, clockwise from the right."""

    layout: Word[Literal["line", "curve", "outline", "lattice", "ring", "arc", "spiral"]]
    points: Annotated[tuple[tuple[Offset, Offset], ...], Field(max_length=64)] | None = None
    x: Offset | None = None
    y: Offset | None = None
    r: Size | None = None
    ry: Size | None = None
    r2: Size | None = None
    start: _Degrees | None = None
    end: _Degrees | None = None
    count: _Count | None = None
    spacing: _Spacing | None = None
    rows: _Count | None = None
    row_spacing: _Spacing | None = None
    stagger: bool | None = None
    shape: Word[Shape] | None = None
    radius: Size | None = None
    width: Size | None = None
    height: Size | None = None
    bounce: Bounce | None = None
    motion: Motion | None = None

    def entries(self) -> Iterator[dict[str, Any]]:
        """Those that this one stands for, which may be far more than a board can hold."""
        own = {"layout", "mirror", "count", "spacing", *_PATH_KEYS}
        style = {key: value for key, value in self if key not in own and value is not None}
        places = self._lattice() if self.layout == "lattice" else self._along(self._path())
        for place in places:
            # Machines may differ in a sine's last digit, which must not tip a rounding.
            lengths = {key: round(float(value), 6) for key, value in place.items()}
            yield lengths | {"shape": self._shape} | style

    @property
    def _shape(self) -> str:
        return self.shape or ("capsule" if self.layout == "outline" else "circle")

    @property
    def _is_closed(self) -> bool:
        return self.layout in ("ring", "outline")

    def _path(self) -> Points:
        if self.points is None:
            start, r = self.start or 0, self.r or 0
            angles = np.radians(
                np.linspace(start, start + 360 if self.end is None else self.end, _SEGMENTS + 1)
            )
            radii = np.linspace(r, self.r2 or r, _SEGMENTS + 1)
            around = radii * (np.cos(angles) + 1j * np.sin(angles) * (self.ry or r) / r)
            return complex(self.x or 0, self.y or 0) + around
        if self.layout == "curve":
            xs, ys = (
                spline(list(map(sub_units, axis)), _SEGMENTS_A_SPAN)
                for axis in zip(*self.points, strict=True)
            )
            return (np.array(xs) + 1j * np.array(ys)) / PIXEL
        points = [complex(*point) for point in self.points]
        return np.array(points + points[:1] * self._is_closed)

    def _along(self, path: Points) -> Iterator[dict[str, float]]:
        marks = np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])
        if self._shape == "circle":
            yield from self._bodies_at(np.interp(self._centres(marks[-1]), marks, path))
            return
        bends = np.unique(marks) if self.layout in ("line", "outline") else marks[[0, -1]]
        for (start, end), count in zip(pairwise(bends), self._bricks_between(bends), strict=True):
            yield from self._bodies_at(np.interp(np.linspace(start, end, count + 1), marks, path))

    def _centres(self, length: float) -> NDArray[np.float64]:
        """How far along the path each round body is. A spacing is kept, except to close a loop evenly."""
        spacing = self.spacing or CELL
        if self._is_closed:
            return np.linspace(0, length, self.count or max(1, round(length / spacing)), endpoint=False)
        return _steps(length, self.count, spacing)

    def _bricks_between(self, bends: NDArray[np.float64]) -> list[int]:
        """No brick goes round a corner. Each side has one, and a count's others go to the longest bricks."""
        lengths = np.diff(bends)
        if self.count is None:
            spacing = self.spacing or (np.inf if self.layout == "outline" else BRICK_LENGTH)
            return [max(1, round(round(length / spacing, 6))) for length in lengths]
        counts = np.ones(len(lengths), int)
        for _ in range(self.count - len(lengths)):
            counts[np.argmax(np.round(lengths / counts, 6))] += 1
        return counts.tolist()

    def _bodies_at(self, points: Points) -> Iterator[dict[str, float]]:
        """A round body on each point, or a brick from each to the next."""
        if self._shape == "circle":
            return ({"x": at.real, "y": at.imag} for at in points)
        return starmap(self._brick, pairwise(points))

    def _brick(self, first: complex, second: complex) -> dict[str, float]:
        if self._shape == "capsule":
            return {"x": first.real, "y": first.imag, "x2": second.real, "y2": second.imag}
        middle, angle = (first + second) / 2, float(np.degrees(np.angle(second - first)))
        size = {"width": abs(second - first), "height": BRICK_HEIGHT}
        return {"x": middle.real, "y": middle.imag, **size, "angle": (angle + 90) % 180 - 90}

    def _lattice(self) -> Iterator[dict[str, float]]:
        """Level rows between two corners. A staggered row lies half a step in, and has one body fewer."""
        (left, right), (top, bottom) = (sorted(axis) for axis in zip(*self.points or (), strict=True))
        is_round, width = self._shape == "circle", right - left
        if is_round:
            across = left + _steps(width, self.count, self.spacing or CELL)
        else:
            across = np.linspace(left, right, self._bricks_between(np.array([0, width]))[0] + 1)
        row_spacing = self.row_spacing or (self.spacing if is_round and self.spacing else CELL)
        for row, y in enumerate(top + _steps(bottom - top, self.rows, row_spacing)):
            points = ((across[:-1] + across[1:]) / 2 if self.stagger and row % 2 else across) + 1j * y
            yield from self._bodies_at(points)

    @model_validator(mode="after")
    def _check_keys_of_layout(self) -> Self:
        needed, allowed = _KEYS[self.layout]
        for key in _PATH_KEYS:
            if getattr(self, key) is None and key in needed:
                raise ValueError(f"the layout '{self.layout}' needs '{key}'; add it")
            if getattr(self, key) is not None and key not in needed + allowed:
                raise ValueError(
                    f"the layout '{self.layout}' has no '{key}'; it takes {', '.join(needed + allowed)}"
                )
        for count, spacing in (("count", "spacing"), ("rows", "row_spacing")):
            if getattr(self, count) and getattr(self, spacing):
                raise ValueError(f"it has both '{count}' and '{spacing}'; keep one")
        if self.start is not None and self.start == self.end:
            raise ValueError(f"the {self.layout} ends where it starts; change start or end")
        return self

    @model_validator(mode="after")
    def _check_points(self) -> Self:
        if self.points is None:
            return self
        if self.layout == "lattice" and len(self.points) != 2:
            raise ValueError("a lattice's points are two opposite corners, as in [[100, 300], [800, 700]]")
        if len(set(self.points)) < (fewest := 3 if self.layout == "outline" else 2):
            raise ValueError(f"the layout '{self.layout}' needs at least {fewest} different points")
        if self._shape != "circle" and self.layout in ("line", "outline") and self.count is not None:
            sides = int(np.count_nonzero(np.diff(self._path())))
            if self.count < sides:
                raise ValueError(f"each of its {sides} sides needs a brick; raise count, or remove it")
        return self


class PegLayout(Layout, PegStyle):
    """Pegs, which are hit and cleared one by one."""


class FixtureLayout(Layout):
    """Fixtures: by default blocks, which make a wall."""

    kind: Word[FixtureKind] = "block"
    coins: Coins | None = None
    to_x: Offset | None = None
    to_y: Offset | None = None


def _steps(length: float, count: int | None, spacing: float) -> NDArray[np.float64]:
    """From 0 along a length: so many up to its end, or else as many as fit. One alone is in the middle."""
    if count is not None:
        return np.linspace(0, length, count) if count > 1 else np.array([length / 2])
    return np.linspace(0, spacing * (steps := int(round(length / spacing, 4))), steps + 1)
