"""Easy, normal and hard. A preset only scales a finished board, so it cannot make one invalid."""

from enum import StrEnum
from typing import Self

from pegenv.boards import Board
from pegenv.kernel.compiler import compiled, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.building import finish_level
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.state.world import MAX_QUOTA, NO_MOTION, NO_QUOTA, World
from pegenv.support.tables import one_of


class Preset(StrEnum):
    """Each with the rank that the viewer shows for it, and what it does in words for a user."""

    EASY = "easy", "Squire", "no caltrops and a lower quota"
    NORMAL = "normal", "Knight", "as designed"
    HARD = "hard", "Warlord", "a ball fewer and a higher quota"

    rank: str
    summary: str

    def __new__(cls, name: str, rank: str = "", summary: str = "") -> Self:
        preset = str.__new__(cls, name)
        preset._value_, preset.rank, preset.summary = name, rank, summary
        return preset

    @property
    def number(self) -> int:
        """What stands for it in compiled code."""
        return list(Preset).index(self)


_EASY, HARD = Preset.EASY.number, Preset.HARD.number


_BY_NAME = {str(preset): preset for preset in Preset} | {preset.rank.lower(): preset for preset in Preset}


def preset_named(name: str) -> Preset:
    """By its own name or its rank, in any case."""
    return _BY_NAME[one_of(_BY_NAME, name, "there is no preset")]


def preset_name(name: str) -> str:
    """The name that is stored: `easy` for `Squire`."""
    return preset_named(name).value


@inlined
def scaled(preset: int, balls: int, quota: int) -> tuple[int, int]:
    """The balls and the quota under a preset."""
    if preset == _EASY:
        return balls, max(1, quota * 80 // 100)
    if preset == HARD:
        return max(1, balls - 1), min(MAX_QUOTA, quota * 118 // 100)
    return balls, quota


@compiled
def apply_preset(world: World, preset: int) -> None:
    """For a finished level in a world's draft, before its game starts."""
    rules = world.rules
    rules.balls, quota = scaled(preset, rules.balls, rules.quota)
    if rules.quota != NO_QUOTA:
        rules.quota = quota
    if preset == _EASY:
        kept = 0
        for index in range(rules.bodies):
            if world.bodies[index].kind != Kind.CALTROP:
                world.bodies[kept], world.states[kept] = world.bodies[index], world.states[index]
                world.motion_of[kept] = world.motion_of[index] if index < rules.movers_end else NO_MOTION
                if index < rules.fixtures:
                    world.fixtures[kept] = world.fixtures[index]
                if rules.bounces:
                    world.bounces[kept] = world.bounces[index]
                kept += 1
        rules.movers_end, rules.bounces = min(wide(rules.movers_end), kept), min(wide(rules.bounces), kept)
        rules.fixtures, rules.bodies = rules.fixtures - (rules.bodies - kept), kept
        finish_level(world)


def with_preset(board: Board, name: str) -> Board:
    """The same for a designer's board."""
    preset = preset_named(name)
    if preset == Preset.NORMAL:
        return board
    balls, quota = scaled(preset.number, board.balls, board.quota)
    fixtures = [fixture for fixture in board.fixtures if preset != Preset.EASY or fixture.kind != "caltrop"]
    return board.replace(
        balls=balls, quota=quota if board.objective == "quota" else board.quota, fixtures=fixtures
    )
