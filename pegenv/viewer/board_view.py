"""The part of the window that shows the board, as a picture or as text."""

from weakref import WeakKeyDictionary

import pygame

from pegenv.boards import Board
from pegenv.render.art.background import MARGIN
from pegenv.render.banner import Banner
from pegenv.render.painter import Painter
from pegenv.render.scene import Scene
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.window import to_surface
from pegenv.viewer.text_view import TextView

BRICK_WIDTH, BRICK_HEIGHT = 96, 40  # board pixels


class BoardView:
    def __init__(self, ascii_settings: AsciiSettings) -> None:
        self.area = pygame.Rect(0, 0, 1, 1)
        self.banner: Banner | None = None
        self.ascii_settings = ascii_settings
        self.as_text = False
        self._text_view = TextView()
        self._surfaces: _Surfaces | None = None

    def stretch_to_fill(self, board: Board) -> float:
        """How many times its own width a board would have to be, to fill the area."""
        width = self.area.width / self.area.height * (board.height + 2 * MARGIN) - 2 * MARGIN
        return width / board.width

    def to_board(self, board: Board, position: tuple[int, int]) -> tuple[float, float]:
        surfaces = self._surfaces_for(board)
        return surfaces.painter.to_board(position[0] - surfaces.place.left, position[1] - surfaces.place.top)

    def to_screen(self, board: Board, x: float, y: float) -> tuple[int, int]:
        surfaces = self._surfaces_for(board)
        left, top = surfaces.painter.to_screen(x, y)
        return surfaces.place.left + round(left), surfaces.place.top + round(top)

    def draw(self, screen: pygame.Surface, scene: Scene) -> None:
        board = scene.board
        if self.as_text:
            left, top = self.to_screen(board, 0, 0)
            right, bottom = self.to_screen(board, board.width, board.height)
            screen.fill("black", self.area)
            place = pygame.Rect(left, top, right - left, bottom - top)
            self._text_view.draw(screen, place, scene, self.ascii_settings)
        else:
            self._surfaces_for(board).draw(screen, scene)

    def _surfaces_for(self, board: Board) -> "_Surfaces":
        if self._surfaces is None or self._surfaces.made_for != (board, self.area, self.banner):
            self._surfaces = _Surfaces(board, self.area.copy(), self.banner)
        return self._surfaces


class _Surfaces:
    """A painter's art as pygame surfaces, for one board in one area."""

    def __init__(self, board: Board, area: pygame.Rect, banner: Banner | None) -> None:
        self.made_for = (board, area, banner)
        self.area = area
        self.painter = Painter.fitting(board, area.width, area.height, banner)
        self.place = pygame.Rect((0, 0), self.painter.size).move_to(center=area.center)
        self._backdrop: pygame.Surface | None = None
        self._sprites: WeakKeyDictionary[object, pygame.Surface] = WeakKeyDictionary()

    def draw(self, screen: pygame.Surface, scene: Scene) -> None:
        if self._backdrop is None:
            self._backdrop = self._paint_backdrop().convert(screen)
        screen.blit(self._backdrop, self.area)
        field = screen.subsurface(self.place.clip(screen.get_rect()))
        for sprite, left, top in self.painter.stamps(scene):
            if sprite not in self._sprites:
                self._sprites[sprite] = to_surface(sprite.image).convert_alpha()
            field.blit(self._sprites[sprite], (left, top))

    def _paint_backdrop(self) -> pygame.Surface:
        """The background, with walls beside it in a wide area and black above and below in a narrow one."""
        backdrop = pygame.Surface(self.area.size)
        place = self.place.move(-self.area.left, -self.area.top)
        stone = pygame.Color(self.painter.palette.wall)
        backdrop.set_clip((0, place.top, self.area.width, place.height))
        backdrop.fill(stone.lerp("black", 0.7))
        height = max(8, round(BRICK_HEIGHT * self.painter.scale))
        width = height * BRICK_WIDTH // BRICK_HEIGHT
        for row, top in enumerate(range(place.top, place.bottom, height)):
            for column, left in enumerate(range(-(row % 2) * width // 2, self.area.width, width)):
                shade = stone.lerp("black", 0.45 + 0.025 * ((row * row + 3 * column) % 5))
                pygame.draw.rect(backdrop, shade, (left, top, width - 2, height - 2), border_radius=2)
        backdrop.blit(to_surface(self.painter.background), place)
        return backdrop
