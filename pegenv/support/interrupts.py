"""Letting a save finish when Ctrl-C is pressed."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

NOTICE = b"Saving; press Ctrl-C again to quit without saving.\n"


@contextmanager
def saving() -> Iterator[None]:
    """Hold a Ctrl-C back until the block ends, and say so. One that follows the notice is raised at once.

    SIGTERM is held too, in a program that handles it. If the block fails, its error is raised instead.
    Blocks may be nested.
    """
    if threading.current_thread() is not threading.main_thread():  # Only that one is ever interrupted.
        yield
        return
    hold = _Hold()
    with ExitStack() as undo:
        for number in (signal.SIGINT, signal.SIGTERM):
            handler = signal.getsignal(number)
            if callable(handler) and not isinstance(handler, _Hold):
                undo.callback(signal.signal, number, handler)
                signal.signal(number, hold)
                if isinstance(sys.exception(), KeyboardInterrupt):  # This save is on the way out.
                    hold.announce()
        yield
    if hold.held:
        signal.raise_signal(hold.held)


class _Hold:
    """The signal handler during a save."""

    held = 0
    announced = False

    def __call__(self, number: int, _frame: object) -> None:
        if self.announced:
            raise KeyboardInterrupt
        self.held = number
        self.announce()

    def announce(self) -> None:
        if not self.announced:
            self.announced = True
            with suppress(OSError):
                # A handler may run in the middle of a write to `sys.stderr`, or of a progress bar's line.
                os.write(2, b"\n" * os.isatty(2) + NOTICE)
