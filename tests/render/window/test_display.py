import numpy as np
import pygame

from pegenv.render.window.display import Display, fit

RED = np.full((40, 30, 3), (255, 0, 0), dtype=np.uint8)


def test_fit_centres_and_keeps_the_shape():
    assert fit((30, 40), (200, 80)) == (70, 0, 60, 80)


def test_closing_one_display_leaves_the_other_showing():
    first, second = Display(), Display()
    assert first.show(RED) and second.show(RED)
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=second._window))
    assert first.show(RED) and not second.show(RED) and not second.show(RED)
    assert first._window.get_surface().get_at((15, 20))[:3] == (255, 0, 0)
    first.close()
