"""Noticing that a file has been saved."""

from pathlib import Path


class FileWatcher:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = self._reported = self._stamp()

    def saved(self) -> bool:
        """True once for each change, when two looks in a row agree: an editor may save in several steps."""
        before, self._seen = self._seen, self._stamp()
        if self._seen is None or self._seen != before or self._seen == self._reported:
            return False
        self._reported = self._seen
        return True

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
