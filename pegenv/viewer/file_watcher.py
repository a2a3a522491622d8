"""Noticing that a file has been saved."""

from pathlib import Path

from pegenv.boards.tiled import linked_files


class FileWatcher:
    """A Tiled map also counts as saved when one of its templates or tilesets is."""

    def __init__(self, path: Path) -> None:
        self._paths = [path, *linked_files(path)]
        self._seen = self._reported = list(map(_stamp, self._paths))

    def saved(self) -> bool:
        """True once for each change, when two looks in a row agree: an editor may save in several steps."""
        before, self._seen = self._seen, list(map(_stamp, self._paths))
        if self._seen[0] is None or self._seen != before or self._seen == self._reported:
            return False
        self._reported = self._seen
        return True


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
