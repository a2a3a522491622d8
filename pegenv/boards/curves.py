"""A curve (`shape = "rail"` in a file), written as one entry and played as a chain of capsules."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import Field

from pegenv.boards.mirroring import Mirrored
from pegenv.boards.motion import Motion
from pegenv.boards.picture import PegStyle
from pegenv.boards.units import Bounce, Offset, Size, between, sub_units
from pegenv.kernel.rules.constants import PIXEL
from pegenv.support.tables import NotTruthValue, Word


class Curve(Mirrored):
    """A smooth curve through `points`, with `pieces` capsules from each point to the next."""

    shape: Word[Literal["rail"]]
    points: tuple[tuple[Offset, Offset], ...] = Field(max_length=64)
    pieces: Annotated[int, between(1, 64), NotTruthValue] = 4
    radius: Size | None = None
    bounce: Bounce | None = None
    motion: Motion | None = None

    def entries(self) -> Iterator[dict[str, Any]]:
        """The entries that this one stands for, each starting exactly where the last one ends."""
        style = {key: value for key, value in self if key not in ("shape", "points", "pieces", "mirror")}
        xs = spline([sub_units(x) for x, _ in self.points], self.pieces)
        ys = spline([sub_units(y) for _, y in self.points], self.pieces)
        joints = [(x / PIXEL, y / PIXEL) for x, y in zip(xs, ys, strict=True)]
        for (x, y), (x2, y2) in pairwise(joints):
            yield {"shape": "capsule", "x": x, "y": y, "x2": x2, "y2": y2, **style}


class PegCurve(Curve, PegStyle):
    """A curve of pegs, which are hit and cleared one by one."""


class BlockCurve(Curve):
    """A curve that never breaks."""

    kind: Word[Literal["block"]]


def spline(knots: Sequence[int], n: int) -> list[int]:
    """One coordinate of a Catmull-Rom spline, at `n` steps a span, in integers so that all machines agree."""
    padded = [_beyond(knots), *knots, _beyond(knots[::-1])]
    joints = [knots[0]]
    for span in range(len(knots) - 1):
        before, start, end, after = padded[span : span + 4]
        linear = end - before
        square = 2 * before - 5 * start + 4 * end - after
        cubic = 3 * (start - end) + after - before
        for i in range(1, n + 1):
            scaled = linear * i * n**2 + square * i**2 * n + cubic * i**3
            whole = abs(scaled) // (2 * n**3)  # Toward zero, so a mirrored curve is an exact mirror.
            joints.append(start + (whole if scaled >= 0 else -whole))
    return joints


def _beyond(knots: Sequence[int]) -> int:
    """An imagined knot before the first, such that two points make a line and three a parabola."""
    if len(knots) == 2:
        return 2 * knots[0] - knots[1]
    return 3 * (knots[0] - knots[1]) + knots[2]
