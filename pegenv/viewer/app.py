"""The window and its loop. What happens in it is up to a `Mode`."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pygame

from pegenv.boards import Board
from pegenv.render.art.background import MARGIN
from pegenv.render.scene import TICKS_A_SECOND, Scene
from pegenv.render.terminal.screen import LONGEST_STEP
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.window import fit, start_video, within_desktop
from pegenv.support.errors import UserError
from pegenv.viewer import hud, legend, menus
from pegenv.viewer.board_view import BoardView
from pegenv.viewer.hud import Command
from pegenv.viewer.panel import ARROWS, Panel
from pegenv.viewer.sound import Speaker, sounds_between

LARGEST_VIEW = (1200, 1000)  # of the board, in a window that has not been resized
SMALLEST_SIZE = (360, 400)
NOTICE_SECONDS = 3.0
SLOW, NORMAL, FAST = 0.2, 1.0, 4.0
REPEAT_DELAY, REPEAT_INTERVAL = 220, 20  # milliseconds
REPEATING_KEYS = (*ARROWS, pygame.K_a, pygame.K_d)


@dataclass
class Pace:
    """How many ticks of play a frame is worth."""

    speed: float = NORMAL
    paused: bool = False
    _owed: float = 0.0

    def ticks(self, seconds: float) -> int:
        if self.paused:
            return 0
        self._owed += min(seconds, LONGEST_STEP) * TICKS_A_SECOND * self.speed
        # Rounding, unlike truncating, does not stutter when a frame lasts almost exactly a tick.
        due = round(self._owed)
        self._owed -= due
        return due

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_speed(self, speed: float) -> None:
        self.speed = NORMAL if self.speed == speed else speed


class Mode:
    """What the window is being used for."""

    title = ""
    guide: Sequence[tuple[str, str]] = ()  # controls that are not commands, and what they do

    @property
    def scene(self) -> Scene:
        raise NotImplementedError

    @property
    def status(self) -> str:
        return ""

    @property
    def goal(self) -> str:
        return legend.goal_of(self.scene.board)

    def commands(self) -> list[Command]:
        return []

    def handle(self, event: pygame.Event) -> None:
        """Act on an event that no panel or command took."""

    def tick(self) -> None:
        """Advance play by a tick."""

    def update(self) -> None:
        """Called once a frame, even when play is paused."""


class Viewer:
    mode: Mode

    def __init__(self, settings: AsciiSettings, *, mute: bool = False) -> None:
        start_video()
        # SDL that finds no screen falls back, unasked, on drawing for nobody.
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
            raise UserError(
                "there is no display to open a window on; `watch` and `replay` need none with --ascii"
            )
        self.window = pygame.Window("pegenv", SMALLEST_SIZE, resizable=True, hidden=True)
        self._fitted_size = self.window.size
        self.window.minimum_size = SMALLEST_SIZE
        pygame.key.set_repeat(REPEAT_DELAY, REPEAT_INTERVAL)
        self.view = BoardView(hud.board_area(SMALLEST_SIZE), settings)
        self.pace, self.speaker = Pace(), Speaker(mute)
        self.panel: Panel | None = None
        self.open = True
        self.notice, self._notice_left = "", 0.0
        self._held: set[int] = set()
        self._key_places: list[tuple[pygame.Rect, Command]] = []
        self._drawn: object = None

    @property
    def screen(self) -> pygame.Surface:
        return self.window.get_surface()

    def make_room(self, board: Board) -> float:
        """Shape the window to the board, unless the user has sized it. Returns the stretch that fills it."""
        if self.window.size == self._fitted_size:
            bars = hud.TOP + hud.BOTTOM
            width, height = within_desktop((LARGEST_VIEW[0], LARGEST_VIEW[1] + bars))
            view = fit((board.width + 2 * MARGIN, board.height + 2 * MARGIN), (width, height - bars))
            size = max(view.width, SMALLEST_SIZE[0]), max(view.height + bars, SMALLEST_SIZE[1])
            if size != self._fitted_size:
                self.window.size = self._fitted_size = size
                self.window.position = pygame.WINDOWPOS_CENTERED
            self.view.area = hud.board_area(size)
        filling = self.view.area.width / self.view.area.height * (board.height + 2 * MARGIN) - 2 * MARGIN
        return filling / board.width

    def run(self, mode: Mode) -> None:
        """Bring the window up, and show `mode` in it until it is closed."""
        self.mode, clock = mode, pygame.time.Clock()
        self.window.show()
        while self.open:
            self.frame(clock.tick(TICKS_A_SECOND) / 1000)

    def frame(self, seconds: float) -> None:
        events = pygame.event.get()
        self.view.area = hud.board_area(self.screen.get_rect().union((0, 0), SMALLEST_SIZE).size)
        for event in events:
            self._handle(event)
        self.mode.update()
        if self.panel is None or self.panel.aside:
            for _ in range(self.pace.ticks(seconds)):
                before = self.mode.scene
                self.mode.tick()
                self.speaker.play(*sounds_between(before, self.mode.scene))
        self._notice_left -= min(seconds, 0.1)  # A stall must not use up the time to read it.
        if self._notice_left <= 0:
            self.notice = ""
        shown = (self.mode.scene, self.panel, self.notice, self.view.area)
        if events or shown != self._drawn:  # An idle window costs next to nothing.
            self._drawn = shown
            self.draw()

    def draw(self) -> None:
        screen, scene = self.screen, self.mode.scene
        self.view.draw(screen, scene)
        status = "paused" if self.pace.paused else self.mode.status
        hud.draw_top(screen, scene, self.mode.title, status, self.mode.goal)
        self._key_places = hud.draw_keys(screen, self.commands())
        if self.panel:
            self.panel.draw(screen, self.view.area)
        if self.notice:
            hud.draw_notice(screen, self.view.area, self.notice)
        self.window.flip()

    def say(self, notice: str, *, lasting: bool = False) -> None:
        self.notice, self._notice_left = notice, math.inf if lasting else NOTICE_SECONDS

    def toggle(self, panel: Panel) -> None:
        self.panel = None if self.panel and self.panel.name == panel.name else panel

    def dismiss(self) -> None:
        """Take away a panel that holds up play, unless it has yet to be answered."""
        if self.panel and not (self.panel.aside or self.panel.required):
            self.panel = None

    def commands(self) -> list[Command]:
        pace, speaker = self.pace, self.speaker
        return [
            Command("f1", "help", "this list", self._toggle_help),
            Command("l", "legend", "what wins, and what is on the board", self._toggle_legend),
            *self.mode.commands(),
            Command("p", "pause", "pause", pace.toggle_pause, pace.paused),
            Command("s", "slow", "slow motion", partial(pace.toggle_speed, SLOW), pace.speed == SLOW),
            Command("f", "fast", "fast forward", partial(pace.toggle_speed, FAST), pace.speed == FAST),
            Command("t", "text", "the ASCII view", self._toggle_text, self.view.as_text),
            Command("o", "options", "the ASCII view's settings", self._toggle_text_settings),
            Command("m", "mute", "sound off and on", speaker.toggle, speaker.muted),
            Command("escape", "quit", "close a panel, or quit", self._escape),
        ]

    def quit(self) -> None:
        self.open = False

    def close(self) -> None:
        self.speaker.close()
        self.window.destroy()

    def _handle(self, event: pygame.Event) -> None:
        repeated = event.type == pygame.KEYDOWN and event.key in self._held
        if event.type == pygame.KEYDOWN:
            self._held.add(event.key)
        elif event.type == pygame.KEYUP:  # SDL also sends it when the window loses the focus.
            self._held.discard(event.key)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif (repeated and event.key not in REPEATING_KEYS) or (self.panel and self.panel.handle(event)):
            return
        elif command := self._command_for(event):
            command.run()
        elif self.panel is None or self.panel.aside:
            self.mode.handle(event)

    def _command_for(self, event: pygame.Event) -> Command | None:
        found = []
        if event.type == pygame.KEYDOWN:
            # Many keyboards have no backtick; the key in its place will do.
            key = "`" if event.scancode == pygame.KSCAN_GRAVE else pygame.key.name(event.key)
            found = [command for command in self.commands() if command.key == key]
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            found = [command for place, command in self._key_places if place.collidepoint(event.pos)]
        if self.panel and self.panel.required:
            found = [command for command in found if command.key == "escape"]
        return found[0] if found else None

    def _escape(self) -> None:
        if self.panel and not self.panel.required:
            self.panel = None
        else:
            self.quit()

    def _toggle_help(self) -> None:
        keys = [(command.key_label, command.help) for command in self.commands()]
        self.toggle(menus.help_panel([*self.mode.guide, *keys]))

    def _toggle_legend(self) -> None:
        self.toggle(menus.legend_panel(self.mode.goal, legend.legend_of(self.mode.scene.board)))

    def _toggle_text(self) -> None:
        self.view.as_text = not self.view.as_text

    def _toggle_text_settings(self) -> None:
        self.view.as_text = True
        self.toggle(menus.ascii_panel(self.view))
