"""Plays scenes in the terminal, and leaves it as it was found."""

import os
import shutil
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice, pairwise

from pegenv.render.scene import TICKS_A_SECOND, Scene
from pegenv.render.terminal.ansi import RESET, frame_text, on_terminal, wants_colour
from pegenv.render.terminal.keys import keys_pressed
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings

# The alternate screen, a hidden cursor and no wrapping; and their undoing.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[2J"
LEAVE = f"{RESET}\x1b[?7h\x1b[?25h\x1b[?1049l"
QUIT_KEY = b"q"
HOME = "\x1b[H"
FRAME_SECONDS = 1 / 60
LONGEST_STEP = 1 / 30  # Seconds of play in one frame, so that a pause does not become a jump.
PIPED_SIZE = (100, 50)

_write = partial(print, end="", flush=True)


def still(scene: Scene, settings: AsciiSettings = DEFAULTS) -> str:
    """One frame, to print: it fits the terminal with room for the prompt."""
    columns, rows = shutil.get_terminal_size(PIPED_SIZE)
    return frame_text(scene, columns, max(1, rows - 2), settings, wants_colour())


def animate(scenes: Iterable[Scene], settings: AsciiSettings = DEFAULTS, speed: float = 1.0) -> None:
    """Play scenes, a tick each, until they end or Q is pressed, and then print the last.

    A pipe gets one frame before each shot, and the last.
    """
    last = _play(scenes, settings, speed) if on_terminal() else _print_rests(scenes, settings)
    print(still(last, settings))


def _play(scenes: Iterable[Scene], settings: AsciiSettings, speed: float) -> Scene:
    # The first second is made before the screen is taken, so that a wait or an error there is seen.
    rest = iter(scenes)
    opening = list(islice(rest, TICKS_A_SECOND))
    with _whole_screen(), keys_pressed() as typed:
        for scene in paced(chain(opening, rest), speed):
            _write(HOME + frame_text(scene, *shutil.get_terminal_size(PIPED_SIZE), settings, wants_colour()))
            if QUIT_KEY in typed().lower():
                break
    return scene


def _print_rests(scenes: Iterable[Scene], settings: AsciiSettings) -> Scene:
    for before, scene in pairwise(scenes):
        if before.events is None and scene.events is not None:
            print(still(before, settings))
    return scene


def paced(scenes: Iterable[Scene], speed: float = 1.0) -> Iterator[Scene]:
    """The scenes to draw, each when it is due. Those that a slow terminal has no time for are left out."""
    rest, owed, then = iter(scenes), 1.0, time.monotonic()  # The clock is `owed` ticks of play ahead.
    while due := list(islice(rest, int(owed))):
        yield due[-1]
        owed %= 1
        while owed < 1:
            time.sleep(max(0.0, then + FRAME_SECONDS - time.monotonic()))
            now = time.monotonic()
            owed += min(now - then, LONGEST_STEP) * TICKS_A_SECOND * speed
            then = now


@contextmanager
def _whole_screen() -> Iterator[None]:
    with ExitStack() as undo:
        for name, handler in (("SIGTERM", _exit), ("SIGTSTP", _suspend)):
            if hasattr(signal, name):
                previous = signal.signal(signal.Signals[name], handler)
                undo.callback(signal.signal, signal.Signals[name], previous or signal.SIG_DFL)
        undo.callback(_write, LEAVE)
        _write(ENTER)
        yield


def _exit(number: int, _: object) -> None:
    """Left alone, SIGTERM would end the process without unwinding it."""
    sys.exit(128 + number)


def _suspend(number: int, _: object) -> None:
    """Ctrl-Z lends the terminal back until play resumes. `sys.stdout` may be in the middle of a write."""
    os.write(sys.stdout.fileno(), LEAVE.encode())
    signal.raise_signal(signal.SIGSTOP)
    os.write(sys.stdout.fileno(), ENTER.encode())
