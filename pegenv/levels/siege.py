"""The `siege` family: a picture among a biome's fixtures, with pickups to collect and a quota to earn."""

from typing import NamedTuple

from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.building import begin_board, start_game
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.random import below, between, draw
from pegenv.kernel.rules.state import World
from pegenv.kernel.simd.workspace import Slot
from pegenv.levels.biomes import BIOMES, FIRST_PIECE, PIECES
from pegenv.levels.classic import picture_of
from pegenv.levels.grid import ROWS, place_grid
from pegenv.levels.pickups import MOST_PICKUPS, add_pickups, prove_pickups
from pegenv.levels.pieces import HOLE, place_piece
from pegenv.levels.presets import HARD, scaled
from pegenv.levels.siege_pegs import add_pegs, deal_kinds, settle_oranges, sketch_picture
from pegenv.levels.stretch import stretch_board
from pegenv.levels.validator import MAX_QUOTA_PERCENT, MIN_PEGS

RETRIES = 12
CALTROP_DISCOUNT = 3  # Percent of the quota, for each.
_BALLS, _SHARE, _FEWEST_ORANGES, _MOST_ORANGES = 10, 68, 13, 16  # The campaign sets its own.
_HOLE_PAYOUT = HOLE.coins
_BIOME_COUNT = len(BIOMES)
_SALT = 0x73696567  # Keeps these draws apart from other families' with the same number.
GRID, PICKUPS, PICTURE, FIXTURES, ORANGES, KINDS = range(6)  # A layout's streams of draws.


class Recipe(NamedTuple):
    """All that decides a siege level."""

    picture: int
    biome: int
    seed: int
    balls: int
    oranges: int
    pickups: int
    share: int  # The percentage of the pegs' and barrels' coins that goes into the quota.


@inlined
def siege_recipe(number: int) -> Recipe:
    key = draw(_SALT, number)
    biome, seed = below(key, 0, _BIOME_COUNT), draw(key, 3)
    oranges, pickups = between(key, 1, _FEWEST_ORANGES, _MOST_ORANGES), between(key, 2, 1, MOST_PICKUPS)
    return Recipe(picture_of(number), biome, seed, _BALLS, oranges, pickups, _SHARE)


@compiled
def build_siege(slot: Slot, recipe: Recipe, stretch: int) -> None:
    """Builds a valid level for the preset `normal`. Its game has yet to be started afresh."""
    world = slot.world
    for attempt in range(1 + RETRIES):
        key = draw(recipe.seed, attempt)
        if _lay_out(slot, recipe, key):
            stretch_board(world, stretch)
            start_game(world)
            if prove_pickups(slot, recipe.pickups, draw(key, PICKUPS), stretch):
                return
    raise RuntimeError("every layout of this siege level was rejected")


@compiled
def _lay_out(slot: Slot, recipe: Recipe, key: int) -> bool:
    """One attempt, unstretched. Makes the checks that the grid does not pass by construction."""
    world = slot.world
    begin_board(world)
    world.rules.balls = recipe.balls
    grid, picture_key = place_grid(draw(key, GRID)), draw(key, PICTURE)
    for row in range(ROWS):
        slot.taken[row] = 0
    add_pickups(slot, grid, recipe.pickups, draw(key, PICKUPS))
    sketch_picture(slot, recipe.picture, picture_key)
    for index in range(FIRST_PIECE[recipe.biome], FIRST_PIECE[recipe.biome + 1]):
        if not place_piece(world, slot.taken, grid, PIECES[index], draw(draw(key, FIXTURES), index)):
            return False
    add_pegs(world, slot.sketch, grid, recipe.picture, picture_key)
    if world.rules.bodies - world.rules.fixtures < max(MIN_PEGS, recipe.oranges):
        return False
    settle_oranges(world, recipe.oranges, draw(key, ORANGES))
    return _set_quota(world, deal_kinds(world, recipe.biome, draw(key, KINDS)), recipe.share)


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
