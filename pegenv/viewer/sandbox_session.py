"""A sandbox that a person plays: loose balls, and a spring to pull one about with."""

import math
from dataclasses import replace

import numpy as np

from pegenv.boards import Board
from pegenv.boards.settings import BallKinds
from pegenv.game import Game
from pegenv.game.sandbox import MAX_BALLS, Sandbox
from pegenv.kernel.rules.constants import ONE, PIXEL
from pegenv.render.animation import with_sparks
from pegenv.render.scene import Ball, Scene, scene_of

STIFFNESS = 0.06  # a tick squared; a normal ball follows the pointer within a quarter of a second
DAMPING = 0.7  # of critical: it settles with a hint of overshoot
STIFFEST = 0.3  # a much lighter ball would overshoot further at every tick
MASSES = {"foam": 1, "normal": 4, "heavy": 24, "steel": 48}
GRAB_REACH = 25  # pixels beyond a ball's rim
SHOWER = 16


class SandboxSession:
    def __init__(self, board: Board) -> None:
        self.sandbox = Sandbox(_with_masses(board))
        self.held: int | None = None
        self.pointer = (0.0, 0.0)  # pixels
        self._balls: dict[int, Ball] = {}
        self.scene: Scene = scene_of(self.sandbox.game)

    def drop(self, x: float, y: float, kind: str = "normal") -> int | None:
        """Put a ball at a point in pixels, or as near as the walls allow, unless there are too many."""
        if len(self._balls) == MAX_BALLS:
            return None
        board = self.scene.board
        radius = board.ball_spec(kind).radius
        x, y = min(max(x, radius), board.width - radius), min(max(y, radius), board.height - radius)
        ball = self.sandbox.drop(round(x * PIXEL), round(y * PIXEL), kind)
        self._balls[ball] = Ball(x, y, radius, kind)
        return ball

    def shower(self, kind: str = "normal") -> None:
        """Drop a row of balls along the cannon's side, however little of it the cannon may use."""
        whole_rail = Game(self.scene.board.replace(rail_range=(0, 1)))
        for rail_t in np.linspace(0, ONE, SHOWER + 2)[1:-1]:
            x, y = whole_rail.muzzle(round(rail_t))
            self.drop(x / PIXEL, y / PIXEL, kind)

    def grab(self, x: float, y: float, kind: str = "normal") -> None:
        """Take hold of the ball at a point, or of a new one if there is none."""
        self.release()
        self.pointer = (x, y)
        gaps = {index: math.dist(ball[:2], self.pointer) - ball.radius for index, ball in self._balls.items()}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        self.held = nearest if nearest is not None and gaps[nearest] <= GRAB_REACH else self.drop(x, y, kind)

    def release(self) -> None:
        """Let go. The ball keeps its velocity, so this throws it."""
        if self.held is not None:
            self.sandbox.release(self.held)
        self.held = None

    def tick(self) -> None:
        if self.held is not None:
            self.sandbox.hold(self.held, *self._pull(self.sandbox.balls[self.held]))
        events = self.sandbox.tick()
        balls = self.sandbox.balls
        self._balls = {
            index: shown._replace(x=balls[index]["x"] / PIXEL, y=balls[index]["y"] / PIXEL)
            for index, shown in self._balls.items()
            if balls[index]["live"]
        }
        if self.held not in self._balls:
            self.held = None
        scene = scene_of(self.sandbox.game)
        counters = scene.counters._replace(combo=int(scene.marked.sum()))
        scene = replace(scene, counters=counters, balls=tuple(self._balls.values()), events=events)
        if self.held is not None:  # The spring shows as dots.
            scene = replace(scene, preview=np.linspace(self._balls[self.held][:2], self.pointer, 256))
        self.scene = with_sparks(self.scene, scene)

    def _pull(self, ball: np.void) -> tuple[int, int]:
        """The acceleration from a damped spring between the pointer and a ball, in sub-units."""
        stiffness = min(STIFFEST, STIFFNESS * self.scene.board.ball_spec("normal").mass / ball["mass"])
        drag = 2 * DAMPING * math.sqrt(stiffness)
        return (
            round(stiffness * (self.pointer[0] * PIXEL - ball["x"]) - drag * ball["vx"]),
            round(stiffness * (self.pointer[1] * PIXEL - ball["y"]) - drag * ball["vy"]),
        )


def _with_masses(board: Board) -> Board:
    """The rules give most kinds of ball one mass, which no game can tell, as it fires one kind only."""
    if any(spec.mass != BallKinds().model_dump()[kind]["mass"] for kind, spec in board.ball_kinds):
        return board
    return board.replace(
        ball_kinds={kind: dict(spec) | {"mass": MASSES[kind]} for kind, spec in board.ball_kinds}
    )
