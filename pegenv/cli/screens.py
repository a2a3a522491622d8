"""What `play`, `watch` and `replay` share: showing games in the window, in the terminal, or as a video."""

from collections.abc import Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pegenv.boards import Board
from pegenv.cli.common import tell
from pegenv.game import Game
from pegenv.game.replay import Replay
from pegenv.render import require_pygame
from pegenv.render.animation import replay_scenes, shot_scenes
from pegenv.render.scene import RESTING_SHOT, scene_of
from pegenv.render.terminal.screen import animate
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.video import write_video
from pegenv.support.errors import UserError

if TYPE_CHECKING:
    from pegenv.viewer.app import Viewer

SLOWEST, FASTEST = 0.05, 50.0


def _check_speed(speed: float) -> float:
    if not SLOWEST <= speed <= FASTEST:
        raise UserError(f"--speed must be from {SLOWEST} to {FASTEST:g}, not {speed}")
    return speed


AsciiFlag = Annotated[bool, typer.Option("--ascii", help="Show it in the terminal, not in a window.")]
MuteFlag = Annotated[bool, typer.Option("--mute", help="Make no sound.")]
SpeedOption = Annotated[
    float, typer.Option(metavar="X", callback=_check_speed, help="Times the speed of real play.")
]
VideoOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Write a .gif or .mp4, in real time, instead of showing it."),
]
ReplaysOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Save a replay of each game here.")]


def open_viewer(settings: AsciiSettings, mute: bool) -> "Viewer":
    require_pygame()
    from pegenv.viewer.app import Viewer

    return Viewer(settings, mute=mute)


def warm_up(board: Board) -> None:
    """The kernel compiles piece by piece, on first use. Better now than behind a frozen screen."""
    game = Game(board)
    scene_of(game, preview=True)
    next(shot_scenes(game, RESTING_SHOT))


def show_in_window(viewer: "Viewer", replays: Iterable[Replay], speed: float) -> None:
    from pegenv.viewer.playback_mode import PlaybackMode

    with closing(viewer):
        viewer.pace.speed = speed
        viewer.run(PlaybackMode(viewer, replays))


def show_in_terminal(replays: Iterable[Replay], settings: AsciiSettings, speed: float) -> None:
    animate(chain.from_iterable(map(replay_scenes, replays)), settings, speed)


def export(replay: Replay, path: Path, speed: float) -> None:
    if speed != 1:
        tell("A film plays in real time, whatever --speed is.")
    write_video(path, replay_scenes(replay))
    tell(f"Wrote {path}")


def outcome(game: Game, shots: int) -> str:
    ending = "won" if game.won else "lost" if game.terminated else "unfinished"
    return f"{ending}, score {game.score:,}, {shots} shot{'s' * (shots != 1)}"
