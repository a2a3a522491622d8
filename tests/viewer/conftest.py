import pygame
import pytest

from pegenv.boards import Board
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.viewer.app import Viewer


@pytest.fixture(autouse=True)
def offscreen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.fixture
def board():
    """One orange peg, which the cannon hits as it rests, and one plain peg far from it."""
    pegs = [{"x": 455, "y": 300, "orange": True}, {"x": 800, "y": 900}]
    return Board.from_dict({"name": "pair", "pegs": pegs, "balls": 2, "bucket_width": 0})


class Hands:
    """Works a viewer through pygame's event queue."""

    def __init__(self, viewer):
        self.viewer = viewer

    def wait(self, frames=1):
        for _ in range(frames):
            self.viewer.frame(1 / 60)

    def send(self, kind, **details):
        pygame.event.post(pygame.Event(kind, **details))
        self.wait()

    def hold(self, name, mod=0):
        self.send(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=mod, scancode=0)

    def press(self, *names, mod=0):
        for name in names:
            self.hold(name, mod)
            pygame.event.post(pygame.Event(pygame.KEYUP, key=pygame.key.key_code(name)))

    def at(self, x, y):
        painter, place = self.viewer.view._fit(self.viewer.mode.scene.board)
        left, top = painter.to_screen(x, y)
        return place.left + round(left), place.top + round(top)

    def move(self, position, buttons=(0, 0, 0)):
        self.send(pygame.MOUSEMOTION, pos=position, buttons=buttons)

    def click(self, position, button=1):
        self.send(pygame.MOUSEBUTTONDOWN, pos=position, button=button)
        self.send(pygame.MOUSEBUTTONUP, pos=position, button=button)

    def place_of(self, text):
        return next(place for widget, place in self.viewer.panel.controls if widget.text.startswith(text))

    def choose(self, text):
        self.click(self.place_of(text).center)

    def resize(self, size):
        self.viewer.window.size = size
        self.wait()

    def see_the_shot_out(self):
        while self.viewer.mode.session.flying:
            self.viewer.mode.tick()
        self.wait()


@pytest.fixture
def viewer():
    viewer = Viewer(AsciiSettings())
    viewer.window.size = (380, 620)
    yield viewer
    viewer.close()
    pygame.event.clear()


@pytest.fixture
def hands(viewer):
    return Hands(viewer)
