"""The window as a sandbox, laid over a game that waits as it was left."""

from collections.abc import Callable

import pygame

from pegenv.boards import Board
from pegenv.render.scene import Scene
from pegenv.render.window.hud import Command
from pegenv.render.window.toybox import Toybox
from pegenv.render.window.viewer import Mode, Viewer

KINDS = {pygame.BUTTON_LEFT: "normal", pygame.BUTTON_RIGHT: "heavy"}


class Tinkering(Mode):
    guide = (
        ("Left button", "grab a ball, or make one"),
        ("Right button", "the same, with a heavy ball"),
        ("Let go", "drop or throw it"),
    )

    def __init__(self, viewer: Viewer, game: Mode, board: Callable[[], Board]) -> None:
        self.viewer, self._game, self._board = viewer, game, board
        self.title = f"Sandbox: {game.title}"
        self.reset()

    @property
    def scene(self) -> Scene:
        return self.toybox.scene

    @property
    def status(self) -> str:
        return f"loose balls: {len(self.scene.balls)}"

    def commands(self) -> list[Command]:
        return [
            Command("space", "shower", "drop a row of balls", self._shower),
            Command("r", "again", "put the pegs back", self.reset),
            Command("b", "sandbox", "back to the game", self._leave, True),
        ]

    def handle(self, event: pygame.Event) -> None:
        stage = self.viewer.stage
        if event.type == pygame.MOUSEMOTION:
            self.toybox.hand = stage.to_board(self.scene.board, event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button in KINDS:
            self.toybox.release()
        elif (
            event.type == pygame.MOUSEBUTTONDOWN
            and event.button in KINDS
            and stage.room.collidepoint(event.pos)
        ):
            self.toybox.grab(*stage.to_board(self.scene.board, event.pos), KINDS[event.button])

    def tick(self) -> None:
        self.toybox.tick()

    def keep_up(self) -> None:
        self._game.keep_up()
        if self._board() != self._copied:
            self.reset()

    def reset(self) -> None:
        self._copied = self._board()
        self.toybox = Toybox(self._copied)

    def _shower(self) -> None:
        self.toybox.shower()

    def _leave(self) -> None:
        self.viewer.mode = self._game
