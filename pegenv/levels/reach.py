"""Which bodies a ball can touch from some places, and the places that walls leave it."""

from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, Body, sub_units
from pegenv.boards.packing import pack, world_of
from pegenv.boards.units import MAX_SPEED
from pegenv.kernel.compiler import compiled, entry
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.arithmetic import clamp, isqrt
from pegenv.kernel.rules.broad_phase import extent
from pegenv.kernel.rules.constants import CRUSH_DEPTH, MAX_MOVER_SPEED, ONE, SAMPLE_SPACING
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import furthest_move, is_mover, motion_of
from pegenv.kernel.rules.shapes import offset_from, outer_radius, pose, resting_pose, rounding
from pegenv.kernel.rules.sides import muzzle
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Games, load_game
from pegenv.kernel.state.world import Box, Shape, World

_CELL, _HALF_DIAGONAL = 200, 142  # Of the grid that is flooded.
_LONGEST_JUMP = CRUSH_DEPTH + SAMPLE_SPACING + MAX_MOVER_SPEED  # Between two of the kernel's looks at a ball.
_LONGEST_STEP = sub_units(MAX_SPEED)  # A ball gets so far past the drain at most.
_POSES, _PIECES = 512, 16  # A mover counts as boxes round so many poses, and a long body as so many in a row.
_FREE, _REACHED, _WALL = range(3)


class Places(NamedTuple):
    """Where a ball's centre can be, as square cells by row and column."""

    cells: Array
    size: int
    beyond: int = 0  # How far they start outside the board.


def out_of_touch(board: Board, places: Places) -> list[int]:
    """What a win may need, and comes near none of the places, as indices into `board.bodies`."""
    sums = np.pad(places.cells, (1, 0)).cumsum(0, np.int32).cumsum(1, np.int32)
    touched = np.zeros(len(board.bodies), bool)
    _find_touched(own_workspace(), pack(board).games, sums, places.size, places.beyond, touched)
    return [index for index in wanted(board) if not touched[index]]


def wanted(board: Board) -> list[int]:
    """The orange pegs, the pegs that may be dealt orange, and the pickups."""
    pickups = [at for at, each in enumerate(board.fixtures) if Kind[each.kind.upper()].traits.needed_to_win]
    pegs = [peg for peg in range(len(board.pegs)) if can_be_orange(board, peg)]
    return pickups + [len(board.fixtures) + peg for peg in pegs]


def can_be_orange(board: Board, peg: int) -> bool:
    return board.pegs[peg].orange or (board.random_orange > 0 and not board.pegs[peg].never_orange)


def walled_off(board: Board) -> list[int]:
    """What a win may need, and no ball can touch because permanent fixtures and walls seal it off.

    Returns:
        Indices into `board.bodies`: of orange pegs, pegs that may be dealt orange, and pickups. The benefit
        of any doubt goes to the ball, so a body that is not listed may be out of reach all the same.
    """
    radius = sub_units(board.ball_spec().radius)
    walls = np.flatnonzero([_is_wall(fixture, radius) for fixture in board.fixtures])
    if not walls.size:
        return []
    beyond = max(0, sub_units(board.max_speed) // 2 - radius)  # A ball can pass a side within a tick.
    shape = [(sub_units(length) + 2 * beyond) // _CELL + 1 for length in (board.height, board.width)]
    cells, game = np.zeros(shape, np.uint8), pack(board)
    rules = world_of(game).rules
    first, last = (muzzle(rules, rules.cannons[0].side, rail_t) for rail_t in (0, ONE))
    exits = [
        (sub_units(each.to_x or 0), sub_units(each.to_y or 0))
        for each in board.fixtures
        if each.kind == "portal"
    ]
    starts = np.vstack([np.linspace(first, last, max(shape)), *exits])
    x, y = (starts.astype(np.int64).T + beyond) // _CELL
    front = np.zeros(cells.size + len(x), np.int64)
    front[: len(x)] = y * shape[1] + x
    _flood(own_workspace(), game.games, walls, cells, beyond, front, len(x))
    return out_of_touch(board, Places(cells == _REACHED, _CELL, beyond))


def _is_wall(body: Body, ball_radius: int) -> bool:
    """Whether it stops a ball in the same place all game long. A small ball can pass through a thin one."""
    thickness = sub_units(
        min(body.width, body.height) if body.width and body.height else 2 * (body.radius or 0)
    )
    stays = Kind[body.kind.upper()].traits.stops_cast and not (
        body.moves or body.kind in ("barrel", "portal")
    )
    return stays and thickness + 2 * (ball_radius - CRUSH_DEPTH) > _LONGEST_JUMP


@entry
def _flood(
    workspace: Array, games: Games, walls: Array, cells: Array, beyond: int, front: Array, count: int
) -> None:
    """Marks the cells that can be got to from the first `count` of `front`, which has room for them all."""
    load_game(workspace[0].slots[0].world, games, 0)
    for index in walls:
        _mark_wall(workspace[0].slots[0].world, index, cells, beyond)
    rows, columns = cells.shape
    while count:
        count -= 1
        y, x = front[count] // columns, front[count] % columns
        for dx, dy in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)):
            if 0 <= x + dx < columns and 0 <= y + dy < rows and cells[y + dy, x + dx] == _FREE:
                cells[y + dy, x + dx], front[count] = _REACHED, (y + dy) * columns + x + dx
                count += 1


@compiled
def _mark_wall(world: World, index: int, cells: Array, beyond: int) -> None:
    """The cells in every part of which a body would crush a ball. It is convex, so a row has one run."""
    body = world.bodies[index]
    reach = rounding(body) + world.rules.cannons[0].radius - CRUSH_DEPTH - _HALF_DIAGONAL
    for row in range(len(cells)):
        y, left, right = row * _CELL + _CELL // 2 - beyond, 0, cells.shape[1] - 1
        while left <= right:
            from_left = _cells_to(world, index, left * _CELL + _CELL // 2 - beyond, y, reach)
            from_right = _cells_to(world, index, right * _CELL + _CELL // 2 - beyond, y, reach)
            if from_left == from_right == 0:
                break
            left, right = left + from_left, right - from_right
        for column in range(left, right + 1):
            cells[row, column] = _WALL


@compiled
def _cells_to(world: World, index: int, x: int, y: int, reach: int) -> int:
    """How many cells at least a point must go to come within `reach` of a body's core."""
    dx, dy = offset_from(world.bodies[index], resting_pose(world.bodies[index]), x, y)
    return max(0, isqrt(dx * dx + dy * dy) - reach + _CELL) // _CELL


@entry
def _find_touched(
    workspace: Array, games: Games, sums: Array, size: int, beyond: int, touched: Array
) -> None:
    load_game(workspace[0].slots[0].world, games, 0)
    for index in range(len(touched)):
        touched[index] = _is_touched(workspace[0].slots[0].world, index, sums, size, beyond)


@compiled
def _is_touched(world: World, index: int, sums: Array, size: int, beyond: int) -> bool:
    body, moves = world.bodies[index], is_mover(world, index)
    period = wide(motion_of(world, index).period) if moves else 1
    stride, pieces = period // _POSES + 1, 1 if body.form in (Shape.CIRCLE, Shape.BAR) else _PIECES
    margin = outer_radius(body) + world.rules.cannons[0].radius + furthest_move(stride - 1) * moves
    for clock in range(0, period, stride):
        x, y, x2, y2 = pose(world, index, clock)
        for piece in range(pieces):
            start_x, start_y = x + (x2 - x) * piece // pieces, y + (y2 - y) * piece // pieces
            end_x, end_y = x + (x2 - x) * (piece + 1) // pieces, y + (y2 - y) * (piece + 1) // pieces
            if _any_in(sums, size, beyond, extent((start_x, start_y, end_x, end_y), margin)):
                return True
    return False


@compiled
def _any_in(sums: Array, size: int, beyond: int, box: Box) -> bool:
    """Whether a box meets a cell that is set, by a summed-area table. The rim counts for just beyond it."""
    rows, columns = sums.shape[0] - 2, sums.shape[1] - 2
    if max(-box[2], -box[3], box[0] - columns * size, box[1] - rows * size) > _LONGEST_STEP:
        return False
    left, right = (
        clamp((box[0] + beyond) // size, 0, columns),
        clamp((box[2] + beyond) // size, 0, columns) + 1,
    )
    top, bottom = clamp((box[1] + beyond) // size, 0, rows), clamp((box[3] + beyond) // size, 0, rows) + 1
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0
