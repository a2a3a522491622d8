"""What a designer may want over a board's picture: each peg's number, and rings round what `check` finds."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from pegenv.levels.validator import Finding
from pegenv.render.art.figures import arc
from pegenv.render.art.pen import Pen, around
from pegenv.render.art.sparks import label
from pegenv.render.painter import Painter
from pegenv.render.palette import MARK_COLOUR, WHITE
from pegenv.render.scene import Points, Scene

MARK_RADIUS, NUMBER_SIZE, SMALLEST_NUMBER = 25, 15, 8


def marked_places(scene: Scene, findings: Sequence[Finding]) -> Points:
    """The middle of each body that a finding names, and the places of the others."""
    bodies = sorted({index for finding in findings for index in finding.bodies})
    places = [finding.place for finding in findings if finding.place]
    return np.vstack([scene.middles[bodies], *places])


def draw_notes(picture: Image.Image, painter: Painter, scene: Scene, numbers: bool) -> None:
    """The scene's marks, and if asked the numbers that messages use: pegs from 0, and fixtures from F0."""
    pen = Pen(around(MARK_RADIUS + 5), painter.scale)
    pen.stroke(arc(0, 0, MARK_RADIUS), 7.5, WHITE)
    pen.stroke(arc(0, 0, MARK_RADIUS), 4.5, MARK_COLOUR)
    for place in scene.marks:
        pen.sprite().paste_on(picture, *painter.to_screen(*place))
    if numbers:
        board, size = scene.board, max(SMALLEST_NUMBER, NUMBER_SIZE * painter.scale)
        names = [*(f"F{n}" for n in range(len(board.fixtures))), *map(str, range(len(board.pegs)))]
        for name, middle in zip(names, scene.middles, strict=True):
            label(painter.palette, 1, name, size, WHITE).paste_on(picture, *painter.to_screen(*middle))
