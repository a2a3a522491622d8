"""Circles, capsules and bars as lit, rounded solids."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegenv.render.art.figures import box, placed, polar
from pegenv.render.art.pen import Bounds, Field, Pen, bounds_of
from pegenv.render.palette import Colour

Seams = tuple[int | None, int | None]

LIGHT = (-0.42, -0.58, 0.70)  # From the upper left; a unit vector, as is
GLINT = (-0.33, -0.48, 0.813)  # the normal that mirrors it most brightly.
INK_WIDTH = 1.3
BAR_BEVEL = 5.0
PADDING = 14  # Room round a body for its glow, its shadow and whatever stands out from it.


class Form(NamedTuple):
    """A body about its centre. It reaches to `±(dx, dy)`: a capsule's ends, or a bar's corners."""

    dx: float
    dy: float
    radius: float  # 0 for a bar.
    visible: Bounds | None = None  # The part worth drawing, of a body larger than the picture.
    tilt: float = 0.0  # Degrees by which a bar is then turned, clockwise.
    # The bends, in degrees, where a capsule meets the next brick of a wall: at -(dx, dy) and +(dx, dy).
    seams: Seams = (None, None)

    @property
    def thickness(self) -> float:
        """The distance from the centre to the nearest edge."""
        return self.radius or min(self.dx, self.dy)

    @property
    def spine(self) -> tuple[float, float]:
        """One end of the line down the middle; the other is its opposite."""
        if self.radius:
            return self.dx, self.dy
        return placed([(self.dx - self.thickness, self.dy - self.thickness)], angle=self.tilt)[0]

    def pen(self, scale: float, swell: float = 1.0) -> Pen:
        """A pen with room for this body, or for one whose radius is `swell` times as large."""
        core = bounds_of(placed(box(-self.dx, -self.dy, self.dx, self.dy), angle=self.tilt))
        x, y = (reach + self.radius * swell + PADDING for reach in core[2:])
        left, top, right, bottom = self.visible or (-x, -y, x, y)
        return Pen((max(left, -x), max(top, -y), min(right, x), min(bottom, y)), scale)


class Solid:
    """A form under a pen. Patterns are masks over `x`, `y` and `depth`, so each suits every shape.

    `x` and `y` turn with a tilted bar.
    """

    def __init__(self, pen: Pen, form: Form, colour: Colour) -> None:
        self._pen = pen
        (x, y), (cos, sin) = pen.grid(), polar(1, form.tilt)
        self.x, self.y = x * cos + y * sin, y * cos - x * sin
        bevel = form.radius or min(form.thickness, BAR_BEVEL)
        off_x, off_y = self._from_core(form, bevel)
        self.depth = bevel - np.hypot(off_x, off_y)
        if not form.radius:
            in_x, in_y = form.dx - abs(self.x), form.dy - abs(self.y)  # A bar's corners are sharp.
            self.depth = np.minimum(in_x, in_y).clip(0) - np.hypot(in_x.clip(max=0), in_y.clip(max=0))
        for side, bend in zip((-1, 1), form.seams, strict=True):
            if bend is not None:
                self._cut(side * complex(form.dx, form.dy), bend)
        self._slope = (off_x * cos - off_y * sin) / bevel, (off_x * sin + off_y * cos) / bevel
        self._colours = np.full((*self.x.shape, 3), colour, dtype=np.float32)

    def _from_core(self, form: Form, bevel: float) -> tuple[Field, Field]:
        if not form.radius:
            x, y = form.dx - bevel, form.dy - bevel
            return self.x - self.x.clip(-x, x), self.y - self.y.clip(-y, y)
        along = ((self.x * form.dx + self.y * form.dy) / (form.dx**2 + form.dy**2 or 1)).clip(-1, 1)
        return self.x - along * form.dx, self.y - along * form.dy

    def _cut(self, end: complex, bend: int) -> None:
        """Leave out what lies beyond the line that halves the bend."""
        normal = cmath.rect(1, cmath.phase(end) + math.radians(bend) / 2)
        self.depth = np.minimum(
            self.depth, (end.real - self.x) * normal.real + (end.imag - self.y) * normal.imag
        )

    def tint(self, where: NDArray[np.bool_], colour: Colour, share: float = 1.0) -> None:
        self._colours[where] += share * (np.array(colour, dtype=np.float32) - self._colours[where])

    def halo(self, colour: Colour, reach: float, opacity: float) -> None:
        strength = (1 + self.depth / reach).clip(0, 1) ** 2
        self._pen.put(colour, opacity * strength)

    def draw(self, ink: Colour, gloss: float = 0.85, relief: float = 0.6) -> None:
        """Light it and lay it down. `relief` is how much of its brightness depends on facing the light."""
        x, y = self._slope
        z = np.sqrt((1 - x * x - y * y).clip(0))
        facing = (x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]).clip(0)
        glint = gloss * (x * GLINT[0] + y * GLINT[1] + z * GLINT[2]).clip(0.5, 1) ** 40
        lit = self._colours * (1.12 - relief + relief * facing)[..., None]
        lit += (255 - lit) * glint[..., None]
        lit[self.depth < INK_WIDTH / 2] = ink
        self._pen.put(lit, self.depth > -INK_WIDTH / 2)
