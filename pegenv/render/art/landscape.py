"""The strokes that scenery is made of. A landscape is `HEIGHT` tall, and as wide as its board needs."""

from collections.abc import Callable, Iterator

import numpy as np

from pegenv.render.art.figures import Figure, box, oval, placed
from pegenv.render.art.pen import Pen
from pegenv.render.palette import WHITE, Colour, Palette, faint, mix

HEIGHT = 1200
USUAL_WIDTH = 900

Skyline = Callable[[float], float]


class Landscape:
    def __init__(self, palette: Palette, width: float, scale: float) -> None:
        self.palette, self.width = palette, width
        self.pen = Pen((0, 0, width, HEIGHT), scale)
        self._random = np.random.default_rng(list(palette.biome.encode()))
        self.pen.fill(box(-9, -9, width + 9, HEIGHT + 9), palette.sky_bottom)
        self.pen.fill(box(-9, -9, width + 9, 900), palette.sky_top, palette.sky_bottom)

    def between(self, low: float, high: float) -> float:
        return float(self._random.uniform(low, high))

    def across(self, count: float) -> Iterator[float]:
        """Uneven x positions, `count` of them to a board of the usual width."""
        step = USUAL_WIDTH / count
        for start in np.arange(0, self.width + step / 2, step):
            yield start + self.between(-0.4, 0.4) * step

    def land(self, nearness: float) -> Colour:
        return mix(self.palette.far, self.palette.near, nearness)

    def skyline(self, level: float, swell: float, length: float) -> Skyline:
        """A rolling line about the height `level`."""
        first, second = self.between(0, 6), self.between(0, 6)
        return lambda x: (
            level + swell * float(np.sin(x / length + first) + 0.4 * np.sin(2.3 * x / length + second))
        )

    def along(self, skyline: Skyline) -> Figure:
        return [(x, skyline(x)) for x in range(-10, int(self.width) + 20, 10)]

    def ground(self, skyline: Skyline, colour: Colour, fading_to: Colour | None = None) -> None:
        outline = [*self.along(skyline), (self.width + 20, HEIGHT + 9), (-10, HEIGHT + 9)]
        self.pen.fill(outline, colour, fading_to)

    def stand(self, figure: Figure, x: float, y: float, size: float, colour: Colour) -> None:
        self.pen.fill(placed(figure, x, y, size), colour)

    def orb(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.pen.glow(x, y, radius * 6, faint(colour, 0.55))
        self.pen.disc(x, y, radius, colour)

    def specks(self, count: int, top: float, bottom: float, colour: Colour, radius: float = 1.5) -> None:
        for x in self.across(count):
            shade = faint(colour, self.between(0.25, 0.8))
            self.pen.disc(x, self.between(top, bottom), radius * self.between(0.6, 1.2), shade)

    def clouds(self, count: float, top: float, bottom: float, opacity: float, colour: Colour = WHITE) -> None:
        for x in self.across(count):
            y, size = self.between(top, bottom), self.between(70, 130)
            puffs = [(-0.68, 0.3), (-0.25, 0.48), (0.28, 0.38), (0.72, 0.26)]
            spans = np.linspace(-0.98, 0.98, 80)
            heights = np.max([np.sqrt((r * r - (spans - at) ** 2).clip(0)) for at, r in puffs], axis=0)
            outline = placed(list(zip(spans, -heights, strict=True)), x, y, size)
            self.pen.fill(outline, faint(colour, opacity), faint(colour, opacity / 4))

    def streaks(self, count: int, top: float, bottom: float, colour: Colour) -> None:
        for x in self.across(count):
            self.pen.fill(oval(x, self.between(top, bottom), self.between(18, 60), 1.6), colour)

    def curtain(self, hem: Skyline, height: Skyline, colour: Colour) -> None:
        """A veil of light that is brightest at its hem and fades upward."""
        x, y = self.pen.grid()
        hems, heights = np.array([(hem(at), height(at)) for at in x[0].tolist()], dtype=np.float32).T
        rise = (hems - y) / heights
        opacity = 0.36 * np.minimum(1 + 7 * rise, 1 - rise).clip(0)
        self.pen.put(colour, opacity)
