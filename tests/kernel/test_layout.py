"""The kernel's three folders keep to their jobs, and the table of kinds to its released numbers."""

import ast
from pathlib import Path

import numpy as np
import pytest

from pegenv import Game, make_level
from pegenv.boards.packing import pack, world_of
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.rules.shot import begin_shot, play_shot, take_aim
from pegenv.kernel.state.world import BALL, SHOT

ROOT = Path(__file__).parents[2]
KERNEL = ROOT / "pegenv" / "kernel"


def imported_by(paths):
    """Every dotted name that some files import. Relative ones are spelt out."""
    for path in paths:
        package = path.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) - node.level + 1] if node.level else ()
                yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)


def starting_with(prefixes, names):
    return sorted({name for name in names if name.startswith(prefixes)})


def test_only_the_compiler_knows_numba():
    inside = set((KERNEL / "compiler").glob("*.py"))
    outside = set((ROOT / "pegenv").rglob("*.py")) - inside
    assert starting_with(("numba", "llvmlite"), imported_by(inside))
    assert starting_with(("numba", "llvmlite"), imported_by(outside)) == []


def test_the_rules_use_nothing_that_only_a_cpu_has():
    names = starting_with("pegenv", imported_by((KERNEL / "rules").glob("*.py")))
    own = starting_with(("pegenv.kernel.rules.", "pegenv.kernel.state."), names)
    borrowed = {name.removeprefix("pegenv.kernel.compiler.") for name in names if name not in own}
    integers = {f"scalars.{name}" for name in ("div", "members", "wide", "wrapping_multiply_add")}
    assert borrowed == {"by_number", "compiled", "inlined", "shared"} | integers


def test_a_shot_is_played_in_under_two_kilobytes_beside_its_board():
    board, shot, balls = make_level("siege", 3), np.zeros(1, SHOT)[0], np.zeros(1, BALL)
    expected = Game(board).shoot(30000, 3, 60000)
    rows = pack(board)
    world = world_of(rows)
    take_aim(shot, 0, 30000, 3, 60000, 0)
    begin_shot(world, shot, balls, NO_LIMIT)
    play_shot(world, shot, balls)
    assert (world.progress.players[0].score, world.progress.clock) == (expected.reward, expected.ticks)
    assert shot.nbytes + balls.nbytes < 2048


@pytest.mark.parametrize(
    ("first", "names"),
    [
        (0, "fragile normal sturdy shop gate vault"),
        (6, "block barrel gargoyle cog drawbridge portcullis cart caltrop hole pickup"),
    ],
)
def test_the_released_kinds_keep_their_numbers(first, names):
    kinds = [Kind[name.upper()] for name in names.split()]
    assert kinds == list(range(first, first + len(kinds)))
    assert {kind.traits.is_peg for kind in kinds} == {first == 0}
