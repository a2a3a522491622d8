"""Outlines as lists of points. Angles are degrees, clockwise on the screen from the east."""

import math

Point = tuple[float, float]
Figure = list[Point]


def polar(radius: float, angle: float, x: float = 0, y: float = 0) -> Point:
    return x + radius * math.cos(math.radians(angle)), y + radius * math.sin(math.radians(angle))


def arc(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> Figure:
    steps = max(2, round(abs(end - start) / 6))
    return [polar(radius, start + (end - start) * step / steps, x, y) for step in range(steps + 1)]


def oval(x: float, y: float, half_width: float, half_height: float) -> Figure:
    return [(x + half_width * u, y + half_height * v) for u, v in arc(0, 0, 1)]


def box(left: float, top: float, right: float, bottom: float) -> Figure:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def star(x: float, y: float, outer: float, inner: float, points: int = 5) -> Figure:
    return [polar(inner if tip % 2 else outer, 180 * tip / points - 90, x, y) for tip in range(2 * points)]


def path(text: str) -> Figure:
    """The points of `"x,y x,y ..."`."""
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in text.split())]


def symmetric(text: str) -> Figure:
    """The figure of which `text` is the right half."""
    half = path(text)
    return half + flipped(half)[::-1]


def flipped(figure: Figure) -> Figure:
    return [(-x, y) for x, y in figure]


def placed(figure: Figure, x: float = 0, y: float = 0, size: float = 1, angle: float = 0) -> Figure:
    """`figure` scaled and turned about its origin, which then moves to `(x, y)`."""
    c, s = polar(size, angle)
    return [(x + u * c - v * s, y + u * s + v * c) for u, v in figure]
