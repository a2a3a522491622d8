"""A plain snapshot of what is to be drawn. Lengths are board pixels; nothing here can change a game."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegenv.boards.board import Board
from pegenv.boards.units import MAX_SPEED
from pegenv.game import Game
from pegenv.kernel.rules.constants import ONE, PIXEL
from pegenv.kernel.rules.kinds import Kind

Shot = tuple[int, ...]  # rail_t, aim, power and perhaps wait
Points = NDArray[np.float64]

TICKS_A_SECOND = 60
LONGEST_STEP = MAX_SPEED + 10  # Of a ball in a tick, with what pushes it.
RESTING_SHOT: Shot = (ONE // 2, 0, ONE)  # The middle of the rail, straight ahead, at full power.
# Degrees, clockwise on the screen, of the direction that points from each side into the board.
INWARD = {"north": 90, "east": 180, "south": 270, "west": 0}


class Ball(NamedTuple):
    x: float
    y: float
    radius: float
    kind: str = "normal"


class Cannon(NamedTuple):
    """The muzzle, the direction of fire in degrees, and the power from 0 to 1."""

    x: float
    y: float
    angle: float
    power: float


class Spark(NamedTuple):
    """The passing trace of an event: `look` names how it is drawn, and `age` runs from 0 to 1."""

    look: str
    x: float
    y: float
    age: float
    label: str = ""


class Counters(NamedTuple):
    """All but `combo` are the attributes of `Game` with these names."""

    score: int
    coins: int
    balls_left: int
    free_balls: int
    streak: int
    orange_left: int
    pickups_left: int
    terminated: bool
    won: bool
    combo: int = 0  # Pegs marked so far in this shot.


def no_points() -> Points:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Scene:
    """One moment of a game. `poses`, `hp` and `present` have a row for each of `board.bodies`."""

    board: Board
    clock: int
    poses: NDArray[np.float64]  # x, y, x2, y2, radius
    hp: NDArray[np.int64]
    present: NDArray[np.bool_]
    bucket: tuple[float, float]  # The middle of its mouth.
    cannon: Cannon
    counters: Counters
    balls: tuple[Ball, ...] = ()
    trail: Points = field(default_factory=no_points)  # Where the ball has been, a point a tick.
    preview: Points = field(default_factory=no_points)  # Where it would go, a point a tick.
    sparks: tuple[Spark, ...] = ()
    marks: Points = field(default_factory=no_points)  # Places to draw a designer's eye to.
    events: NDArray[np.void] | None = None  # Those of `Game.record` that happened in this tick.

    @property
    def middles(self) -> Points:
        return (self.poses[:, :2] + self.poses[:, 2:4]) / 2

    def in_view(self, margin: float = 0) -> NDArray[np.bool_]:
        """Which bodies are present, and have not moved further off the board than `margin`."""
        a, b, reach = self.poses[:, :2], self.poses[:, 2:4], self.poses[:, 4:] + margin
        low, high = np.minimum(a, b) - reach, np.maximum(a, b) + reach
        return self.present & ((high > 0) & (low < (self.board.width, self.board.height))).all(axis=1)

    @property
    def marked(self) -> NDArray[np.bool_]:
        """Which bodies are pegs that are out of hp and still solid."""
        is_peg = np.arange(len(self.hp)) >= len(self.board.fixtures)
        return is_peg & self.present & (self.hp <= 0)


def scene_of(game: Game, shot: Shot = RESTING_SHOT, *, preview: bool = False, waited: int = 0) -> Scene:
    """The game after so many ticks at rest, with the cannon set for `shot`, and its aim preview if asked."""
    board, clock, (rail_t, aim, power) = game.board, game.clock + waited, shot[:3]
    (x, y), (weakest, strongest) = game.muzzle(rail_t), board.power_range
    angle = INWARD[board.launch_side] + aim / board.aim_steps
    shows_path = preview and not game.terminated
    return Scene(
        board=board,
        clock=clock,
        poses=game.poses(clock) / PIXEL,
        hp=np.array(game.hp, dtype=np.int64),
        present=np.array(game.present, dtype=np.bool_),
        bucket=bucket_point(game, clock),
        cannon=Cannon(x / PIXEL, y / PIXEL, angle, weakest + (strongest - weakest) * power / ONE),
        counters=Counters(**{name: getattr(game, name) for name in Counters._fields if name != "combo"}),
        preview=game.preview(rail_t, aim, power, wait=waited) / PIXEL if shows_path else no_points(),
    )


def bucket_point(game: Game, clock: int) -> tuple[float, float]:
    board, along = game.board, game.bucket_centre(clock) / PIXEL
    edge = {"east": board.width, "south": board.height}.get(board.drain, 0)
    return (edge, along) if board.drain in ("east", "west") else (along, edge)


def has_pickups(board: Board) -> bool:
    return any(Kind[fixture.kind.upper()].traits.needed_to_win for fixture in board.fixtures)


def readings(scene: Scene) -> dict[str, str]:
    """The counters in words, the most important first."""
    board, counters = scene.board, scene.counters
    found = {"score": f"{counters.score:,}"}
    if counters.terminated:
        found["game"] = "won" if counters.won else "lost"
    else:
        found["balls"] = str(counters.balls_left)
    if board.objective == "quota":
        found["coins"] = f"{counters.coins:,}/{board.quota:,}"
    if has_pickups(board):
        found["pickups"] = str(counters.pickups_left)
    return found | {"orange": str(counters.orange_left), "streak": str(counters.streak)}


def jumps(path: Points) -> NDArray[np.bool_]:
    """Which steps of a path, a point a tick, go through a portal."""
    return np.hypot(*np.diff(path, axis=0).T) > LONGEST_STEP


def spaced(path: Points, gap: float) -> Points:
    """Points `gap` apart along `path`, from its start. None lies between a portal and its exit."""
    if len(path) < 2:
        return path
    steps = np.where(jumps(path), 0, np.hypot(*np.diff(path, axis=0).T))
    travelled = np.concatenate([[0], steps.cumsum()])
    stops = np.arange(0, travelled[-1], gap)
    return np.column_stack([np.interp(stops, travelled, path[:, axis]) for axis in (0, 1)])
