"""How a command ends when it cannot finish: one message and a status, never a traceback."""

import _thread
import atexit
import errno
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from pegenv.errors import UserError, printable

MISTAKE = 2
INTERRUPTED = 128 + signal.SIGINT
CLOSED_PIPE = 1  # as typer and rich have it
RETRY_SECONDS = 0.05  # until a Ctrl-C that Python dropped is raised again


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
        # But a file that could not be saved on the way out must be reported.
        if interrupted.is_set() and not (isinstance(error, OSError) and error.filename):
            sys.exit(INTERRUPTED)
        _end_with(error)


def _take_over_process(interrupted: threading.Event) -> None:
    _notice_ctrl_c(interrupted)
    _escape_what_cannot_be_encoded()
    atexit.register(gc.freeze)  # Collecting the compiler's objects would add half a second to the exit.


def _end_with(error: Exception) -> NoReturn:
    match error:
        case BrokenPipeError():
            sys.exit(CLOSED_PIPE)
        case OSError(errno=errno.EINVAL, filename=None) if sys.platform == "win32":  # Its broken pipe.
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

    def report_or_retry(lost: "sys.UnraisableHookArgs") -> None:
        # Python drops an exception raised in a finalizer or a callback from C, and the compiler has many.
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(RETRY_SECONDS, _thread.interrupt_main).start()
        else:
            sys.__unraisablehook__(lost)

    def skip_teardown() -> None:
        # Freeing every object can be slow, and the work is saved by then.
        if interrupted.is_set():
            os._exit(INTERRUPTED)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores it.
        signal.signal(signal.SIGINT, handle)
    sys.unraisablehook = report_or_retry
    atexit.register(skip_teardown)  # Registered early, so it runs after the libraries' own.
