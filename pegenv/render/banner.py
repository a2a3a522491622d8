"""The player's banner: one of ten colours, charged with one of twenty devices."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from pegenv.render.art.figures import Figure, arc, box, flipped, oval, path, placed, star, symmetric
from pegenv.render.art.pen import Pen
from pegenv.render.palette import BIOMES, faint, rgb

COLOURS = {
    "crimson": rgb("c42038"),
    "amber": rgb("e8821e"),
    "gold": rgb("f2cb45"),
    "green": rgb("2a8f48"),
    "teal": rgb("16919b"),
    "azure": rgb("2a62cf"),
    "violet": rgb("7640b8"),
    "rose": rgb("de5f9c"),
    "silver": rgb("e4e8ee"),
    "sable": rgb("2b2a36"),
}


class Mark(NamedTuple):
    """Part of a device, within 10 of the origin: a line of `width`, or filled; `cut` lets the cloth show."""

    figure: Figure
    width: float = 0
    cut: bool = False


def _lines(width: float, *paths: str) -> list[Mark]:
    return [Mark(path(text), width) for text in paths]


def _wave(level: float) -> Mark:
    return Mark([(x / 2, level + 1.4 * math.sin(x / 2.9)) for x in range(-18, 19)], 2.2)


_HEART = [*arc(4.4, -3.6, 4.7, 200, 400), (0, 9)]

DEVICES: dict[str, list[Mark]] = {
    "cross": [Mark(symmetric("4,-9 1.8,-1.8 9,-4 9,4 1.8,1.8 4,9"))],
    "saltire": _lines(3.6, "-7,-7 7,7", "-7,7 7,-7"),
    "chevron": [Mark(symmetric("0,-9 9,-1 9,3 0,-5")), Mark(symmetric("0,-2 9,6 9,10 0,2"))],
    "star": [Mark(star(0, 0.8, 10.5, 4.2))],
    "crescent": [Mark(arc(0, 0, 9)), Mark(arc(3.8, -1.6, 7.4), cut=True)],
    "sun": [Mark(star(0, 0, 10.5, 5.6, 12)), Mark(arc(0, 0, 4.4), 1, cut=True)],
    "crown": [Mark(symmetric("0,-8 3.6,-1 9,-6 7,4")), Mark(box(-7, 5.4, 7, 8))],
    "tower": [
        Mark(symmetric("1.5,-9 1.5,-6.5 3.8,-6.5 3.8,-9 7,-9 7,-4 5,-2.5 6,9")),
        Mark(symmetric("0,1.5 2.2,4 2.2,9.5"), cut=True),
    ],
    "sword": [Mark(symmetric("0,-10.5 2,-7.5 1.7,4")), *_lines(2, "-5,4 5,4", "0,4 0,9.5")],
    "shield": [Mark(symmetric("0,-9.5 8,-7.5 7.5,2 4.5,7 0,10")), Mark(path("-8,-5 7,6"), 2.6, cut=True)],
    "anchor": [
        Mark(arc(0, -7.4, 2), 1.5),
        Mark(arc(0, 1, 7.8, 10, 170), 2.2),
        *_lines(2, "0,-5 0,8", "-4.5,-2.6 4.5,-2.6"),
    ],
    "key": [Mark(arc(-5.4, 0, 3.8), 2.2), *_lines(2.2, "-1.5,0 9,0 9,4.6", "5,0 5,3.8")],
    "heart": [Mark(_HEART + flipped(_HEART)[::-1])],
    "lozenge": [Mark(symmetric("0,-10 7.5,0 0,10")), Mark(symmetric("0,-4 3,0 0,4"), cut=True)],
    "tree": [Mark(symmetric("0,-10 4.6,-4 2.2,-4 6.6,1.4 3.4,1.4 8.4,6.6 1.4,6.6 1.4,10"))],
    "mountain": [
        Mark(path("-10,8 -2.5,-8 2,1 4.6,-3 10,8")),
        Mark(path("-6,-1 -3.6,1 -2,-1.6 1.4,1"), 1, cut=True),
    ],
    "waves": [_wave(-5.5), _wave(0), _wave(5.5)],
    "bolt": [Mark(path("4,-10.5 -6.5,2 -1,2 -4,10.5 6.5,-2.6 1,-2.6"))],
    "fish": [
        Mark(oval(-2.5, 0, 7.5, 4.8)),
        Mark(path("3,0 10,-5 8.4,0 10,5")),
        Mark(arc(-6, -1, 1.1), cut=True),
    ],
    "hammer": [Mark(path("-7,-9 5,-9 8.5,-5.5 5,-2.4 -7,-2.4")), *_lines(2.8, "0,-3 0,9")],
}

# The cloth, from the top of its pole, and the whole drawing's size in the same units.
CLOTH = path("3,8 88,8 72,35 88,62 3,62")
LEFT, WIDTH, HEIGHT = -6, 98, 84
WAVE_LENGTH, WAVE_HEIGHT = 62, 5


class Banner(NamedTuple):
    """Names from `COLOURS` and `DEVICES`."""

    colour: str
    device: str


def banner_image(banner: Banner, height: int, phase: float = 0) -> Image.Image:
    """The banner on its pole, as RGBA. It waves once as `phase` goes from 0 to 1."""
    palette, scale = BIOMES["meadow"], height / HEIGHT
    pen = Pen((LEFT, 0, LEFT + WIDTH, HEIGHT), scale)
    cloth = COLOURS[banner.colour]
    charge = palette.ink if sum(cloth) > 500 else palette.text

    def waving(figure: Figure) -> Figure:
        return [(x, y + WAVE_HEIGHT * x / WIDTH * _swing(x, phase)) for x, y in _subdivided(figure)]

    pen.shape(waving([*CLOTH, CLOTH[0]]), cloth, palette.ink)
    for mark in DEVICES[banner.device]:
        figure, colour = waving(placed(mark.figure, 37, 35, 2.1)), cloth if mark.cut else charge
        if mark.width:
            pen.stroke(figure, mark.width * 2.1, colour)
        else:
            pen.fill(figure, colour)
    for x in range(3, 72, 3):
        pen.fill(waving(box(x, 8, x + 2.9, 62)), faint(palette.ink, 0.08 * (1 + _swing(x + 15, phase))))
    pen.shape(box(-1, 6, 2, HEIGHT), palette.steel, palette.ink, palette.iron)
    pen.shape(arc(0.5, 5, 3.4), palette.gold, palette.ink)
    image = pen.sprite().image
    return image.crop((0, 0, image.width, height))


def _swing(x: float, phase: float) -> float:
    return math.sin(math.tau * (x / WAVE_LENGTH - phase))


def _subdivided(figure: Figure) -> Figure:
    """The same outline in short steps, so that it can bend."""
    steps = [np.linspace(a, b, 2 + int(abs(b[0] - a[0]) / 4)) for a, b in pairwise(figure)]
    return [(x, y) for x, y in np.concatenate(steps).tolist()]
