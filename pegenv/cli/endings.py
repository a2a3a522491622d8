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
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from pegenv.errors import BoardWarning, UserError, printable

MISTAKE = 2
INTERRUPTED = 128 + signal.SIGINT
CLOSED_PIPE = 1  # as typer and rich have it
RETRY_SECONDS = 0.05  # until a Ctrl-C that was dropped is raised again


@contextmanager
def clean_endings(own_process: bool) -> Iterator[None]:
    """Turn what is not a bug into a message. Only a process that is ours has its signals and streams set."""
    ctrl_c = _CtrlC()
    try:
        try:
            if own_process:
                _take_over_process(ctrl_c)
            yield
        finally:
            ctrl_c.command_ended = True
            if own_process:  # Registered last, it runs before any exit handler that an agent has added.
                atexit.register(_close_results)
            _flush_results()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        # Compiled code and half-done imports dress a KeyboardInterrupt up as some other error.
        # But a file that could not be saved on the way out must be reported.
        if ctrl_c.pressed and not (isinstance(error, OSError) and error.filename):
            sys.exit(INTERRUPTED)
        _end_with(error)


def _take_over_process(ctrl_c: "_CtrlC") -> None:
    ctrl_c.install()
    _escape_what_cannot_be_encoded()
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


def _escape_what_cannot_be_encoded() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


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


class _Interrupt(KeyboardInterrupt):
    """Unlike its base class, it can have a weak reference."""


class _CtrlC:
    """Raises `KeyboardInterrupt` as Python does, and again if that one is dropped.

    Python drops an exception in a finalizer or a callback from C, and some libraries do as they load.
    """

    pressed = False
    command_ended = False

    def install(self) -> None:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores it.
            signal.signal(signal.SIGINT, self._handle)
        sys.unraisablehook = self._report_unless_ctrl_c
        atexit.register(self._skip_teardown)  # Registered early, so it runs after the libraries' own.

    def _handle(self, *_: object) -> NoReturn:
        self.pressed = True
        if self.command_ended:
            os._exit(INTERRUPTED)
        raise self._watched(_Interrupt())  # A variable would keep it alive through its own traceback.

    def _watched(self, interrupt: _Interrupt) -> _Interrupt:
        weakref.finalize(interrupt, self._raise_again)
        return interrupt

    def _raise_again(self) -> None:
        if not self.command_ended:
            threading.Timer(RETRY_SECONDS, _thread.interrupt_main).start()

    def _report_unless_ctrl_c(self, lost: "sys.UnraisableHookArgs") -> None:
        if not issubclass(lost.exc_type, KeyboardInterrupt):
            sys.__unraisablehook__(lost)

    def _skip_teardown(self) -> None:
        if self.pressed:  # Freeing every object can be slow, and the work is saved by now.
            os._exit(INTERRUPTED)
