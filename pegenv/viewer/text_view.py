"""The terminal renderer's cells, painted in the window."""

from functools import cache

import numpy as np
import pygame
from numpy.typing import NDArray

from pegenv.render.scene import Scene
from pegenv.render.terminal.cells import to_cells
from pegenv.render.terminal.ink import measure_ink
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.window import stderr_discarded

MONOSPACED = "dejavusansmono,menlo,consolas,liberationmono,notosansmono,couriernew"
ROWS = 72  # about; fonts come in whole sizes
SMALLEST_FONT = 6
GLOW = (70, 70, 70)  # of 255


class CellFont:
    """A font at one size, with the ink of its glyphs measured."""

    def __init__(self, size: int, names: str = MONOSPACED) -> None:
        pygame.font.init()
        with stderr_discarded():
            self.font = pygame.font.Font(pygame.font.match_font(names), size)
        self.cell = (self.font.size("M")[0], self.font.get_height())
        self.monospaced = self.font.size("iM" * 50)[0] == 100 * self.cell[0]
        self.ink = measure_ink(self._coverage)

    def draw_line(self, page: pygame.Surface, line: str, top: int) -> None:
        """Draw a row of white glyphs, a cell each."""
        if self.monospaced:
            page.blit(self.font.render(line, True, "white", "black"), (0, top))
            return
        for column, glyph in enumerate(line):
            letter = self.font.render(glyph, True, "white")
            page.blit(letter, letter.get_rect(midtop=((column + 0.5) * self.cell[0], top)))

    def _coverage(self, glyph: str) -> NDArray[np.uint8]:
        page = pygame.Surface(self.cell)
        self.draw_line(page, glyph, 0)
        return pygame.surfarray.array_red(page).T


class TextView:
    def __init__(self) -> None:
        self._font = cache(CellFont)

    def draw(self, screen: pygame.Surface, place: pygame.Rect, scene: Scene, settings: AsciiSettings) -> None:
        font = self._font(max(SMALLEST_FONT, place.height * 5 // (6 * ROWS)))
        width, height = font.cell
        columns, rows = round(place.width / width) + 2, round(place.height / height) + 2  # with the walls
        cells = to_cells(scene, columns, rows, settings, font.ink, height / width)
        page = pygame.Surface((columns * width, rows * height))
        for row, line in enumerate(cells.lines()):
            font.draw_line(page, line, row * height)
        colours = pygame.surfarray.make_surface(cells.colours.swapaxes(0, 1)).convert(page)
        page.blit(pygame.transform.scale(colours, page.size), special_flags=pygame.BLEND_RGB_MULT)
        colours.fill(GLOW, special_flags=pygame.BLEND_RGB_MULT)
        page.blit(pygame.transform.smoothscale(colours, page.size), special_flags=pygame.BLEND_RGB_ADD)
        screen.blit(page, page.get_rect(center=place.center))
