"""Stonework: the face of a block, and the inside of a closed outline."""

import numpy as np
from numpy.typing import NDArray

from pegenv.render.art.figures import Point
from pegenv.render.art.pen import Field, Pen, Sprite
from pegenv.render.palette import BLACK, Colour, Palette, mix

COURSE, STONE, MORTAR = 12, 26, 1.3  # The height and the length of a stone, and the width of a joint.
SHADE = 0.25  # The inside of an outline is darker than its edge.


def courses(palette: Palette, x: Field, y: Field) -> list[tuple[NDArray[np.bool_], Colour]]:
    """Where the odd stones and the joints are, each with its colour."""
    row, up = divmod(y, COURSE)
    stone, across = divmod(x + STONE / 2 * row, STONE)
    return [
        ((stone + 2 * row) % 3 == 0, mix(palette.stone, palette.wall, 0.35)),
        ((up < MORTAR) | (across < MORTAR), mix(palette.stone, palette.ink, 0.5)),
    ]


def slab(palette: Palette, scale: float, corners: tuple[Point, ...]) -> Sprite:
    """The inside of an outline that moves. It is plain, since one that turns is drawn anew for each frame."""
    pen = _pen_around(corners, scale)
    pen.fill(list(corners), mix(palette.stone, BLACK, SHADE))
    return pen.sprite()


def wall(palette: Palette, scale: float, corners: tuple[Point, ...]) -> Sprite:
    """The inside of an outline that stands still."""
    pen = _pen_around(corners, scale)
    x, y = pen.grid()
    colours = np.full((*x.shape, 3), palette.stone, np.float32)
    for where, colour in courses(palette, x, y):
        colours[where] = colour
    pen.fill(list(corners), BLACK)
    pen.put(colours * (1 - SHADE), pen.covered())
    return pen.sprite()


def _pen_around(corners: tuple[Point, ...], scale: float) -> Pen:
    xs, ys = zip(*corners, strict=True)
    return Pen((min(xs), min(ys), max(xs), max(ys)), scale)
