"""The part of the window that shows the board, as a picture or as text."""

from weakref import WeakKeyDictionary

import pygame

from pegenv.boards import Board
from pegenv.render.art.stage import MARGIN
from pegenv.render.banner import Banner
from pegenv.render.painter import Painter
from pegenv.render.scene import Scene
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.window.display import to_surface
from pegenv.render.window.typewriter import Typewriter

BRICK_WIDTH, BRICK_HEIGHT = 96, 40  # board pixels


class Stage:
    def __init__(self, ascii_settings: AsciiSettings) -> None:
        self.room = pygame.Rect(0, 0, 1, 1)
        self.banner: Banner | None = None
        self.ascii_settings = ascii_settings
        self.as_text = False
        self._typewriter = Typewriter()
        self._baked: _Baked | None = None

    def room_for(self, board: Board) -> float:
        """How many times its own width a board would have to be, to fill the room."""
        width = self.room.width / self.room.height * (board.height + 2 * MARGIN) - 2 * MARGIN
        return width / board.width

    def to_board(self, board: Board, position: tuple[int, int]) -> tuple[float, float]:
        baked = self._bake(board)
        return baked.painter.to_board(position[0] - baked.place.left, position[1] - baked.place.top)

    def to_screen(self, board: Board, x: float, y: float) -> tuple[int, int]:
        baked = self._bake(board)
        left, top = baked.painter.to_screen(x, y)
        return baked.place.left + round(left), baked.place.top + round(top)

    def draw(self, screen: pygame.Surface, scene: Scene) -> None:
        board = scene.board
        if self.as_text:
            left, top = self.to_screen(board, 0, 0)
            right, bottom = self.to_screen(board, board.width, board.height)
            screen.fill("black", self.room)
            place = pygame.Rect(left, top, right - left, bottom - top)
            self._typewriter.draw(screen, place, scene, self.ascii_settings)
        else:
            self._bake(board).draw(screen, scene)

    def _bake(self, board: Board) -> "_Baked":
        if self._baked is None or self._baked.made_for != (board, self.room, self.banner):
            self._baked = _Baked(board, self.room.copy(), self.banner)
        return self._baked


class _Baked:
    """A painter's art as pygame surfaces, for one board in one room."""

    def __init__(self, board: Board, room: pygame.Rect, banner: Banner | None) -> None:
        self.made_for = (board, room, banner)
        self.room = room
        self.painter = Painter.fitting(board, room.width, room.height, banner)
        self.place = pygame.Rect((0, 0), self.painter.size).move_to(center=room.center)
        self._backdrop: pygame.Surface | None = None
        self._surfaces: WeakKeyDictionary[object, pygame.Surface] = WeakKeyDictionary()

    def draw(self, screen: pygame.Surface, scene: Scene) -> None:
        if self._backdrop is None:
            self._backdrop = self._paint_backdrop().convert(screen)
        screen.blit(self._backdrop, self.room)
        field = screen.subsurface(self.place.clip(screen.get_rect()))
        for sprite, left, top in self.painter.stamps(scene):
            if sprite not in self._surfaces:
                self._surfaces[sprite] = to_surface(sprite.image).convert_alpha()
            field.blit(self._surfaces[sprite], (left, top))

    def _paint_backdrop(self) -> pygame.Surface:
        """The background, with walls beside it in a wide room and black above and below in a narrow one."""
        backdrop = pygame.Surface(self.room.size)
        place = self.place.move(-self.room.left, -self.room.top)
        stone = pygame.Color(self.painter.palette.wall)
        backdrop.set_clip((0, place.top, self.room.width, place.height))
        backdrop.fill(stone.lerp("black", 0.7))
        height = max(8, round(BRICK_HEIGHT * self.painter.scale))
        width = height * BRICK_WIDTH // BRICK_HEIGHT
        for row, top in enumerate(range(place.top, place.bottom, height)):
            for column, left in enumerate(range(-(row % 2) * width // 2, self.room.width, width)):
                shade = stone.lerp("black", 0.45 + 0.025 * ((row * row + 3 * column) % 5))
                pygame.draw.rect(backdrop, shade, (left, top, width - 2, height - 2), border_radius=2)
        backdrop.blit(to_surface(self.painter.background), place)
        return backdrop
