import pygame
from PIL import Image

from pegenv.render.window import FrameWindow, fit

RED = Image.new("RGB", (30, 40), "red")


def test_fit_centres_and_keeps_the_shape():
    assert fit((30, 40), (200, 80)) == (70, 0, 60, 80)


def test_closing_one_window_leaves_the_other_showing(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    first, second = FrameWindow(), FrameWindow()

    def closed_after_a_frame(display):
        display.show(RED, 60)
        return display.closed

    assert [closed_after_a_frame(each) for each in (first, second)] == [False, False]
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=second._window))
    assert [closed_after_a_frame(each) for each in (first, second, second)] == [False, True, True]
    assert first._window.get_surface().get_at((15, 20))[:3] == (255, 0, 0)
    first.close()
