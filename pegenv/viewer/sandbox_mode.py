"""The sandbox's mouse and keys. The game that it was opened from waits as it was left."""

from typing import get_args

import pygame

from pegenv.boards.settings import BallKind
from pegenv.render.scene import Scene
from pegenv.viewer.app import Mode, Viewer
from pegenv.viewer.hud import Command
from pegenv.viewer.sandbox_session import SandboxSession

KINDS = get_args(BallKind)
BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)


class SandboxMode(Mode):
    goal = "Try things out: nothing is scored"
    guide = (
        ("Left button", "grab a ball, or make one"),
        ("Right button", "the same, with a heavy ball"),
        ("Let go", "drop or throw it"),
    )

    def __init__(self, viewer: Viewer, game: Mode) -> None:
        self.viewer, self._game = viewer, game
        self.title = f"Sandbox: {game.title}"
        self.kind = "normal"  # Of the balls that the left button and the shower make.
        self.reset()

    @property
    def scene(self) -> Scene:
        return self.session.scene

    @property
    def status(self) -> str:
        return f"loose balls: {len(self.scene.balls)}"

    def commands(self) -> list[Command]:
        return [
            Command("space", "shower", "drop a row of balls", lambda: self.session.shower(self.kind)),
            Command("c", self.kind, f"change the ball: {', '.join(KINDS)}", self._next_kind),
            Command("r", "again", "put the pegs back", self.reset),
            Command("b", "sandbox", "back to the game", self._leave, True),
        ]

    def handle(self, event: pygame.Event) -> None:
        view = self.viewer.view
        if event.type == pygame.MOUSEMOTION:
            self.session.pointer = view.to_board(self.scene.board, event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button in BUTTONS:
            self.session.release()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTONS:
            kind = self.kind if event.button == pygame.BUTTON_LEFT else "heavy"
            if view.area.collidepoint(event.pos):
                self.session.grab(*view.to_board(self.scene.board, event.pos), kind)

    def tick(self) -> None:
        self.session.tick()

    def update(self) -> None:
        self._game.update()
        if self._game.scene.board != self._copied:
            self.reset()

    def reset(self) -> None:
        self._copied = self._game.scene.board
        self.session = SandboxSession(self._copied)

    def _next_kind(self) -> None:
        self.kind = KINDS[(KINDS.index(self.kind) + 1) % len(KINDS)]

    def _leave(self) -> None:
        self.viewer.mode = self._game
