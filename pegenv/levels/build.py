"""A level from its family and number: compiled for the environments, and as a `Board` for everyone else."""

from enum import IntEnum
from numbers import Integral, Real

from pegenv.boards import Board
from pegenv.boards.packing import unpack
from pegenv.errors import UserError, member_named, quote
from pegenv.kernel.compiler import compiled, entry
from pegenv.kernel.rules.building import start_game
from pegenv.kernel.rules.records import Array
from pegenv.kernel.simd.workspace import Slot, own_workspace
from pegenv.kernel.storage import row_size
from pegenv.levels.biomes import BIOMES, MOST_FIXTURES
from pegenv.levels.campaign import STAGES, campaign_recipe
from pegenv.levels.classic import MOST_PEGS, PICTURES, SPLIT_SIZE, SPLITS, build_classic, picture_of
from pegenv.levels.pickups import MOST_PICKUPS
from pegenv.levels.presets import apply_preset, preset_named
from pegenv.levels.siege import build_siege, siege_recipe
from pegenv.levels.stretch import UNSTRETCHED, stretch_board
from pegenv.tables import plain


class Family(IntEnum):
    CLASSIC = 0
    SIEGE = 1
    CAMPAIGN = 2


NUMBERS = {
    Family.CLASSIC: range(len(SPLITS) * SPLIT_SIZE),
    Family.SIEGE: range(len(SPLITS) * SPLIT_SIZE),
    Family.CAMPAIGN: range(1, len(STAGES) + 1),
}
_SIEGE_FIXTURES = MOST_FIXTURES + MOST_PICKUPS
_SIEGE_ROW = row_size(MOST_PEGS + _SIEGE_FIXTURES, _SIEGE_FIXTURES)
ROW_SIZES = {Family.CLASSIC: row_size(MOST_PEGS, 0), Family.SIEGE: _SIEGE_ROW, Family.CAMPAIGN: _SIEGE_ROW}


def family_named(name: str) -> Family:
    return member_named(Family, name, "level family")


@compiled
def build_level(slot: Slot, family: int, number: int, preset: int, stretch: int) -> None:
    """Builds a level and starts its game. `stretch` is in thousandths."""
    world = slot.world
    if family == Family.CLASSIC:
        build_classic(world, number)
        stretch_board(world, stretch)
    else:
        recipe = siege_recipe(number) if family == Family.SIEGE else campaign_recipe(number)
        build_siege(slot, recipe, stretch)
    apply_preset(world, preset)
    start_game(world)


@entry
def _build_in_first_slot(workspace: Array, family: int, number: int, preset: int, stretch: int) -> None:
    build_level(workspace[0].slots[0], family, number, preset, stretch)


def make_level(family: str, number: int, preset: str = "normal", stretch: float = 1.0) -> Board:
    """Level `number` of `"classic"`, `"siege"` or `"campaign"` (1 to 48), the same on every machine.

    `preset` is `"easy"`, `"normal"` or `"hard"`. `stretch`, from 1.0 to 1.5, widens the board.
    """
    kind = family_named(family)
    numbers, number = NUMBERS[kind], plain(number)
    factor: float = plain(stretch)
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) not in numbers:
        raise UserError(f"{family} levels are numbered {numbers[0]} to {numbers[-1]}, not {quote(number)}")
    if not isinstance(factor, Real) or not 1 <= factor <= 1.5:
        raise UserError(f"stretch must be from 1.0 to 1.5, not {quote(stretch)}")
    workspace = own_workspace()
    _build_in_first_slot(
        workspace, kind.value, int(number), preset_named(preset).number, round(factor * UNSTRETCHED)
    )
    return unpack(workspace[0].slots[0].world, **_labels(kind, int(number)))


def _labels(family: Family, number: int) -> dict[str, str]:
    if family == Family.CAMPAIGN:
        stage = STAGES[number - 1]
        return {"name": stage.name, "biome": list(BIOMES)[stage.recipe(number).biome]}
    name = f"{family.name.lower()}-{number}-{list(PICTURES)[picture_of(number)]}"
    if family == Family.CLASSIC:
        return {"name": name}
    return {"name": name, "biome": list(BIOMES)[siege_recipe(number).biome]}
