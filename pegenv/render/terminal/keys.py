"""Key presses, read as they come, while a terminal shows an animation."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def keys_pressed() -> Iterator[Callable[[], bytes]]:
        """Gives a function that returns what has been typed, and never waits."""
        yield lambda: msvcrt.getch() if msvcrt.kbhit() else b""

else:
    import select
    import termios
    import tty

    @contextmanager
    def keys_pressed() -> Iterator[Callable[[], bytes]]:
        """Gives a function that returns what has been typed, and never waits."""
        if sys.stdin is None or not sys.stdin.isatty():
            yield lambda: b""
            return
        keyboard = sys.stdin.fileno()
        as_found = termios.tcgetattr(keyboard)

        def typed() -> bytes:
            if not _is_ours(keyboard):
                return b""
            if termios.tcgetattr(keyboard)[tty.LFLAG] & termios.ICANON:  # At first, and after Ctrl-Z.
                tty.setcbreak(keyboard, termios.TCSANOW)
            return os.read(keyboard, 64) if select.select([keyboard], [], [], 0)[0] else b""

        try:
            yield typed
        finally:
            if _is_ours(keyboard):
                termios.tcsetattr(keyboard, termios.TCSAFLUSH, as_found)

    def _is_ours(keyboard: int) -> bool:
        """A job in the background is stopped if it touches the keyboard of its shell."""
        try:
            return os.tcgetpgrp(keyboard) == os.getpgrp()
        except OSError:  # It is no shell's.
            return os.isatty(keyboard)
