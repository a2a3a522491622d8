"""Distances between whole shapes, many at a time. The kernel only ever needs a point against a shape.

Lengths are sub-units, and a point is the complex number x + iy.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pegenv.kernel.state.world import Shape

Shapes = NDArray[np.void]
Points = NDArray[np.complex128]
Lengths = NDArray[np.float64]

# Everything within `radius` of a core: a rectangle that reaches `half` from its centre, once it is turned
# back from the unit vector `heading`. A capsule's core has no thickness, and a circle's no size.
SHAPE = np.dtype([("centre", complex), ("heading", complex), ("half", complex), ("radius", float)])


def shapes_of(a: ArrayLike, b: ArrayLike, radius: ArrayLike, form: ArrayLike) -> Shapes:
    """From the two points, the radius and the `Shape` of the kernel's BODY records, broadcast."""
    a, b, radius, form = np.broadcast_arrays(a, b, radius, form)
    shapes, arm = np.zeros(a.shape, SHAPE), (b - a) / 2
    is_upright, thickness = (form == Shape.BAR) | (arm == 0), np.where(form == Shape.TILTED_BAR, radius, 0)
    shapes["centre"], shapes["radius"] = a + arm, radius - thickness
    shapes["heading"] = np.where(is_upright, 1, arm / np.where(is_upright, 1, np.abs(arm)))
    shapes["half"] = np.where(is_upright, arm, np.abs(arm) + 1j * thickness)
    return shapes


def corners(shapes: Shapes) -> Points:
    """Four rows, in order around the core."""
    half = shapes["half"]
    return shapes["centre"] + shapes["heading"] * np.stack([half, -half.conj(), -half, half.conj()])


def bounds(shapes: Shapes) -> tuple[Points, Points]:
    """The low and the high corner of the upright box around each."""
    reach = _reach(shapes, 1) + 1j * _reach(shapes, 1j) + shapes["radius"] * (1 + 1j)
    return shapes["centre"] - reach, shapes["centre"] + reach


def bounding_box(shapes: Shapes) -> Shapes:
    """One box, with the shapes' largest radius, that holds them all."""
    points = corners(shapes)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return shapes_of(low, high, shapes["radius"].max(), Shape.BAR)


def moved(shapes: Shapes, turn: complex, shift: complex) -> Shapes:
    """Turned about the origin by a unit vector, and then shifted."""
    shapes = shapes.copy()
    shapes["centre"], shapes["heading"] = shapes["centre"] * turn + shift, shapes["heading"] * turn
    return shapes


def grown(shapes: Shapes, margin: ArrayLike) -> Shapes:
    shapes = shapes.copy()
    shapes["radius"] += margin
    return shapes


def gaps(first: Shapes, second: Shapes) -> Lengths:
    """From surface to surface, broadcast; where the shapes overlap, minus the depth."""
    first, second = np.broadcast_arrays(first, second)
    # Two rectangles overlap unless one of their four axes parts them, and then they are nearest at a corner.
    axes = np.stack([turn * shapes["heading"] for shapes in (first, second) for turn in (1, 1j)])
    apart = np.abs(((second["centre"] - first["centre"]) * axes.conj()).real)
    parting = (apart - _reach(first, axes) - _reach(second, axes)).max(axis=0)
    nearest = np.minimum(to_core(corners(first), second), to_core(corners(second), first)).min(axis=0)
    # Rounded so that floating-point dust cannot put a gap of exactly the limit under it.
    return np.round(np.where(parting < 0, parting, nearest) - first["radius"] - second["radius"], 6)


def to_core(points: Points, shapes: Shapes) -> Lengths:
    offset, half = (points - shapes["centre"]) * shapes["heading"].conj(), shapes["half"]
    return np.hypot((np.abs(offset.real) - half.real).clip(0), (np.abs(offset.imag) - half.imag).clip(0))


def _reach(shapes: Shapes, axis: Points | complex) -> Lengths:
    """How far a core extends from its centre along a unit vector."""
    axis = shapes["heading"] * np.conj(axis)
    return shapes["half"].real * np.abs(axis.real) + shapes["half"].imag * np.abs(axis.imag)


def spans(shapes: Shapes, y: Lengths) -> tuple[Lengths, Lengths]:
    """From which x to which each shape covers a level line that crosses it."""
    a, radius = corners(shapes), shapes["radius"]
    run = np.roll(a, 1, axis=0) - a
    top, bottom = np.minimum(a.imag, a.imag + run.imag), np.maximum(a.imag, a.imag + run.imag)
    # On a sloping side, the points that reach furthest along the line lie a little above and below it.
    sloping = np.abs(run.imag) > 1e-6
    lean = np.where(sloping, radius * run.real / np.maximum(np.abs(run), 1e-6), 0)
    ys = np.stack([y - lean, y + lean]).clip(top, bottom)
    xs = a.real + run.real * np.where(sloping, (ys - a.imag) / np.where(sloping, run.imag, 1), 0)
    missed = np.abs(ys - y) > radius + 1e-6
    half_chords = np.where(missed, -np.inf, np.sqrt((radius**2 - (ys - y) ** 2).clip(0)))
    return (xs - half_chords).min(axis=(0, 1)), (xs + half_chords).max(axis=(0, 1))
