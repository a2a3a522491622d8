"""Playing a game with the mouse and keys."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pygame

from pegenv.game.replay import Replay, save_numbered
from pegenv.kernel.rules.constants import ONE
from pegenv.render.scene import Scene
from pegenv.support.errors import UserError
from pegenv.viewer import menus
from pegenv.viewer.app import Mode, Viewer
from pegenv.viewer.hud import Command
from pegenv.viewer.playlist import FileWatcher, Playlist, load_level
from pegenv.viewer.sandbox_mode import SandboxMode
from pegenv.viewer.session import Session

Adviser = Callable[[Replay], Sequence[int]]
"""Given the game so far, suggests the next (rail_t, aim, power), perhaps with a wait."""

RAIL_REACH = 40  # pixels in front of the rail within which a click moves the cannon
RAIL_STEP, POWER_STEP = ONE // 128, ONE // 32
FINE = 8  # Shift makes steps so many times smaller


class PlayMode(Mode):
    guide = (
        ("Mouse, A, D", "aim (Shift: finer steps)"),
        ("Right button, Left, Right", "slide along the rail"),
        ("Wheel, Up, Down", "power (Shift: finer steps)"),
        ("Left button, Space", "fire"),
    )

    def __init__(
        self, viewer: Viewer, playlist: Playlist, adviser: Adviser, replays: Path | None = None, seed: int = 0
    ) -> None:
        self.viewer, self.playlist, self.adviser, self.replays = viewer, playlist, adviser, replays
        self._sliding = False
        self._seed = seed  # Deals the orange pegs of the game in play.
        self._replay_path: Path | None = None
        self._load()

    @property
    def scene(self) -> Scene:
        return self.session.scene

    @property
    def status(self) -> str:
        rail_t, aim, power = self.session.next_shot
        board = self.session.board
        (first, last), (weakest, strongest) = board.rail_range, board.power_range
        parts = [f"rail {rail_t}"] * (first < last) + [f"aim {round(aim / board.aim_steps, 2):g}"]
        share = weakest + (strongest - weakest) * power / ONE
        return ", ".join(parts + [f"power {share:.0%}"] * (weakest < strongest))

    def commands(self) -> list[Command]:
        onward = [Command("n", "next", "the next level", self.advance)] if self.playlist.has_next else []
        return [
            Command("h", "hint", "lay the cannon as an agent would", self.hint, self.session.hinted),
            Command("u", "undo", "take back a shot", self.undo),
            Command("r", "again", "start the level again", self.restart),
            *onward,
            Command("b", "sandbox", "try the board with loose balls", self.open_sandbox),
            Command("k", "keep", "save a replay of this game", self.keep),
        ]

    def handle(self, event: pygame.Event) -> None:
        view = self.viewer.view
        if event.type == pygame.KEYDOWN:
            self._press(event.key, FINE if event.mod & pygame.KMOD_SHIFT else 1)
        elif event.type == pygame.MOUSEWHEEL:
            fine = FINE if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1
            self.session.adjust(power=event.y * POWER_STEP // fine)
        elif event.type == pygame.MOUSEBUTTONDOWN and view.area.collidepoint(event.pos):
            self._click(event.button, *view.to_board(self.session.board, event.pos))
        elif event.type == pygame.MOUSEMOTION:
            self._sliding = self._sliding and any(event.buttons)
            x, y = view.to_board(self.session.board, event.pos)
            if self._sliding:
                self.session.slide_to(x, y)
            elif view.area.collidepoint(event.pos) and not (self.session.hinted or self._is_on_rail(x, y)):
                self.session.point_at(x, y)

    def tick(self) -> None:
        was_flying = self.session.flying
        self.session.tick()
        if was_flying and not self.session.flying and self.session.game.terminated:
            self._show_result()

    def update(self) -> None:
        if self._watcher and self._watcher.saved():
            self._start_afresh(f"Reloaded {self.title}")
        elif not (self._watcher or self.session.begun) and self._loaded_for != self.viewer.view.area:
            next_shot, wait = self.session.next_shot, self.session.wait
            self._load_or_explain()
            self.session.wait = wait
            self.session.set_cannon(*next_shot)

    def fire(self) -> None:
        if not self.session.fire():
            return
        self._drop_hint()
        if self.replays:
            self.keep(quietly=True)
        if self.session.game.terminated:
            self.finish()

    def finish(self) -> None:
        """Called as the last shot is fired, so that closing the window in its flight loses nothing."""

    def hint(self) -> None:
        if self.session.hinted or not self.session.ready:
            self._drop_hint()
            return
        self.viewer.say("Thinking...")
        self.viewer.draw()
        try:
            self.session.take_hint(*self.adviser(self.session.replay()))
        except UserError as error:
            self.viewer.say(f"No hint: {error}")
        else:
            self.viewer.say("Fire to take the hint, or press H again to aim for yourself.")

    def undo(self) -> None:
        self.viewer.dismiss()
        if self.session.game.terminated:
            self._replay_path = None  # A finished game keeps its file.
        if self.session.undo():
            self._drop_hint()
        else:
            self.viewer.say("There is no shot to take back.")

    def restart(self) -> None:
        self._seed = (self._seed + 1) % 2**64
        self._start_afresh()

    def _start_afresh(self, notice: str = "") -> None:
        self.viewer.say(notice)
        self.viewer.dismiss()
        self._load_or_explain()

    def advance(self) -> None:
        self.playlist.advance()
        self.restart()

    def open_sandbox(self) -> None:
        self.viewer.dismiss()
        self.viewer.mode = SandboxMode(self.viewer, self)

    def keep(self, quietly: bool = False) -> None:
        try:
            if self._replay_path:
                self.session.replay().save(self._replay_path)
            else:
                self._replay_path = save_numbered(self.session.replay(), self.replays or Path())
            if not quietly:
                self.viewer.say(f"Saved {self._replay_path}")
        except OSError as error:
            self.viewer.say(f"The replay was not saved: {error}", lasting=True)

    def _load(self) -> None:
        level = self.playlist.level
        self._watcher = FileWatcher(level) if isinstance(level, Path) else None
        self.session = Session(*load_level(level, self.viewer.make_room), self._seed)
        self.level, self._loaded_for = level, self.viewer.view.area.copy()
        self.title = self.playlist.title(self.session.board)
        self._replay_path = None

    def _load_or_explain(self) -> None:
        """If the level cannot be loaded, say why, and leave the last board in play."""
        try:
            self._load()
        except UserError as error:
            self.viewer.say(str(error), lasting=True)

    def _press(self, key: int, fine: int) -> None:
        rail, power = RAIL_STEP // fine, POWER_STEP // fine
        board = self.session.board
        leftward = (-1 if board.launch_side == "south" else 1) * (board.aim_steps if fine == 1 else 1)
        steps = {
            pygame.K_LEFT: (-rail, 0, 0),
            pygame.K_RIGHT: (rail, 0, 0),
            pygame.K_a: (0, leftward, 0),
            pygame.K_d: (0, -leftward, 0),
            pygame.K_UP: (0, 0, power),
            pygame.K_DOWN: (0, 0, -power),
        }
        if key in steps:
            self.session.adjust(*steps[key])
        elif key == pygame.K_SPACE:
            self.fire()

    def _click(self, button: int, x: float, y: float) -> None:
        on_rail = self._is_on_rail(x, y)
        self._sliding = button == pygame.BUTTON_RIGHT or (button == pygame.BUTTON_LEFT and on_rail)
        if self._sliding:
            self._drop_hint()
            self.session.slide_to(x, y)
        elif button == pygame.BUTTON_LEFT:
            self.fire()

    def _drop_hint(self) -> None:
        if self.session.hinted:
            self.viewer.say("")
        self.session.hinted = False

    def _is_on_rail(self, x: float, y: float) -> bool:
        """A fixed cannon has none, and its flattest shots are aimed from there."""
        first, last = self.session.board.rail_range
        return first < last and self.session.depth_of(x, y) < RAIL_REACH

    def _show_result(self) -> None:
        offered = {command.key: command for command in self.commands()}
        choices = [offered[key] for key in ("nru" if self.session.game.won else "run") if key in offered]
        self.viewer.panel = menus.result_panel(self.session.game, choices)
