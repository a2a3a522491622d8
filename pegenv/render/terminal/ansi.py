"""A frame as a string."""

import os
import sys
from dataclasses import replace

import numpy as np

from pegenv.render.scene import Scene, readings
from pegenv.render.terminal.cells import Cells, to_cells
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings

RESET = "\x1b[0m"
COLOUR_STEP = 15  # Divides 255. Neighbours then often share a colour, and so an escape.


def on_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour() -> bool:
    """Colour is for a terminal, unless `NO_COLOR` forbids it; `FORCE_COLOR` gets it through a pipe."""
    return not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or on_terminal())


def frame_text(
    scene: Scene, columns: int, rows: int, settings: AsciiSettings = DEFAULTS, colour: bool = True
) -> str:
    """`rows` lines of `columns` characters, the last being the counters. No newline ends it."""
    if not colour:
        settings = replace(settings, tone_split=0)  # The glyphs have to carry everything.
    cells = to_cells(scene, columns, max(1, rows - 1), settings)
    picture = coloured(cells) if colour else "\n".join(cells.lines())
    return f"{picture}\n{_status(scene, columns)}" if rows > 1 else picture


def coloured(cells: Cells) -> str:
    """The cells in 24-bit colour, with an escape only where an inked cell differs from the one before."""
    glyphs = np.pad(cells.glyphs, ((0, 0), (0, 1)), constant_values="\n").ravel()[:-1]
    inked = np.flatnonzero((glyphs != " ") & (glyphs != "\n"))
    colours = (cells.colours[cells.glyphs != " "] / COLOUR_STEP).round().astype(int) * COLOUR_STEP
    changes = np.diff(colours, axis=0, prepend=-1).any(axis=1)
    pieces = glyphs.tolist()
    for index, (red, green, blue) in zip(inked[changes].tolist(), colours[changes].tolist(), strict=True):
        pieces[index] = f"\x1b[38;2;{red};{green};{blue}m{pieces[index]}"
    return "".join(pieces) + RESET


def _status(scene: Scene, columns: int) -> str:
    items = [f"{caption} {value}" for caption, value in readings(scene).items()]
    while len(items) > 1 and len("   ".join(items)) > columns:
        items.pop()
    return "   ".join(items)[:columns].center(columns)
