"""A game that a person plays: setting the cannon, firing, and taking a shot back."""

import cmath
import math
from collections.abc import Iterator

import numpy as np

from pegenv.boards import Board
from pegenv.game import Game
from pegenv.game.replay import Replay, Shot
from pegenv.kernel.rules.constants import MAX_WAIT, ONE, PIXEL
from pegenv.render.animation import shot_scenes
from pegenv.render.scene import INWARD, RESTING_SHOT, Scene, scene_of


class Session:
    """A shot is decided when it is fired, so `game` runs ahead of `scene` while the ball flies.

    While the player aims, the clock runs on, and those ticks are the next shot's `wait`.
    """

    def __init__(self, board: Board, stretch: float = 1.0, seed: int = 0) -> None:
        self._games = [Game(board, seed=seed)]
        self.board = self.game.board
        self.stretch = stretch
        self.next_shot = RESTING_SHOT  # rail_t, aim, power
        self.wait = 0
        self.hinted = False  # While a hint stands, the pointer does not aim and nothing moves.
        self.shots: list[Shot] = []
        self.begun = False
        bucket_moves = board.bucket_width and board.bucket_speed
        self._anything_moves = bool(bucket_moves) or any(body.moves for body in board.bodies)
        self._scenes: Iterator[Scene] | None = None
        self.scene = self._at_rest()

    @property
    def game(self) -> Game:
        return self._games[-1]

    @property
    def flying(self) -> bool:
        return self._scenes is not None

    @property
    def ready(self) -> bool:
        return not self.flying and not self.game.terminated

    def set_cannon(self, rail_t: int, aim: int, power: int) -> None:
        """Set the cannon as near to this as the rules allow."""
        arc = self.game.arc
        next_shot = tuple(np.clip((rail_t, aim, power), (0, -arc, 0), (ONE, arc, ONE)).tolist())
        if next_shot != self.next_shot:
            self.next_shot = next_shot
            if not self.flying:
                self.scene = self._at_rest()

    def take_hint(self, rail_t: int, aim: int, power: int, wait: int = 0) -> None:
        """Set the cannon, and hold the board at the moment of this shot until `hinted` is cleared."""
        self.wait, self.hinted = wait, True
        self.set_cannon(rail_t, aim, power)
        self.scene = self._at_rest()

    def adjust(self, rail_t: int = 0, aim: int = 0, power: int = 0) -> None:
        self.set_cannon(*np.add(self.next_shot, (rail_t, aim, power)))

    def point_at(self, x: float, y: float) -> None:
        """Turn the barrel toward a point of the board, in pixels."""
        rail_t, _, power = self.next_shot
        aim = math.degrees(cmath.phase(self._seen_from(rail_t, x, y)))
        self.set_cannon(rail_t, round(aim * self.board.aim_steps), power)

    def slide_to(self, x: float, y: float) -> None:
        """Slide the cannon to the place on its rail that is nearest to a point."""
        first, last = (self._seen_from(end, x, y).imag for end in (0, ONE))
        if first != last:
            self.set_cannon(round(ONE * first / (first - last)), *self.next_shot[1:])

    def depth_of(self, x: float, y: float) -> float:
        """How many pixels a point lies in front of the rail."""
        return self._seen_from(0, x, y).real

    def fire(self) -> bool:
        """Fire the cannon as it is set, if it is ready, and say whether it was."""
        if not self.ready:
            return False
        shot, self.wait = Shot._make([*self.next_shot, self.wait]), 0
        self._scenes = shot_scenes(self.game, shot, clock_runs=self._anything_moves)
        self._games.append(self.game.copy())
        self.game.shoot(*shot)
        self.shots.append(shot)
        self.begun = True
        return True

    def tick(self) -> None:
        if self._scenes is not None:
            if scene := next(self._scenes, None):
                self.scene = scene
                return
            self._scenes, self.wait = None, self.scene.clock - self.game.clock
            self.scene = self._at_rest()
        if self._anything_moves and self.ready and not self.hinted:
            self.wait = (self.wait + 1) % (MAX_WAIT + 1)  # Past the longest wait, it starts again.
            self.scene = self._at_rest()

    def undo(self) -> bool:
        """Take back the last shot, if there is one, and leave the cannon set for it."""
        if not self.shots:
            return False
        shot = self.shots.pop()
        self.next_shot, self.wait = shot[:3], shot.wait
        self._games.pop()
        self._scenes = None
        self.scene = self._at_rest()
        return True

    def replay(self) -> Replay:
        hashes = tuple(game.hash() for game in self._games[1:])
        return Replay(self.board, tuple(self.shots), hashes, "human", self.stretch)

    def _at_rest(self) -> Scene:
        return scene_of(self.game, self.next_shot, preview=True, waited=self.wait)

    def _seen_from(self, rail_t: int, x: float, y: float) -> complex:
        """A point in pixels from a place on the rail: so far ahead, and so far to the clockwise side."""
        muzzle = complex(*self.game.muzzle(rail_t)) / PIXEL
        return (complex(x, y) - muzzle) / cmath.rect(1, math.radians(INWARD[self.board.launch_side]))
