"""The part of the window that shows the board, as a picture or as text."""

from dataclasses import dataclass
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import pygame

from pegenv.boards import Board
from pegenv.render.art.pen import Sprite
from pegenv.render.banner import Banner
from pegenv.render.painter import Painter
from pegenv.render.pictures import Size
from pegenv.render.scene import Scene
from pegenv.render.terminal.cells import to_cells
from pegenv.render.terminal.ink import GLYPHS, Ink, measure_ink
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.window import stderr_discarded, to_surface

BRICK_WIDTH, BRICK_HEIGHT = 96, 40  # board pixels
MONOSPACED = "dejavusansmono,menlo,consolas,liberationmono,notosansmono,couriernew"
TEXT_ROWS = 72  # about; fonts come in whole sizes
SMALLEST_FONT = 6
GLOW = (70, 70, 70)  # of 255

_fitting = lru_cache(maxsize=1)(Painter.fitting)
_surfaces: WeakKeyDictionary[Sprite, pygame.Surface] = WeakKeyDictionary()


@dataclass
class BoardView:
    area: pygame.Rect
    ascii_settings: AsciiSettings
    banner: Banner | None = None
    as_text: bool = False

    def to_board(self, board: Board, position: tuple[int, int]) -> tuple[float, float]:
        painter, place = self._fit(board)
        return painter.to_board(position[0] - place.left, position[1] - place.top)

    def draw(self, screen: pygame.Surface, scene: Scene) -> None:
        painter, place = self._fit(scene.board)
        if self.as_text:
            screen.fill("black", self.area)
            walls = 2 * painter.to_screen(0, 0)[0]
            _draw_as_text(screen, place.inflate(-walls, -walls), scene, self.ascii_settings)
            return
        screen.blit(_backdrop(painter, self.area.size), self.area)
        field = screen.subsurface(place.clip(screen.get_rect()))
        for sprite, left, top in painter.stamps(scene):
            if sprite not in _surfaces:
                _surfaces[sprite] = to_surface(sprite.image).convert_alpha()
            field.blit(_surfaces[sprite], (left, top))

    def _fit(self, board: Board) -> tuple[Painter, pygame.Rect]:
        """The board's painter, and where on the screen its picture goes."""
        painter = _fitting(board, *self.area.size, self.banner)
        return painter, pygame.Rect((0, 0), painter.size).move_to(center=self.area.center)


@lru_cache(maxsize=1)
def _backdrop(painter: Painter, size: Size) -> pygame.Surface:
    """The background, with walls beside it in a wide area and black above and below in a narrow one."""
    backdrop, stone = pygame.Surface(size), pygame.Color(painter.palette.wall)
    place = pygame.Rect((0, 0), painter.size).move_to(center=backdrop.get_rect().center)
    backdrop.set_clip((0, place.top, backdrop.width, place.height))
    backdrop.fill(stone.lerp("black", 0.7))
    height = max(8, round(BRICK_HEIGHT * painter.scale))
    width = height * BRICK_WIDTH // BRICK_HEIGHT
    for row, top in enumerate(range(place.top, place.bottom, height)):
        for column, left in enumerate(range(-(row % 2) * width // 2, backdrop.width, width)):
            shade = stone.lerp("black", 0.45 + 0.025 * ((row * row + 3 * column) % 5))
            pygame.draw.rect(backdrop, shade, (left, top, width - 2, height - 2), border_radius=2)
    backdrop.blit(to_surface(painter.background), place)
    return backdrop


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


def _draw_as_text(screen: pygame.Surface, place: pygame.Rect, scene: Scene, settings: AsciiSettings) -> None:
    tiles, ink = cell_font(max(SMALLEST_FONT, place.height * 5 // (6 * TEXT_ROWS)))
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
