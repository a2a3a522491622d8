"""Noticing that a file has been saved."""

from pathlib import Path

from pegenv.boards.tiled import linked_files


class FileWatcher:
    """A Tiled map also counts as saved when one of its templates or tilesets is."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._linked = linked_files(path)
        self._seen = self._reported = self._stamp()

    def saved(self) -> bool:
        """True once for each change, when two looks in a row agree: an editor may save in several steps."""
        before, self._seen = self._seen, self._stamp()
        if self._seen is None or self._seen != before or self._seen == self._reported:
            return False
        self._reported = self._seen
        return True

    def _stamp(self) -> list[tuple[int, int, int] | None] | None:
        stamps = [_stamp_of(path) for path in (self.path, *self._linked)]
        return stamps if stamps[0] else None


def _stamp_of(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
