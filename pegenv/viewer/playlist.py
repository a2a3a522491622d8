"""What there is to play: a list of levels, the campaign, or a folder as a campaign."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pegenv.boards import Board, load_board
from pegenv.boards.tiled import linked_files
from pegenv.game import Game
from pegenv.levels.build import make_level
from pegenv.levels.presets import Preset
from pegenv.support.errors import UserError
from pegenv.viewer.progress import LEVELS, Progress, load_progress

WIDEST_STRETCH = 1.5
STRETCH_STEP = 0.05  # so that dragging a window's edge does not rebuild the level at every pixel


@dataclass(frozen=True)
class GeneratedLevel:
    family: str
    number: int
    preset: Preset = Preset.NORMAL

    def __str__(self) -> str:
        return f"{self.family}:{self.number}"

    def build(self, stretch: float = 1.0) -> Board:
        return make_level(self.family, self.number, preset=self.preset, stretch=stretch)


Level = GeneratedLevel | Path


def load_level(level: Level, make_room: Callable[[Board], float]) -> tuple[Board, float]:
    """A level's board and its stretch. `make_room` says how much would fill it; a file's gets none."""
    board = load_board(level) if isinstance(level, Path) else level.build()
    steps = int(min(make_room(board), WIDEST_STRETCH) / STRETCH_STEP + 1e-9)
    stretch = round(steps * STRETCH_STEP, 2)
    return (level.build(stretch), stretch) if stretch > 1 and not isinstance(level, Path) else (board, 1.0)


class FileWatcher:
    """Notices that a level's file has been saved. A Tiled map also counts when a template or tileset is."""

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


class Playlist:
    """Levels in a row, any of which may be skipped."""

    def __init__(self, levels: Sequence[Level]) -> None:
        self._levels = levels
        self._index = 0

    @property
    def level(self) -> Level:
        return self._levels[self._index]

    def title(self, board: Board) -> str:
        return self.level.name if isinstance(self.level, Path) else str(self.level)

    @property
    def has_next(self) -> bool:
        return self._index + 1 < len(self._levels)

    def advance(self) -> None:
        self._index += 1


class Campaign(Playlist):
    """The campaign, in which a win opens the next level. Every change is saved at once."""

    def __init__(self, path: Path, boards: Sequence[str] | None = None) -> None:
        self.path, self._boards = path, boards
        self.count = LEVELS if boards is None else len(boards)
        self.progress = load_progress(path, boards)
        self.number = self.progress.level
        self.save_error = ""  # why the last change was not saved
        self._unsaved: list[Callable[[Progress], Progress]] = []

    @property
    def level(self) -> Level:
        return GeneratedLevel("campaign", self.number, self.progress.preset or Preset.NORMAL)

    def title(self, board: Board) -> str:
        return f"{self.number}. {board.name} ({(self.progress.preset or Preset.NORMAL).rank})"

    @property
    def has_next(self) -> bool:
        return self.number < self.count and self.progress.is_open(self.number + 1)

    def advance(self) -> None:
        self.jump(self.number + 1)

    def jump(self, number: int) -> None:
        self.number = number
        self.change(partial(Progress.at, level=number))

    def finish(self, game: Game) -> None:
        if game.won:
            self.change(partial(Progress.after_win, level=self.number, score=game.score, last=self.count))

    def begin(self, preset: Preset) -> None:
        self.number = 1
        self.change(partial(Progress.restarted, preset=preset, seen=self.progress))

    def change(self, edit: Callable[[Progress], Progress]) -> None:
        """Edit the progress and save it. If the disk refuses, the next change tries again."""
        self.progress = edit(self.progress)
        self._unsaved.append(edit)
        try:
            merged = load_progress(self.path, self._boards)  # Another window may have saved wins since.
            if merged.preset is None:
                merged = self.progress
            else:
                for unsaved in self._unsaved:
                    merged = unsaved(merged)
            if merged.preset != self.progress.preset:
                raise UserError(f"another window plays on {merged.preset}; start pegenv again to join it")
            merged.save(self.path)
            self.progress, self._unsaved, self.save_error = merged, [], ""
        except (OSError, UserError) as error:
            self.save_error = f"Progress was not saved: {error}"


class FolderCampaign(Campaign):
    """A designer's boards, each played as it is written."""

    def __init__(self, path: Path, files: Sequence[Path]) -> None:
        super().__init__(path, [file.name for file in files])
        self._files = files

    @property
    def level(self) -> Level:
        return self._files[self.number - 1]

    def title(self, board: Board) -> str:
        return f"{board.name} ({self.number} of {self.count})"
