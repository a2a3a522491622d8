"""The window as a cinema: games that have been played, one after another."""

from collections.abc import Iterable

from pegenv.render.reel import replay_scenes
from pegenv.render.scene import Scene
from pegenv.render.window.hud import Command
from pegenv.render.window.viewer import Mode, Viewer
from pegenv.replay import Replay


class Theatre(Mode):
    """Closes the window after the last game. `replays` is read as needed, and must not be empty."""

    def __init__(self, viewer: Viewer, replays: Iterable[Replay]) -> None:
        self.viewer = viewer
        self._replays = iter(replays)
        self._begin(next(self._replays))

    @property
    def scene(self) -> Scene:
        return self._scene

    @property
    def status(self) -> str:
        now = self._scene.counters
        return "" if not now.terminated else "won" if now.won else "lost"

    def commands(self) -> list[Command]:
        return [
            Command("r", "again", "this game from its start", lambda: self._begin(self._replay)),
            Command("n", "next", "skip to the next game", self._advance),
        ]

    def tick(self) -> None:
        if scene := next(self._film, None):
            self._scene = scene
        else:
            self._advance()

    def _advance(self) -> None:
        if replay := next(self._replays, None):
            self._begin(replay)
        else:
            self.viewer.quit()

    def _begin(self, replay: Replay) -> None:
        self._replay, self._film = replay, replay_scenes(replay)
        self._scene = next(self._film)
        self.title = " on ".join(filter(None, [replay.player, replay.board.name]))
