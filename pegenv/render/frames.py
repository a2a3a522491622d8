"""The environments' three render modes."""

from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pegenv.game import Game
from pegenv.render import require_pygame
from pegenv.render.animation import shot_scenes, shot_summary
from pegenv.render.pictures import Camera
from pegenv.render.scene import TICKS_A_SECOND, Scene, Shot, scene_of
from pegenv.render.terminal.ansi import frame_text, wants_colour
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings

if TYPE_CHECKING:
    from pegenv.render.window import FrameWindow

LastShot = tuple[Game, Shot]  # The game as it was before the shot, and the shot.

# The same for all boards of an environment, so that a video may span boards and a batch can be tiled.
FRAME_SIZE, WIDE_FRAME_SIZE = (480, 672), (672, 600)
WINDOW_SIZE, WIDE_WINDOW_SIZE, WINDOW_FPS = (640, 896), (896, 800), 30
COLUMNS, ROWS = 100, 50


class Renderer:
    """Draws the frames of one environment. It holds caches and perhaps a window, and nothing of the game."""

    def __init__(self, mode: str, ascii_settings: AsciiSettings | None = None, *, wide: bool = False) -> None:
        self.mode = mode
        self._ascii_settings = ascii_settings or DEFAULTS
        self._camera = Camera(WIDE_FRAME_SIZE if wide else FRAME_SIZE)
        self._window: FrameWindow | None = None
        self._played: tuple[int, Shot] | None = None

    def render(self, game: Game, last_shot: LastShot | None = None) -> NDArray[np.uint8] | str | None:
        scene = scene_of(game) if last_shot is None else shot_summary(*last_shot, game)
        if self.mode == "rgb_array":
            return np.array(self._camera.frame(scene))
        if self.mode == "ansi":
            return frame_text(scene, COLUMNS, ROWS, self._ascii_settings, wants_colour())
        self._show(scene, last_shot)
        return None

    def close(self) -> None:
        if self._window is not None:
            self._window.close()

    def _show(self, scene: Scene, last_shot: LastShot | None) -> None:
        """Play the last shot, unless it has been seen, and stay on `scene`."""
        if self._window is None:
            require_pygame()
            from pegenv.render.window import FrameWindow

            self._window = FrameWindow()
            self._camera = Camera(WIDE_WINDOW_SIZE if scene.board.width > scene.board.height else WINDOW_SIZE)
        played = last_shot and (last_shot[0].hash(), last_shot[1])
        scenes = shot_scenes(*last_shot) if last_shot and played != self._played else ()
        self._played = played
        for moment in chain(islice(scenes, 0, None, TICKS_A_SECOND // WINDOW_FPS), [scene]):
            if self._window.closed:
                return
            self._window.show(self._camera.frame(moment), WINDOW_FPS)
