"""One game in a person's hands: laying the cannon, firing, and taking a shot back."""

import math
from collections.abc import Iterator

from pegenv.boards import Board
from pegenv.game import Game
from pegenv.kernel.rules.constants import PIXEL
from pegenv.render.flight import shot_scenes
from pegenv.render.scene import FULL, INWARD, RESTING_SHOT, Scene, scene_of
from pegenv.replay import Replay, Shot


class Session:
    """A shot is decided when it is fired, so `game` runs ahead of `scene` while the ball flies."""

    def __init__(self, board: Board, stretch: float = 1.0) -> None:
        self.board = board
        self.stretch = stretch
        self.laid = Shot(*RESTING_SHOT)
        self.shots: list[Shot] = []
        self.begun = False
        self._games = [Game(board)]
        self._flight: Iterator[Scene] | None = None
        self.scene = self._at_rest()

    @property
    def game(self) -> Game:
        return self._games[-1]

    @property
    def flying(self) -> bool:
        return self._flight is not None

    @property
    def ready(self) -> bool:
        return not self.flying and not self.game.terminated

    def lay(self, rail_t: int, aim: int, power: int) -> None:
        """Lay the cannon as near to this as the rules allow."""
        arc = self.game.arc
        laid = Shot(_clamp(rail_t, 0, FULL), _clamp(aim, -arc, arc), _clamp(power, 0, FULL))
        if laid != self.laid:
            self.laid = laid
            if not self.flying:
                self.scene = self._at_rest()

    def adjust(self, rail_t: int = 0, aim: int = 0, power: int = 0) -> None:
        self.lay(self.laid.rail_t + rail_t, self.laid.aim + aim, self.laid.power + power)

    def point_at(self, x: float, y: float) -> None:
        """Turn the barrel toward a point of the board, in pixels."""
        muzzle_x, muzzle_y = self._muzzle(self.laid.rail_t)
        bearing = math.degrees(math.atan2(y - muzzle_y, x - muzzle_x))
        aim = (bearing - INWARD[self.board.launch_side] + 180) % 360 - 180
        self.lay(*self.laid._replace(aim=round(aim)))

    def slide_to(self, x: float, y: float) -> None:
        """Slide the cannon to the place on its rail that is nearest to a point."""
        axis = 0 if self.board.launch_side in ("north", "south") else 1
        first, last = self._muzzle(0)[axis], self._muzzle(FULL)[axis]
        self.lay(*self.laid._replace(rail_t=round(FULL * ((x, y)[axis] - first) / (last - first))))

    def depth_of(self, x: float, y: float) -> float:
        """How many pixels a point lies in front of the rail."""
        muzzle_x, muzzle_y = self._muzzle(self.laid.rail_t)
        inward = math.radians(INWARD[self.board.launch_side])
        return (x - muzzle_x) * math.cos(inward) + (y - muzzle_y) * math.sin(inward)

    def fire(self) -> bool:
        """Fire the cannon as it is laid, if it is ready, and say whether it was."""
        if not self.ready:
            return False
        self._flight = shot_scenes(self.game, self.laid)
        self._games.append(self.game.copy())
        self.game.shoot(*self.laid)
        self.shots.append(self.laid)
        self.begun = True
        return True

    def tick(self) -> None:
        if self._flight is None:
            return
        scene = next(self._flight, None)
        if scene is None:
            self._flight = None
        self.scene = scene or self._at_rest()

    def undo(self) -> bool:
        """Take back the last shot, if there is one, and leave the cannon laid for it."""
        if not self.shots:
            return False
        self.laid = self.shots.pop()
        self._games.pop()
        self._flight = None
        self.scene = self._at_rest()
        return True

    def replay(self) -> Replay:
        hashes = tuple(game.hash() for game in self._games[1:])
        return Replay(self.board, tuple(self.shots), hashes, "human", self.stretch)

    def _at_rest(self) -> Scene:
        return scene_of(self.game, self.laid, preview=True)

    def _muzzle(self, rail_t: int) -> tuple[float, float]:
        x, y = self.game.muzzle(rail_t)
        return x / PIXEL, y / PIXEL


def _clamp(value: int, low: int, high: int) -> int:
    return max(low, min(high, int(value)))
