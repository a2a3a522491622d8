"""Distances between whole shapes, many at a time. The kernel only ever needs a point against a shape.

Lengths are sub-units, and a point is the complex number x + iy.
"""

import numpy as np
from numpy.typing import NDArray

Shapes = NDArray[np.void]
Points = NDArray[np.complex128]
Lengths = NDArray[np.float64]

# Everything within `radius` of a core: the segment from `a` to `b`, or else the box with those corners.
# A circle's core is a box of no size.
SHAPE = np.dtype([("a", complex), ("b", complex), ("radius", float), ("is_segment", bool)])


def bounding_box(shapes: Shapes) -> Shapes:
    """One box, with the shapes' largest radius, that holds them all."""
    ends = np.concatenate([shapes["a"], shapes["b"]])
    low, high = complex(ends.real.min(), ends.imag.min()), complex(ends.real.max(), ends.imag.max())
    return np.array((low, high, shapes["radius"].max(), False), SHAPE)


def gaps(first: Shapes, second: Shapes) -> Lengths:
    """From surface to surface, broadcast; negative where the shapes overlap."""
    first, second = np.broadcast_arrays(first, second)
    between_cores = _between_boxes(first, second)
    slanted = first["is_segment"] | second["is_segment"]
    if slanted.any():
        between_cores[slanted] = _between_any_cores(first[slanted], second[slanted])
    # Rounded so that floating-point dust cannot put a gap of exactly the limit under it.
    return np.round(between_cores - first["radius"] - second["radius"], 6)


def _between_boxes(first: Shapes, second: Shapes) -> Lengths:
    after, before = first["a"] - second["b"], second["a"] - first["b"]
    dx, dy = np.maximum(after.real, before.real), np.maximum(after.imag, before.imag)
    return np.where((dx > 0) & (dy > 0), np.hypot(dx, dy), np.maximum(dx, dy))


def _between_any_cores(first: Shapes, second: Shapes) -> Lengths:
    """Convex cores that do not cross are nearest at a corner of one or the other."""
    ours, theirs = _corners(first), _corners(second)
    nearest = np.minimum(_distance(ours, second).min(axis=0), _distance(theirs, first).min(axis=0))
    p, q, r, s = ours[:2, None], ours[2:, None], theirs[None, :2], theirs[None, 2:]
    diagonals_cross = (_side(p, q, r) * _side(p, q, s) < 0) & (_side(r, s, p) * _side(r, s, q) < 0)
    return np.where(diagonals_cross.any(axis=(0, 1)), 0.0, nearest)


def _corners(shapes: Shapes) -> Points:
    """Four rows, in order around the box. A segment has each of its ends twice."""
    a, b = shapes["a"], shapes["b"]
    across = np.where(shapes["is_segment"], 0, (b - a).real)
    return np.stack([a, a + across, b, b - across])


def _distance(points: Points, shapes: Shapes) -> Lengths:
    a, b = shapes["a"], shapes["b"]
    along = ((points - a) * np.conj(b - a)).real / np.maximum(np.abs(b - a) ** 2, 1)
    on_segment = a + (b - a) * along.clip(0, 1)
    in_box = points.real.clip(a.real, b.real) + 1j * points.imag.clip(a.imag, b.imag)
    return np.abs(points - np.where(shapes["is_segment"], on_segment, in_box))


def _side(start: Points, end: Points, point: Points) -> Lengths:
    return np.sign((np.conj(end - start) * (point - start)).imag)


def transposed(shapes: Shapes) -> Shapes:
    """With x and y exchanged."""
    flipped = shapes.copy()
    for end in ("a", "b"):
        flipped[end] = 1j * np.conj(shapes[end])
    return flipped


def spans(shapes: Shapes, y: float, margin: float) -> tuple[Lengths, Lengths]:
    """From which x to which the line at `y` is within `margin` of each shape that it comes so near."""
    top, bottom = np.sort([shapes["a"].imag, shapes["b"].imag], axis=0)
    reach = shapes["radius"] + margin
    near = (top - reach < y) & (y < bottom + reach)
    a, b, reach, top, bottom = shapes["a"][near], shapes["b"][near], reach[near], top[near], bottom[near]

    # On a slope, the core's points that reach furthest along the line lie a little above and below it.
    run = b - a
    sloping = shapes["is_segment"][near] & (run.imag != 0)
    lean = np.where(sloping, reach * run.real / np.maximum(np.abs(run), 1), 0)
    ys = np.stack([y - lean, y + lean]).clip(top, bottom)
    xs_on_slope = a.real + run.real * (ys - a.imag) / np.where(sloping, run.imag, 1)
    xs = np.where(sloping, xs_on_slope, np.stack([a.real, b.real]))
    half_chords = np.sqrt(np.maximum(reach**2 - (ys - y) ** 2, 0))
    return (xs - half_chords).min(axis=0), (xs + half_chords).max(axis=0)
