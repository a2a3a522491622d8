"""Pickups, and the corridor that keeps a direct shot open to each."""

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import div, wide
from pegenv.kernel.rules.broad_phase import is_present
from pegenv.kernel.rules.building import add_fixture
from pegenv.kernel.rules.constants import MUZZLE_INSET, ONE
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.motion import accelerate, clamp_speed
from pegenv.kernel.rules.random import below, between, draw
from pegenv.kernel.rules.shot import begin_shot, launch, play_ticks, take_aim
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.world import Ball, Shape, World
from pegenv.levels.siege.grid import COLUMNS, FIELD, Grid, cell_at, centre_of
from pegenv.levels.stretch import UNSTRETCHED

MOST_PICKUPS = 3
MOST_AIM = 10  # Degrees. A corridor stays near the vertical, so that it costs the picture few pegs.
_RADIUS = 1200
_INSET = 2  # Columns from either wall: no corridor can start beyond the rail's ends.
_ROWS = (FIELD[0] + 1, FIELD[0] + 6)


@compiled
def add_pickups(slot: Slot, grid: Grid, count: int, key: int) -> None:
    """Adds the first fixtures of an empty board, and takes the cells that each one's shot flies through."""
    world, ball, band = slot.world, slot.balls[0], (COLUMNS - 2 * _INSET) // count
    for index in range(count):
        dice = draw(key, index)
        column = _INSET + band * index + below(dice, 0, band)
        x, y = centre_of(grid, column, between(dice, 1, _ROWS[0], _ROWS[1]))
        add_fixture(world, Kind.PICKUP.value, Shape.CIRCLE.value, (x, y, x, y), _RADIUS)
        _aim_through(slot, x, y, _corridor_aim(key, index))
        launch(world.rules, slot.shot, ball, 0, 0)
        while ball.y < y:
            _fall_freely(world, ball)
            column, row = cell_at(grid, ball.x, ball.y)
            if row >= 0:
                slot.taken[row] |= 1 << column


@compiled
def prove_pickups(slot: Slot, count: int, key: int, stretch: int) -> bool:
    """Plays each corridor's shot in a started game, and says whether all reach their pickups untouched."""
    world, shot, balls = slot.world, slot.shot, slot.balls[:1]
    for index in range(count):
        aim = (_corridor_aim(key, index) * stretch + UNSTRETCHED // 2) // UNSTRETCHED
        _aim_through(slot, wide(world.bodies[index].x), wide(world.bodies[index].y), aim)
        begin_shot(world, shot, balls, 1)
        while is_present(world, index):
            if not play_ticks(world, shot, balls, 1):
                return False
    return True


@inlined
def _corridor_aim(key: int, index: int) -> int:
    return between(draw(key, index), 2, -MOST_AIM, MOST_AIM)


@compiled
def _aim_through(slot: Slot, x: int, y: int, aim: int) -> None:
    """Aims a full-power shot through (x, y): a trial shot, moved along the rail by as much as it missed."""
    world, ball, middle = slot.world, slot.balls[0], ONE // 2
    take_aim(slot.shot, 0, middle, aim, ONE, 0)
    launch(world.rules, slot.shot, ball, 0, 0)
    while ball.y < y:
        _fall_freely(world, ball)
    rail_t = middle + div((x - ball.x) * ONE, world.rules.width - 2 * MUZZLE_INSET)
    take_aim(slot.shot, 0, rail_t, aim, ONE, 0)


@inlined
def _fall_freely(world: World, ball: Ball) -> None:
    accelerate(world.rules, ball)
    clamp_speed(world.rules, ball)
    ball.x, ball.y = ball.x + ball.vx, ball.y + ball.vy
