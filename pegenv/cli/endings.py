"""How a command ends when it cannot finish: one message and a status, never a traceback."""

import atexit
import gc
import io
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from pegenv.errors import UserError, printable

MISTAKE = 2
INTERRUPTED = 128 + signal.SIGINT
CLOSED_PIPE = 1  # as typer and rich have it
GRACE_SECONDS = 1.5  # after Ctrl-C, for a command to save its work and restore the terminal


@contextmanager
def clean_endings(own_process: bool) -> Iterator[None]:
    """Turn what is not a bug into a message. Only a process that is ours has its signals and streams set."""
    interrupted = threading.Event()
    try:
        try:
            if own_process:
                _take_over_process(interrupted)
            yield
        finally:
            _flush_results()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        # Compiled code and half-done imports dress a KeyboardInterrupt up as some other error.
        if interrupted.is_set():
            sys.exit(INTERRUPTED)
        _end_with(error)


def _take_over_process(interrupted: threading.Event) -> None:
    _notice_ctrl_c(interrupted)
    _enforce_ctrl_c()
    _escape_what_cannot_be_encoded()
    atexit.register(gc.freeze)  # Collecting the compiler's objects would add half a second to the exit.


def _end_with(error: Exception) -> NoReturn:
    match error:
        case BrokenPipeError():
            sys.exit(CLOSED_PIPE)
        case UserError():
            message = str(error)
        case OSError(filename=None):
            message = error.strerror or str(error)
        case OSError():
            message = f"{error.filename}: {error.strerror}"
        case MemoryError():
            message = "out of memory; ask for fewer boards or games at a time"
        case _:
            raise error
    with suppress(OSError):
        print_error(message)
    sys.exit(MISTAKE)


def print_error(message: object) -> None:
    lines = (printable(line) for line in str(message).split("\n"))
    print("error: " + "\n       ".join(lines), file=sys.stderr)


def _flush_results() -> None:
    """A full disk or a closed pipe shows only on writing the buffer: do so while it can be reported."""
    if sys.stdout is None:
        return
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python tries again at exit.
        raise


def _escape_what_cannot_be_encoded() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _notice_ctrl_c(interrupted: threading.Event) -> None:
    def handle(*_: object) -> NoReturn:
        interrupted.set()
        raise KeyboardInterrupt

    def report_unless_ctrl_c(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is not KeyboardInterrupt:
            sys.__unraisablehook__(lost)

    def skip_teardown() -> None:
        # It can be slow, and by then no other thread can run to cut it short.
        if interrupted.is_set():
            os._exit(INTERRUPTED)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores it.
        signal.signal(signal.SIGINT, handle)
    sys.unraisablehook = report_unless_ctrl_c
    atexit.register(skip_teardown)  # Registered early, so it runs after the libraries' own.


def _enforce_ctrl_c() -> None:
    """End the process soon after Ctrl-C, even if it is deep in the compiler or the exception gets lost.

    Python runs a signal's handler only between the main thread's bytecodes, but it writes to the wake-up
    socket at once, and another thread can be waiting there.
    """
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        while received := receiver.recv(1):
            if received[0] == signal.SIGINT:
                time.sleep(GRACE_SECONDS)
                os._exit(INTERRUPTED)

    threading.Thread(target=watch, name="ctrl-c", daemon=True).start()
