"""From light to a glyph and a colour in each cell."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegenv.render.art.fixtures import LOOKS
from pegenv.render.dither import bayer
from pegenv.render.palette import MARK_COLOUR
from pegenv.render.scene import Scene
from pegenv.render.terminal.grid import Floats, Grid
from pegenv.render.terminal.ink import Ink, shipped_ink
from pegenv.render.terminal.light import light_of
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings

# What must be told apart even without colour gets a glyph, that no named ramp has, on its centre.
ORANGE_SIGN, BUMPER_SIGN, EXIT_SIGN, MARK_SIGN = "O", "B", "q", "!"

_grid = lru_cache(maxsize=4)(Grid)


class Cells(NamedTuple):
    glyphs: NDArray[np.str_]  # (rows, columns)
    colours: NDArray[np.uint8]  # (rows, columns, 3)

    def lines(self) -> list[str]:
        return ["".join(row) for row in self.glyphs.tolist()]


def to_cells(
    scene: Scene,
    columns: int,
    rows: int,
    settings: AsciiSettings = DEFAULTS,
    ink: Ink | None = None,
    aspect: float = 2.0,
) -> Cells:
    """The scene in cells `aspect` times as tall as wide. `ink` is the font's own, if it can be measured."""
    grid = _grid(scene.board.width, scene.board.height, columns, rows, aspect)
    cells = tone_map(light_of(scene, grid), settings, ink or shipped_ink())
    _add_signs(cells, grid, scene)
    return cells


def tone_map(light: Floats, settings: AsciiSettings, ink: Ink) -> Cells:
    """Tone-map linear light, and share each cell's brightness between its glyph and its colour."""
    shown = (1 - np.exp(-light * settings.exposure)) ** (1 / settings.gamma)
    peak = np.maximum(np.maximum(shown[..., 0], shown[..., 1]), shown[..., 2])
    brightness = ((peak - settings.cutoff) / (1 - settings.cutoff)).clip(0)
    glyphs = _nearest_glyphs(brightness ** (1 - settings.tone_split), settings, ink)
    glyphs[brightness == 0] = " "
    colours = shown * (brightness**settings.tone_split / peak.clip(1e-9))[..., None]
    return Cells(glyphs, (255 * colours).round().astype(np.uint8))


def _nearest_glyphs(density: Floats, settings: AsciiSettings, ink: Ink) -> NDArray[np.str_]:
    ramp = sorted(settings.glyphs, key=ink.__getitem__)
    levels = np.array([ink[glyph] for glyph in ramp]) / (ink[ramp[-1]] or 1)
    offset = bayer(*density.shape) * settings.dither / (len(ramp) - 1)
    return np.array(ramp)[np.searchsorted((levels[1:] + levels[:-1]) / 2, density + offset)]


def _add_signs(cells: Cells, grid: Grid, scene: Scene) -> None:
    board, middles = scene.board, scene.middles
    exits = np.array([(each.to_x, each.to_y) for each in board.fixtures if each.kind == "portal"], float)
    cells.glyphs[grid.cells_at(exits.reshape(-1, 2))] = EXIT_SIGN
    signs = np.array(
        [LOOKS[fixture.kind].sign or BUMPER_SIGN * fixture.is_bumper for fixture in board.fixtures]
        + [ORANGE_SIGN * peg.orange or BUMPER_SIGN * peg.is_bumper for peg in board.pegs],
        dtype="U1",
    )
    on_board = ((middles >= 0) & (middles <= (board.width, board.height))).all(axis=1)
    signed = scene.present & on_board & (signs != "")
    cells.glyphs[grid.cells_at(middles[signed])] = signs[signed]
    marked = grid.cells_at(scene.marks)
    cells.glyphs[marked], cells.colours[marked] = MARK_SIGN, MARK_COLOUR
