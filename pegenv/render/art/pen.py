"""Smooth drawing in board pixels. Pillow does not antialias, so the pen draws large and shrinks."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from pegenv.render.art.figures import Figure, arc
from pegenv.render.palette import Colour

Bounds = tuple[float, float, float, float]  # Left, top, right, bottom.
Field = NDArray[np.floating]

# How many times too large a drawing of up to so many pixels is made. A larger one is drawn as it is.
FINENESS = {4_000: 4, 8_000: 3, 6_000_000: 2}
GLOW_RINGS = 128
SHADOW_OFFSET = (1.5, 3.0)
SHADOW_BLUR = 1.8
SHADOW_OPACITY = 0.45


@dataclass(frozen=True, eq=False)
class Sprite:
    """An RGBA image whose top left corner lies `(left, top)` screen pixels from the point it is drawn at."""

    image: Image.Image
    left: int
    top: int

    def paste_on(self, picture: Image.Image, x: float, y: float) -> None:
        picture.paste(self.image, (round(x) + self.left, round(y) + self.top), self.image)


def bounds_of(figure: Figure) -> Bounds:
    xs, ys = zip(*figure, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def around(reach: float) -> Bounds:
    return -reach, -reach, reach, reach


class Pen:
    def __init__(self, bounds: Bounds, scale: float) -> None:
        self.scale = scale
        self._left, self._top = math.floor(bounds[0] * scale), math.floor(bounds[1] * scale)
        width = max(1, math.ceil(bounds[2] * scale) - self._left)
        height = max(1, math.ceil(bounds[3] * scale) - self._top)
        self._fineness = next((times for most, times in FINENESS.items() if width * height <= most), 1)
        self._image = Image.new("RGBA", (width * self._fineness, height * self._fineness))

    def fill(self, figure: Figure, colour: Colour, fading_to: Colour | None = None) -> None:
        """Fill with `colour`, or with a gradient from it at the top to `fading_to` at the bottom."""
        self._apply(figure, 0, lambda draw, points: draw.polygon(points, 255), colour, fading_to)

    def stroke(self, figure: Figure, width: float, colour: Colour) -> None:
        radius = width * self.scale * self._fineness / 2

        def trace(draw: ImageDraw.ImageDraw, points: Figure) -> None:
            draw.line(points, 255, max(1, round(2 * radius)))
            if radius > 1.5:
                for x, y in points:
                    draw.ellipse((x - radius + 1, y - radius + 1, x + radius, y + radius), 255)

        self._apply(figure, radius, trace, colour)

    def shape(self, figure: Figure, colour: Colour, ink: Colour, fading_to: Colour | None = None) -> None:
        """Fill, inside a line of `ink`."""
        self.stroke([*figure, figure[0]], 2.6, ink)
        self.fill(figure, colour, fading_to)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.fill(arc(x, y, radius), colour)

    def glow(self, x: float, y: float, radius: float, colour: Colour) -> None:
        def trace(draw: ImageDraw.ImageDraw, points: Figure) -> None:
            corners = np.array(points)
            for share in np.linspace(0, 1, GLOW_RINGS, endpoint=False):
                ring = corners + share * (corners.mean(axis=0) - corners)
                draw.ellipse(ring.ravel().tolist(), round(255 * share**2))

        self._apply([(x - radius, y - radius), (x + radius, y + radius)], 0, trace, colour)

    def grid(self) -> tuple[Field, Field]:
        """The x and y of every point that `put` colours."""
        rows, columns = np.indices(self._image.size[::-1], dtype=np.float32)
        x = ((columns + 0.5) / self._fineness + self._left) / self.scale
        y = ((rows + 0.5) / self._fineness + self._top) / self.scale
        return x, y

    def covered(self) -> NDArray[np.bool_]:
        """Which points of the grid have been drawn on."""
        return np.asarray(self._image.getchannel("A")) > 0

    def put(self, colours: Colour | Field, opacity: Field | NDArray[np.bool_]) -> None:
        """Lay a colour, or a colour for each point of the grid, over the drawing."""
        layer = np.empty((*opacity.shape, 4), dtype=np.uint8)
        layer[..., :3], layer[..., 3] = np.clip(colours, 0, 255), opacity * np.float32(255)
        self._image.alpha_composite(Image.fromarray(layer))

    def fade(self, opacity: float) -> None:
        self._image = self._image.point([*range(256)] * 3 + [round(alpha * opacity) for alpha in range(256)])

    def sprite(self, *, shadow: bool = False) -> Sprite:
        image = self._image.reduce(self._fineness)
        if shadow:
            shape = image.getchannel("A").filter(ImageFilter.GaussianBlur(SHADOW_BLUR * self.scale))
            under = Image.new("RGBA", image.size)
            dx, dy = (round(offset * self.scale) for offset in SHADOW_OFFSET)
            under.paste((0, 0, 0, round(255 * SHADOW_OPACITY)), (dx, dy), shape)
            image = Image.alpha_composite(under, image)
        return Sprite(image, self._left, self._top)

    def _apply(
        self,
        figure: Figure,
        reach: float,
        trace: Callable[[ImageDraw.ImageDraw, Figure], None],
        colour: Colour,
        fading_to: Colour | None = None,
    ) -> None:
        """Blend in what `trace` draws. Drawing directly would replace pixels, however faint the colour."""
        scale, fine = self.scale, self._fineness
        points = [((x * scale - self._left) * fine, (y * scale - self._top) * fine) for x, y in figure]
        # Only the part of the canvas within `reach` of the points' box, if any: a shape may dwarf the canvas.
        x1, y1, x2, y2 = bounds_of(points)
        left, right = max(0, int(x1 - reach)), min(self._image.width, int(x2 + reach) + 2)
        top, bottom = max(0, int(y1 - reach)), min(self._image.height, int(y2 + reach) + 2)
        if left < right and top < bottom:
            mask = Image.new("L", (right - left, bottom - top))
            trace(ImageDraw.Draw(mask), [(x - left - 0.5, y - top - 0.5) for x, y in points])
            paint = _gradient(mask.size, colour, fading_to)
            paint.putalpha(ImageChops.multiply(mask, paint.getchannel("A")))
            self._image.alpha_composite(paint, (left, top))


def _gradient(size: tuple[int, int], top: Colour, bottom: Colour | None) -> Image.Image:
    if bottom is None:
        return Image.new("RGBA", size, top)
    column = np.linspace((*top, 255)[:4], (*bottom, 255)[:4], size[1]).round().astype(np.uint8)
    return Image.fromarray(column[:, None]).resize(size, Image.Resampling.NEAREST)
