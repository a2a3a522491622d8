"""A siege level from its number: a design is drawn, and laid out until a layout passes the checks."""

from typing import NamedTuple

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.building import begin_board, finish_level, start_game
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.random import below, between, draw
from pegenv.kernel.simd.workspace import Slot
from pegenv.kernel.state.storage import Games, row_sizes
from pegenv.kernel.state.world import World
from pegenv.levels.classic import MOST_PEGS, PICTURE_COUNTS, PICTURES, picture_of
from pegenv.levels.generator import Generator
from pegenv.levels.presets import HARD, scaled
from pegenv.levels.siege.biomes import BIOMES, FIRST_TEMPLATE, HOLE, MOST_FIXTURES, MOST_MOVERS, TEMPLATES
from pegenv.levels.siege.fixtures import place_fixture
from pegenv.levels.siege.grid import ROWS, place_grid
from pegenv.levels.siege.pegs import add_pegs, draw_kinds, settle_oranges, sketch_picture
from pegenv.levels.siege.pickups import MOST_PICKUPS, add_pickups, prove_pickups
from pegenv.levels.stretch import stretch_board
from pegenv.levels.validator import MAX_QUOTA_PERCENT, MIN_PEGS

RETRIES = 12
CALTROP_DISCOUNT = 3  # Percent of the quota, for each.
_BALLS, _SHARE, _FEWEST_ORANGES, _MOST_ORANGES = 10, 68, 13, 16  # The campaign sets its own.
_HOLE_PAYOUT = HOLE.coins
_BIOME_COUNT = len(BIOMES)
_SALT = 0x73696567  # Keeps these draws apart from other families' with the same number.
GRID, PICKUPS, PICTURE, FIXTURES, ORANGES, KINDS = range(6)  # A layout's streams of draws.


class Design(NamedTuple):
    """All that decides a siege level."""

    picture: int
    biome: int
    seed: int
    balls: int
    oranges: int
    pickups: int
    share: int  # The percentage of the pegs' and barrels' coins that goes into the quota.


@inlined
def siege_design(number: int) -> Design:
    key = draw(_SALT, number)
    biome, seed = below(key, 0, _BIOME_COUNT), draw(key, 3)
    oranges, pickups = between(key, 1, _FEWEST_ORANGES, _MOST_ORANGES), between(key, 2, 1, MOST_PICKUPS)
    return Design(picture_of(number), biome, seed, _BALLS, oranges, pickups, _SHARE)


@compiled
def build_siege(slot: Slot, design: Design, stretch: int) -> None:
    """Builds a valid level for the preset `normal`. Its game has yet to be started afresh."""
    world = slot.world
    for attempt in range(1 + RETRIES):
        key = draw(design.seed, attempt)
        if _lay_out(slot, design, key):
            stretch_board(world, stretch)
            finish_level(world)
            start_game(world)
            if prove_pickups(slot, design.pickups, draw(key, PICKUPS), stretch):
                return
    raise RuntimeError("every layout of this siege level was rejected")


@compiled
def _lay_out(slot: Slot, design: Design, key: int) -> bool:
    """One attempt, unstretched. Makes the checks that the grid does not pass by construction."""
    world = slot.world
    begin_board(world)
    world.rules.balls = design.balls
    grid, picture_key = place_grid(draw(key, GRID)), draw(key, PICTURE)
    for row in range(ROWS):
        slot.taken[row] = 0
    add_pickups(slot, grid, design.pickups, draw(key, PICKUPS))
    sketch_picture(slot, design.picture, picture_key)
    for index in range(FIRST_TEMPLATE[design.biome], FIRST_TEMPLATE[design.biome + 1]):
        if not place_fixture(world, slot.taken, grid, TEMPLATES[index], draw(draw(key, FIXTURES), index)):
            return False
    add_pegs(world, slot.sketch, grid, design.picture, picture_key)
    if world.rules.bodies - world.rules.fixtures < max(MIN_PEGS, design.oranges):
        return False
    settle_oranges(world, design.oranges, draw(key, ORANGES))
    return _set_quota(world, draw_kinds(world, design.biome, draw(key, KINDS)), design.share)


@inlined
def _set_quota(world: World, peg_coins: int, share: int) -> bool:
    """Returns whether the quota is within reach even on `hard`."""
    rules, field, best_hole, caltrops = world.rules, peg_coins, 0, 0
    for index in range(rules.fixtures):
        kind, coins = world.bodies[index].kind, wide(world.fixtures[index].coins)
        field += coins * (kind == Kind.BARREL)
        best_hole = max(best_hole, coins * (kind == Kind.HOLE))
        caltrops += kind == Kind.CALTROP
    expected = field * share // 100 + rules.balls * _HOLE_PAYOUT
    rules.quota = expected * (100 - CALTROP_DISCOUNT * caltrops) // 100
    hard_balls, hard_quota = scaled(HARD, rules.balls, rules.quota)
    return 100 * hard_quota <= MAX_QUOTA_PERCENT * (field + hard_balls * best_hole)


@inlined
def _build(slot: Slot, number: int, stretch: int, library: Games) -> None:
    build_siege(slot, siege_design(number), stretch)


def _labels(number: int) -> dict[str, str]:
    design = siege_design(number)
    return {"name": f"siege-{number}-{list(PICTURES)[design.picture]}", "biome": list(BIOMES)[design.biome]}


_FIXTURES = MOST_FIXTURES + MOST_PICKUPS
MOST_BODIES = MOST_PEGS + _FIXTURES
ROW_SIZES = row_sizes(MOST_BODIES, _FIXTURES, _FIXTURES, MOST_MOVERS)
GENERATOR = Generator(_build, _labels, ROW_SIZES, MOST_BODIES, designs=PICTURE_COUNTS)
