"""The terminal renderer's cells, painted in the window."""

from functools import cache

import pygame

from pegenv.render.scene import Scene
from pegenv.render.terminal.cells import to_cells
from pegenv.render.terminal.ink import GLYPHS, Ink, measure_ink
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.window import stderr_discarded

MONOSPACED = "dejavusansmono,menlo,consolas,liberationmono,notosansmono,couriernew"
ROWS = 72  # about; fonts come in whole sizes
SMALLEST_FONT = 6
GLOW = (70, 70, 70)  # of 255


@cache
def cell_font(size: int, names: str = MONOSPACED) -> tuple[dict[str, pygame.Surface], Ink]:
    """Each glyph, white in the middle of a black cell, and its measured ink."""
    pygame.font.init()
    with stderr_discarded():
        font = pygame.font.Font(pygame.font.match_font(names), size)
    tiles = {glyph: pygame.Surface((font.size("M")[0], font.get_height())) for glyph in GLYPHS}
    for glyph, tile in tiles.items():
        letter = font.render(glyph, True, "white")
        tile.blit(letter, letter.get_rect(midtop=(tile.width / 2, 0)))
    return tiles, measure_ink(lambda glyph: pygame.surfarray.array_red(tiles[glyph]))


def draw_as_text(screen: pygame.Surface, place: pygame.Rect, scene: Scene, settings: AsciiSettings) -> None:
    tiles, ink = cell_font(max(SMALLEST_FONT, place.height * 5 // (6 * ROWS)))
    width, height = tiles[" "].size
    columns, rows = round(place.width / width) + 2, round(place.height / height) + 2  # with the walls
    cells = to_cells(scene, columns, rows, settings, ink, height / width)
    page = pygame.Surface((columns * width, rows * height))
    for row, line in enumerate(cells.lines()):
        page.fblits([(tiles[glyph], (column * width, row * height)) for column, glyph in enumerate(line)])
    colours = pygame.surfarray.make_surface(cells.colours.swapaxes(0, 1)).convert(page)
    page.blit(pygame.transform.scale(colours, page.size), special_flags=pygame.BLEND_RGB_MULT)
    colours.fill(GLOW, special_flags=pygame.BLEND_RGB_MULT)
    page.blit(pygame.transform.smoothscale(colours, page.size), special_flags=pygame.BLEND_RGB_ADD)
    screen.blit(page, page.get_rect(center=place.center))
