"""How a command ends when it cannot finish: one message and a status, never a traceback."""

import _thread
import atexit
import errno
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from pegenv.support.errors import BoardWarning, UserError, printable

MISTAKE = 2
INTERRUPTED = 128 + signal.SIGINT
CLOSED_PIPE = 1  # as typer and rich have it

_pressed = False  # Ctrl-C, remembered because libraries drop the exception or turn it into another


@contextmanager
def clean_endings(own_process: bool) -> Iterator[None]:
    """Turn what is not a bug into a message. Only a process that is ours has its signals and streams set."""
    try:
        try:
            if own_process:
                _take_over_process()
            yield
            stop_if_interrupted()
        finally:
            if own_process:  # Registered last, it runs before any exit handler that an agent has added.
                atexit.register(_close_results)
                if signal.getsignal(signal.SIGINT) is _interrupt:
                    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
            _flush_results()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        # Compiled code and half-done imports dress a KeyboardInterrupt up as some other error.
        # But a file that could not be saved on the way out must be reported.
        if _pressed and not (isinstance(error, OSError) and error.filename):
            sys.exit(INTERRUPTED)
        _end_with(error)


def stop_if_interrupted() -> None:
    if _pressed:
        raise KeyboardInterrupt


def _interrupt(*_: object) -> NoReturn:
    global _pressed
    _pressed = True
    raise KeyboardInterrupt


def _pass_on_ctrl_c(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception in a finalizer or a callback from C, of which the compiler has many."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        _thread.start_new_thread(_thread.interrupt_main, ())  # Raised here, it would be dropped again.
    else:
        sys.__unraisablehook__(lost)


def _take_over_process() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores it.
        signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = _pass_on_ctrl_c
    # Freeing every object can be slow. Registered early, this runs after the libraries' own exit handlers.
    atexit.register(lambda: _pressed and os._exit(INTERRUPTED))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for what it cannot encode
    _print_notes_plainly()
    gc.set_threshold(200_000)  # Start-up makes little garbage, and looking for it would add a tenth.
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


def _close_results() -> None:
    """Send whatever is printed from here on to standard error."""
    with suppress(OSError):
        _flush_results()
        os.dup2(2, 1)


def _print_notes_plainly() -> None:
    """A warning about a board is for its designer, who has no use for a line of Python."""
    usual = warnings.formatwarning

    def formatted(message: Warning | str, category: type[Warning], *place: Any) -> str:
        return (
            f"warning: {printable(message)}\n"
            if category is BoardWarning
            else usual(message, category, *place)
        )

    warnings.formatwarning = formatted  # type: ignore[assignment]
