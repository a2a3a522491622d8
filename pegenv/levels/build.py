"""The table of families, and a level from its family and number: compiled, or as a `Board`."""

from enum import StrEnum
from numbers import Integral
from typing import Self

from pegenv.boards import Board
from pegenv.boards.packing import unpack, world_of
from pegenv.kernel.compiler import FunctionTable, compiled, entry
from pegenv.kernel.rules.building import start_game
from pegenv.kernel.simd.workspace import Slot, own_workspace
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Games, Rows, save_game
from pegenv.levels import campaign, classic
from pegenv.levels.arcade import layout as arcade
from pegenv.levels.generator import NO_LIBRARY, Generator
from pegenv.levels.presets import apply_preset, preset_named
from pegenv.levels.siege import layout as siege
from pegenv.levels.stretch import UNSTRETCHED
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import check_range, one_of, plain


class Family(StrEnum):
    """Another family, or another version of one, is a new file with a `Generator` and a line here."""

    CLASSIC = "classic", classic.GENERATOR
    SIEGE = "siege", siege.GENERATOR
    CAMPAIGN = "campaign", campaign.GENERATOR
    ARCADE = "arcade", arcade.GENERATOR

    generator: Generator

    def __new__(cls, name: str, *generator: Generator) -> Self:
        family = str.__new__(cls, name)
        family._value_, (family.generator,) = name, generator
        return family

    @property
    def number(self) -> int:
        """What stands for it in compiled code."""
        return list(Family).index(self)


BUILDERS = FunctionTable(
    {family.number: family.generator.build for family in Family},
    lambda: (own_workspace()[0].slots[0], 0, 0, NO_LIBRARY.games),
)
_build = BUILDERS.call


@compiled
def build_level(slot: Slot, builder: int, number: int, preset: int, stretch: int, library: Games) -> None:
    """Builds a level and starts its game. `builder` is a handle of BUILDERS; `stretch` is in thousandths."""
    _build(builder, (slot, number, stretch, library))
    slot.world.rules.physics = 1  # As they were released, whatever the library's boards have.
    apply_preset(slot.world, preset)
    start_game(slot.world)


@entry
def _build_and_save(
    workspace: Array, builder: int, number: int, preset: int, stretch: int, library: Games, games: Games
) -> None:
    build_level(workspace[0].slots[0], builder, number, preset, stretch, library)
    save_game(workspace[0].slots[0].world, games, 0, True)


def make_level(family: str, number: int, preset: str = "normal", stretch: float = 1.0) -> Board:
    """A generated level, the same on every machine: `make_level("siege", 7, preset="hard")`.

    Args:
        family: `"classic"`, `"siege"`, `"arcade"` or `"campaign"`.
        number: From 0 to 3 * 2^30 - 1, or from 1 to 48 in the campaign.
        preset: `"easy"`, `"normal"` or `"hard"`.
        stretch: From 1.0 to 1.5: how much wider the board is made.

    Raises:
        ValueError: A name is unknown, or a number is out of range.
    """
    chosen = Family(one_of(list(Family), family, "there is no level family"))
    numbers, number = chosen.generator.numbers, plain(number)
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) not in numbers:
        raise UserError(f"{family} levels are numbered {numbers[0]} to {numbers[-1]}, not {quote(number)}")
    check_range("stretch", stretch, 1.0, 1.5)
    rows = packed_level(chosen, int(number), preset, round(plain(stretch) * UNSTRETCHED))
    return unpack(world_of(rows), **chosen.generator.labels(int(number)))


def packed_level(family: Family, number: int, preset: str, stretch: int = UNSTRETCHED) -> Rows:
    """A new game on a level."""
    rows, library = Rows.blank(1, family.generator.row_sizes), family.generator.library(number)
    builder, preset_number = BUILDERS.handle(family.number), preset_named(preset).number
    _build_and_save(own_workspace(), builder, number, preset_number, stretch, library.games, rows.games)
    return rows
