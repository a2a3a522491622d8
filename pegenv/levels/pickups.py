"""Pickups, and the lane that keeps a direct shot open to each."""

from pegenv.kernel.arithmetic import div, wide
from pegenv.kernel.building import add_fixture
from pegenv.kernel.chance import below, between, draw
from pegenv.kernel.constants import MUZZLE_INSET, ONE
from pegenv.kernel.jit import compiled, inlined
from pegenv.kernel.layout import Ball, Flight, Kind, Shape, World
from pegenv.kernel.motion import next_velocity
from pegenv.kernel.shot import begin_shot, launch, shot_tick, take_aim
from pegenv.levels.grid import COLUMNS, FIELD, Grid, cell_at, centre_of
from pegenv.levels.stretch import UNSTRETCHED

MOST_PICKUPS = 3
MOST_AIM = 10  # Degrees. A lane stays near the vertical, so that it costs the picture few pegs.
_RADIUS = 1200
_INSET = 2  # Columns from either wall: no lane can start beyond the rail's ends.
_ROWS = (FIELD[0] + 1, FIELD[0] + 6)


@compiled
def add_pickups(world: World, flight: Flight, grid: Grid, count: int, key: int) -> None:
    """Adds the first fixtures of an empty board, and takes the cells that each one's shot flies through."""
    ball, band = flight.balls[0], (COLUMNS - 2 * _INSET) // count
    for index in range(count):
        dice = draw(key, index)
        column = _INSET + band * index + below(dice, 0, band)
        x, y = centre_of(grid, column, between(dice, 1, _ROWS[0], _ROWS[1]))
        add_fixture(world, Kind.PICKUP.value, Shape.CIRCLE.value, (x, y, x, y), _RADIUS)
        _aim_through(world, flight, x, y, _lane_aim(key, index))
        launch(world, flight, 0, 0)
        while ball.y < y:
            _fall_freely(world, ball)
            column, row = cell_at(grid, ball.x, ball.y)
            if row >= 0:
                flight.taken[row] |= 1 << column


@compiled
def prove_pickups(world: World, flight: Flight, count: int, key: int, stretch: int) -> bool:
    """Plays each lane's shot in a started game, and says whether all reach their pickups untouched."""
    for index in range(count):
        aim = (_lane_aim(key, index) * stretch + UNSTRETCHED // 2) // UNSTRETCHED
        _aim_through(world, flight, wide(world.bodies[index].x), wide(world.bodies[index].y), aim)
        begin_shot(world, flight, 1)
        while not world.wear[index].gone:
            if not shot_tick(world, flight) or flight.contacts > 0:
                return False
    return True


@inlined
def _lane_aim(key: int, index: int) -> int:
    return between(draw(key, index), 2, -MOST_AIM, MOST_AIM)


@compiled
def _aim_through(world: World, flight: Flight, x: int, y: int, aim: int) -> None:
    """Aims a full-power shot through (x, y): a trial shot, moved along the rail by as much as it missed."""
    ball, middle = flight.balls[0], ONE // 2
    take_aim(flight, 0, middle, aim, ONE)
    launch(world, flight, 0, 0)
    while ball.y < y:
        _fall_freely(world, ball)
    take_aim(flight, 0, middle + div((x - ball.x) * ONE, world.rules.width - 2 * MUZZLE_INSET), aim, ONE)


@inlined
def _fall_freely(world: World, ball: Ball) -> None:
    ball.age += 1
    ball.vx, ball.vy = next_velocity(world.rules, ball.vx, ball.vy, ball.age)
    ball.x, ball.y = ball.x + ball.vx, ball.y + ball.vy
