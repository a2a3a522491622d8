"""The environments' keywords, for editors and type checkers. `docs/environment.md` says what each means."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

if TYPE_CHECKING:
    from pegenv.boards import Board
    from pegenv.game.shots import ShotResult
    from pegenv.render.terminal.settings import AsciiSettings

_Entry: TypeAlias = "Board | str | PathLike[str] | Mapping[str, Any]"
Boards: TypeAlias = "_Entry | Iterable[_Entry] | Callable[[int], Board] | None"


class KeywordsButBoard(TypedDict, total=False):
    family: str
    split: str
    num_levels: int
    start_level: int
    preset: str
    physics: int
    vary: Mapping[str, float | tuple[float, float]] | None
    action_mode: str
    action_bins: tuple[int, ...] | None
    timing: bool
    obs_mode: str | Callable[[Any], Any]
    image_size: tuple[int, int]
    peg_rows: int
    preview_shots: int
    reward_mode: "str | Callable[[ShotResult[Any, Any]], Any]"
    reward_scale: float
    shot_noise: float
    render_mode: str | None
    ascii_settings: "AsciiSettings | Mapping[str, Any] | None"


class Keywords(KeywordsButBoard, total=False):
    board: Boards


class VectorKeywords(Keywords, total=False):
    num_threads: int | None
    max_episode_steps: int | None
