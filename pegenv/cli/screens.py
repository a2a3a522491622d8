"""What `play`, `watch` and `replay` share: showing games in the window, in the terminal, or as a video."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pegenv.boards import Board
from pegenv.cli.ascii_options import AsciiOptions
from pegenv.cli.common import refuse_unwritable, tell
from pegenv.game import Game
from pegenv.game.replay import Replay
from pegenv.render import require_pygame
from pegenv.render.animation import replay_scenes, shot_scenes
from pegenv.render.scene import RESTING_SHOT, scene_of
from pegenv.render.terminal.screen import animate
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.video import check_video_path, write_video
from pegenv.support.errors import UserError
from pegenv.support.tables import check_range

if TYPE_CHECKING:
    from pegenv.viewer.app import Viewer

SLOWEST, FASTEST = 0.05, 50

MuteFlag = Annotated[bool, typer.Option("--mute", help="Make no sound.")]
ReplaysOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Save a replay of each game here.")]


class NoWindow(UserError):
    """pygame is missing, or there is no display."""


@dataclass(frozen=True)
class Screen(AsciiOptions):
    """Where recorded games are shown, and how."""

    in_terminal: Annotated[
        bool, typer.Option("--ascii", help="Show it in the terminal, not in a window.")
    ] = False
    video: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="Write a .gif or .mp4, in real time, instead of showing it."
        ),
    ] = None
    speed: Annotated[float, typer.Option(metavar="X", help="Times the speed of real play.")] = 1.0
    mute: MuteFlag = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("--speed", self.speed, SLOWEST, FASTEST)
        if self.video:
            check_video_path(self.video)
            self.refuse_settings("with --out")
            refuse_unwritable([self.video])

    def show(self, first: Replay, later: Iterable[Replay] = ()) -> None:
        warm_up(first.board)
        replays = chain([first], later)
        if self.video:
            if self.speed != 1:
                tell("A film plays in real time, whatever --speed is.")
            write_video(self.video, replay_scenes(first))
            tell(f"Wrote {self.video}")
        elif self.in_terminal:
            animate(chain.from_iterable(map(replay_scenes, replays)), self.settings(), self.speed)
        else:
            with closing(open_viewer(self.settings(), self.mute)) as viewer:
                from pegenv.viewer.playback_mode import PlaybackMode

                viewer.pace.speed = self.speed
                viewer.run(PlaybackMode(viewer, replays))


def open_viewer(settings: AsciiSettings, mute: bool) -> "Viewer":
    try:
        require_pygame()
        from pegenv.viewer.app import Viewer

        return Viewer(settings, mute=mute)
    except UserError as error:
        raise NoWindow(error) from None


def warm_up(board: Board) -> None:
    """The kernel compiles piece by piece, on first use. Better now than behind a frozen screen."""
    game = Game(board)
    scene_of(game, preview=True)
    next(shot_scenes(game, RESTING_SHOT))


def outcome(game: Game, shots: int) -> str:
    ending = "won" if game.won else "lost" if game.terminated else "unfinished"
    return f"{ending}, score {game.score:,}, {shots} shot{'s' * (shots != 1)}"
