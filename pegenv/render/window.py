"""The plain window of `render_mode="human"`, and the pygame helpers that the viewer shares with it."""

import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pygame
from PIL import Image

from pegenv.render.pictures import Size
from pegenv.support.errors import UserError

DESKTOP_SHARE = 0.88  # leaves room for the title bar and a task bar


@contextmanager
def stderr_discarded() -> Iterator[None]:
    """Discard what C libraries print while SDL probes for devices: ALSA alone has eight lines to say."""
    stderr, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
        os.close(nowhere)


def start_video() -> None:
    # Otherwise SDL turns SIGTERM into an event, and a program that shows no more frames never ends.
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    try:
        with stderr_discarded():
            pygame.display.init()
    except pygame.error as error:
        raise UserError(f"cannot open a window: {error}") from None


def fit(size: Size, area: Size) -> pygame.Rect:
    """The largest rectangle of this shape that the area holds, centred in it."""
    scale = min(area[0] / size[0], area[1] / size[1])
    width, height = (max(1, round(side * scale)) for side in size)
    return pygame.Rect((area[0] - width) // 2, (area[1] - height) // 2, width, height)


def within_desktop(size: Size) -> Size:
    """This size, with each side cut to what the desktop has room for."""
    width, height = pygame.display.get_desktop_sizes()[0]
    return min(size[0], int(width * DESKTOP_SHARE)), min(size[1], int(height * DESKTOP_SHARE))


def to_surface(picture: Image.Image) -> pygame.Surface:
    return pygame.image.frombytes(picture.convert("RGBA").tobytes(), picture.size, "RGBA")


class FrameWindow:
    """Shows frames, scaled to fit. The window opens with the first one, and again if pygame is quit."""

    def __init__(self) -> None:
        self.closed = False
        self._window: pygame.Window | None = None
        self._clock = pygame.time.Clock()

    def show(self, frame: Image.Image, fps: float) -> None:
        """Show a frame, no sooner than `fps` allows, unless the window has been closed."""
        if self.closed:
            return
        window = self._open_window(frame.size)
        screen = window.get_surface()
        place = fit(frame.size, screen.size)
        screen.fill("black")
        screen.blit(pygame.transform.smoothscale(to_surface(frame), place.size), place)
        self._clock.tick(fps)
        window.flip()
        # The queue is shared, so another display's request to close goes back for it to find.
        for event in pygame.event.get():
            if event.type == pygame.WINDOWCLOSE and event.window is window:
                self.close()
            elif event.type == pygame.WINDOWCLOSE and event.window is not None:
                pygame.event.post(event)

    def close(self) -> None:
        self.closed = True
        self._drop_window()

    def _open_window(self, size: Size) -> pygame.Window:
        if self._window is not None:
            with suppress(pygame.error):  # It is raised after `pygame.display.quit`, which tells nobody.
                self._window.get_surface()
                return self._window
        self._drop_window()
        start_video()
        # `pygame.quit` frees every window, whoever calls it. Ours must go first, or a later use of it could
        # reach another window that has been given its memory.
        drop = weakref.WeakMethod(self._drop_window)
        pygame.register_quit(lambda: (method := drop()) and method())
        self._window = pygame.Window("pegenv", fit(size, within_desktop(size)).size, resizable=True)
        return self._window

    def _drop_window(self) -> None:
        if self._window is not None:
            self._window.destroy()
            self._window = None
