"""A level from a design: mirrored or not, a little larger or to one side, with its own timing and orange."""

import functools
from typing import get_args

import numpy as np

from pegenv.boards import Board, Peg
from pegenv.boards.packing import pack
from pegenv.boards.settings import Biome, Settings
from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import div, wide
from pegenv.kernel.rules.building import deal_orange, finish_level
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.movers import Path, is_mover, motion_of
from pegenv.kernel.rules.random import below, between, draw
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.storage import Games, Rows, load_game, open_draft, row_sizes
from pegenv.kernel.state.world import World
from pegenv.levels.arcade.designs import HEIGHT, MIDDLE, SHARED, SIDE_MARGIN, TEST_ONLY, WIDTH, Entry
from pegenv.levels.generator import SPLIT_SIZE, Generator
from pegenv.levels.stretch import stretch_board

SETTINGS = {
    "width": WIDTH, "height": HEIGHT, "rail_range": (0.5, 0.5), "power_range": (1, 1), "arc_rank": 7,
    "aim_steps": 10, "stuck": "clear", "random_orange": 1,
}  # fmt: skip
ORANGE_PEGS = 25
MOST_PEGS, MOST_MOTIONS = 140, 3
DESIGNS = SHARED | TEST_ONLY
_SHARED_COUNT, _DESIGN_COUNT = len(SHARED), len(DESIGNS)
_ROW_SIZES = row_sizes(MOST_PEGS, 0, MOST_PEGS, MOST_MOTIONS)
_LONGEST_CYCLE = 2100  # The slowest wheel's period, and half as much again.
_SALT = 0x61726361  # Keeps these draws apart from other families' with the same number.
_MOST_GROWTH = 40, 50  # Thousandths, across and down. A design never shrinks, so its gaps hold.
_MOST_SHIFT = 10 * PIXEL, 20 * PIXEL
_PITCH = 51.5  # From a round peg's centre to any other peg's core: the ball's diameter and 9 px between them.
_LOWEST = 720  # px: a round peg's y at most.


@inlined
def design_of(number: int) -> int:
    """A level's index into DESIGNS. Only the test split reaches the last few."""
    return number % (_DESIGN_COUNT if SPLIT_SIZE <= number < 2 * SPLIT_SIZE else _SHARED_COUNT)


def _library(number: int | None) -> Rows:
    if number is None:
        return Rows.joined([_packed(design) for design in range(len(DESIGNS))])
    return _packed(design_of(number))[[0] * len(DESIGNS)]


@functools.cache
def _packed(design: int) -> Rows:
    return pack(_drawn(list(DESIGNS.values())[design]))


def _drawn(entries: list[Entry]) -> Board:
    """The board of a design, without the round pegs that are out of range or too near an earlier peg."""
    board = Board.from_dict({**SETTINGS, "height": 2 * HEIGHT, "pegs": entries})  # Rings may hang below.
    kept, taken = [], np.zeros(0, complex)
    for peg in board.pegs:
        gives_way = peg.shape == "circle" and peg.motion is None
        if not gives_way or (_is_in_range(peg) and _has_room(peg, taken)):
            kept.append(peg)
            taken = np.concatenate([taken, _places(peg)])
    return board.replace(pegs=kept, height=HEIGHT)


def _has_room(peg: Peg, taken: np.ndarray) -> bool:
    nearest = np.abs(taken - complex(peg.x, peg.y)).min(initial=np.inf)
    return bool(round(nearest, 3) >= _PITCH)  # Rounded, since machines differ in the last digit.


def _is_in_range(peg: Peg) -> bool:
    """Whether it is clear of the edges, and under the flattest shot, which falls as the square of its way."""
    aside = abs(peg.x - MIDDLE)
    return aside <= MIDDLE - SIDE_MARGIN and 110 + aside * aside / 900 <= peg.y <= _LOWEST


def _places(peg: Peg) -> np.ndarray:
    """Points that cover a peg's core wherever it goes, as x + iy."""
    core = np.linspace(complex(*peg.ends[0]), complex(*peg.ends[-1]), 4 * len(peg.ends) - 3)
    if peg.motion is None:
        return core
    if peg.motion.kind == "slide":
        return (core[:, None] + np.linspace(0, peg.motion.dx or 0, 32)).ravel()
    centre = complex(peg.motion.x or 0, peg.motion.y or 0)
    return (centre + (core[:, None] - centre) * np.exp(2j * np.pi * np.arange(96) / 96)).ravel()


@compiled
def _build(slot: Slot, number: int, stretch: int, library: Games) -> None:
    world, key = slot.world, draw(_SALT, number)
    load_game(world, library, design_of(number))
    open_draft(world, True)
    _vary(world, draw(key, 0))
    for index in range(world.rules.motions):
        motion = world.motions[index]
        motion.period += below(key, 1, motion.period // 2)
        motion.phase = below(key, 2, motion.period)  # Like wheels stay in step.
    world.rules.random_orange = ORANGE_PEGS
    deal_orange(world, draw(key, 3))
    stretch_board(world, stretch)
    finish_level(world)


@inlined
def _vary(world: World, key: int) -> None:
    """A wheel goes where its centre does, and keeps its size."""
    facing, middle_x, middle_y = 1 - 2 * below(key, 0, 2), world.rules.width // 2, world.rules.height // 2
    across = (
        facing * (1000 + below(key, 1, _MOST_GROWTH[0])),
        middle_x,
        between(key, 2, -_MOST_SHIFT[0], _MOST_SHIFT[0]),
    )
    down = 1000 + below(key, 3, _MOST_GROWTH[1]), middle_y, between(key, 4, -_MOST_SHIFT[1], _MOST_SHIFT[1])
    for index in range(world.rules.bodies):
        body = world.bodies[index]
        if is_mover(world, index) and motion_of(world, index).path == Path.ORBIT:
            x, y = wide(motion_of(world, index).x), wide(motion_of(world, index).y)
            new_x, dy = _moved(x, across), _moved(y, down) - y
            body.x, body.x2 = new_x + facing * (body.x - x), new_x + facing * (body.x2 - x)
            body.y, body.y2 = body.y + dy, body.y2 + dy
        else:
            body.x, body.x2 = _moved(body.x, across), _moved(body.x2, across)
            body.y, body.y2 = _moved(body.y, down), _moved(body.y2, down)
    for index in range(world.rules.motions):
        motion = world.motions[index]
        motion.dx, motion.turn = facing * motion.dx, facing * motion.turn
        if motion.path == Path.ORBIT:
            motion.x, motion.y = _moved(motion.x, across), _moved(motion.y, down)


@inlined
def _moved(place: int, change: tuple[int, int, int]) -> int:
    thousandths, middle, shift = change
    return middle + shift + div((wide(place) - middle) * thousandths, 1000)


def _labels(number: int) -> dict[str, str]:
    biome = get_args(Biome)[below(draw(_SALT, number), 4, len(get_args(Biome)))]
    return {"name": f"arcade-{number}-{list(DESIGNS)[design_of(number)]}", "biome": biome}


GENERATOR = Generator(
    _build,
    _labels,
    _ROW_SIZES,
    MOST_PEGS,
    designs=(_SHARED_COUNT, _DESIGN_COUNT),
    library=_library,
    settings=lambda: Settings.model_validate(SETTINGS),
    longest_cycle=_LONGEST_CYCLE,
)
