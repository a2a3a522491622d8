"""Showing games that have been played, one after another."""

from collections.abc import Iterable

from pegenv.game.replay import Replay
from pegenv.render.animation import replay_scenes
from pegenv.render.scene import Scene
from pegenv.viewer.app import Mode, Viewer
from pegenv.viewer.hud import Command


class PlaybackMode(Mode):
    """Closes the window after the last game. `replays` is read as needed, and must not be empty."""

    def __init__(self, viewer: Viewer, replays: Iterable[Replay]) -> None:
        self.viewer = viewer
        self._replays = iter(replays)
        self._begin(next(self._replays))

    @property
    def scene(self) -> Scene:
        return self._scene

    def commands(self) -> list[Command]:
        return [
            Command("r", "again", "this game from its start", lambda: self._begin(self._replay)),
            Command("n", "next", "skip to the next game", self._advance),
        ]

    def tick(self) -> None:
        if scene := next(self._upcoming, None):
            self._scene = scene
        else:
            self._advance()

    def _advance(self) -> None:
        if replay := next(self._replays, None):
            self._begin(replay)
        else:
            self.viewer.quit()

    def _begin(self, replay: Replay) -> None:
        self._replay, self._upcoming = replay, replay_scenes(replay)
        self._scene = next(self._upcoming)
        self.viewer.make_room(replay.board)
        self.title = " on ".join(filter(None, [replay.player, replay.board.name]))
