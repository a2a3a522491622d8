"""Free play on a board: balls are dropped anywhere, and can be pulled about. Nothing is scored."""

import numpy as np

from pegenv.boards import Board
from pegenv.boards.packing import ball_columns
from pegenv.game import Game
from pegenv.kernel.entries import record_tick
from pegenv.kernel.rules.events import Event
from pegenv.kernel.rules.shot import place_ball
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.world import BALL, CANNON, EVENT, MAX_TICK_EVENTS, RECORDED_SHOT
from pegenv.support.errors import UserError

MAX_BALLS = 512  # In play at once.
_FASTEST = 1_000_000  # Sub-units a tick: far above the speed limit, and far below an overflow.


class Sandbox:
    """Balls on a board, played a tick at a time by the kernel. Lengths are in sub-units."""

    def __init__(self, board: Board) -> None:
        self.game = Game(board)
        self._shot, self._balls, self._balls_used = np.zeros(1, RECORDED_SHOT), np.zeros(MAX_BALLS, BALL), 0
        self._log = np.zeros(MAX_TICK_EVENTS, EVENT)

    @property
    def balls(self) -> Array:
        """The kernel's records of the balls, dead ones too."""
        return self._balls[: self._balls_used]

    def drop(self, x: int, y: int, kind: str = "normal", vx: int = 0, vy: int = 0) -> int:
        """Adds a ball, and returns its index. A dead ball's index is used again."""
        dead = np.flatnonzero(self.balls["live"] == 0)
        index = int(dead[0]) if len(dead) else len(self.balls)
        if index == MAX_BALLS:
            raise UserError(f"at most {MAX_BALLS} balls can be in play")
        board = self.game.board
        columns = np.array([(0, *ball_columns(board, kind))], CANNON)[0]
        ball = self._balls[index]
        place_ball(ball, index, 0, columns, _within(x), _within(y))
        ball.vx, ball.vy, ball.strength = _within(vx), _within(vy), columns.punch
        self._balls_used = max(len(self.balls), index + 1)
        return index

    def hold(self, ball: int, ax: int, ay: int) -> None:
        """Gives a ball an outside acceleration. While it has one, it neither ages nor stalls."""
        held = self.balls[ball]
        held.held, held.pull_x, held.pull_y = 1, _within(ax), _within(ay)

    def release(self, ball: int) -> None:
        self.balls[ball].held = 0

    def tick(self) -> Array:
        """Plays one tick, and returns its events as `Game.record` does."""
        events = record_tick(own_workspace(), self._shot, self.balls, self.game._rows.games, self._log)
        log, players = self._log[:events].copy(), self.game._rows.heads["progress"]["players"]
        log["value"][np.isin(log["kind"], (Event.SHATTER, Event.SWALLOW))] = 0  # The kernel has paid them.
        players["coins"] = players["score"] = 0
        return log


def _within(value: float) -> int:
    return int(max(-_FASTEST, min(_FASTEST, value)))
