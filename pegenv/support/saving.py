"""Writing files whole or not at all, and letting a save finish when Ctrl-C is pressed."""

import errno
import os
import secrets
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pegenv.support.reading import StrPath

NOTICE = b"Saving; press Ctrl-C again to quit without saving.\n"
REPLACE_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)  # Seconds to wait for a reader to close a file.


def write_atomically(path: StrPath, data: bytes | str) -> None:
    """Write bytes, or text as UTF-8. If it fails or is killed, what was at `path` is still there.

    Ctrl-C waits for it.
    """
    with saving(), atomic_path(path) as draft:
        draft.write_bytes(data.encode() if isinstance(data, str) else data)


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """Give a temporary path, with the same suffix, that takes the place of `path` once it is filled.

    Missing folders are made. An `OSError` names `path`, since the user never sees the temporary one.
    """
    if Path(path).is_char_device() or Path(path).is_fifo():  # Such as /dev/stdout: not ours to replace.
        yield Path(path)
        return
    target = Path(os.path.realpath(path))
    draft = target.parent / f".draft-{secrets.token_hex(6)}{Path(path).suffix}"
    try:
        _prepare(target)
        yield draft
        with saving():
            _put_in_place(draft, target)
    except OSError as error:
        if error.errno and str(error.filename) in ("None", str(draft), str(target)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def rewrite(path: StrPath, data: bytes) -> None:
    """Like `write_atomically`, for an edit: the file keeps its hard links and its owner, whoever it is."""
    path = Path(path)
    old = path.stat()
    can_own = (
        sys.platform == "win32"
        or not os.geteuid()
        or (old.st_uid, old.st_gid) == (os.geteuid(), os.getegid())
    )
    if old.st_nlink == 1 and can_own:
        write_atomically(path, data)
        return
    with saving():
        try:
            with path.open("ab") as file:  # It grows first, so that a full disk stops it unharmed.
                file.write(data[old.st_size :])
        except OSError as error:
            os.truncate(path, old.st_size)
            raise OSError(error.errno, error.strerror, str(path)) from None
        with path.open("r+b") as file:
            file.write(data)
            file.truncate()


@contextmanager
def claimed(path: Path, force: bool = False) -> Iterator[None]:
    """Take a name to save under, in one step. Unless forced, raise `FileExistsError` if it is taken."""
    if force:
        yield
        return
    target = Path(os.path.realpath(path))
    if not os.path.lexists(target.parent):
        target.parent.mkdir(parents=True, exist_ok=True)
    with saving():
        target.touch(exist_ok=False)
        try:
            yield
        except BaseException:
            target.unlink()
            raise


def is_read_only(path: Path) -> bool:
    """Root may write any file, but one that nobody has leave to write is meant to stay as it is."""
    return path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def _prepare(target: Path) -> None:
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if is_read_only(target):  # A rename would ignore the write protection.
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)


def _put_in_place(draft: Path, target: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())  # Otherwise a power cut could keep the rename and lose the contents.
    if target.exists():
        with suppress(OSError, AttributeError):  # Only root gives files away, and Windows has no chown.
            os.chown(draft, target.stat().st_uid, target.stat().st_gid)
        shutil.copystat(target, draft)  # The mode, and on Linux the access list.
        os.utime(draft)
    # Windows cannot replace a file that is open. A reader or a virus scanner soon closes it.
    for pause in (0, *REPLACE_PAUSES):
        time.sleep(pause)
        with suppress(PermissionError):
            draft.replace(target)
            return
    raise OSError(errno.EACCES, "it cannot be replaced; close any program that has it open")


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
