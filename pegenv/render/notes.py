"""What a designer may want over a board's picture: each peg's number, and rings round what `check` finds."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from pegenv.levels.validator import Finding
from pegenv.render.art.figures import arc
from pegenv.render.art.pen import Pen, around
from pegenv.render.lettering import font
from pegenv.render.painter import Painter
from pegenv.render.palette import BLACK, MARK_COLOUR, WHITE
from pegenv.render.scene import Points, Scene

MARK_RADIUS, NUMBER_SIZE, SMALLEST_NUMBER = 25, 15, 8


def marked_places(scene: Scene, findings: Sequence[Finding]) -> Points:
    """The middle of each body that a finding names, and the places of the others."""
    bodies = sorted({index for finding in findings for index in finding.bodies})
    places = [finding.place for finding in findings if finding.place]
    return np.vstack([scene.middles[bodies], *places])


def draw_marks(picture: Image.Image, painter: Painter, places: Points) -> None:
    pen = Pen(around(MARK_RADIUS + 5), painter.scale)
    pen.stroke(arc(0, 0, MARK_RADIUS), 7.5, WHITE)
    pen.stroke(arc(0, 0, MARK_RADIUS), 4.5, MARK_COLOUR)
    ring = pen.sprite()
    for place in places.tolist():
        x, y = painter.to_screen(*place)
        picture.paste(ring.image, (round(x) + ring.left, round(y) + ring.top), ring.image)


def draw_numbers(picture: Image.Image, painter: Painter, scene: Scene) -> None:
    """As messages count them: pegs from 0, and fixtures from F0."""
    board, draw = scene.board, ImageDraw.Draw(picture)
    names = [*(f"F{n}" for n in range(len(board.fixtures))), *map(str, range(len(board.pegs)))]
    size = max(SMALLEST_NUMBER, NUMBER_SIZE * painter.scale)
    for name, middle in zip(names, scene.middles.tolist(), strict=True):
        place, edge = painter.to_screen(*middle), round(size / 8)
        draw.text(place, name, WHITE, font(size), "mm", stroke_width=edge, stroke_fill=BLACK)
