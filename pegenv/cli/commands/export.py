"""`pegenv export`: write a board to a file, to edit."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli.common import ForceFlag, tell
from pegenv.cli.outputs import refuse_clashes
from pegenv.cli.sources import BoardArgument, Preset, PresetOption, StretchOption, board_labels, resolve_board
from pegenv.kernel.rules.constants import PHYSICS
from pegenv.support.saving import claimed


def export(
    board: BoardArgument,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write it: .toml, .json, .tmx or .tmj.")
    ],
    preset: PresetOption = Preset.NORMAL,
    stretch: StretchOption = 1.0,
    force: ForceFlag = False,
) -> None:
    """Write a generated level, or any other board, as a file to edit.

    Examples:
      pegenv export siege:7 mine.toml  # start a board of your own from a level
      pegenv export arcade:7 mine.tmx  # the same, to edit in Tiled
    """
    refuse_clashes([("export", file)], board_labels([board], stretch), force)
    loaded = resolve_board(board, preset, stretch)
    if not Path(board).exists():  # A generated level keeps its id's rules, but this is now the designer's.
        loaded = loaded.replace(physics=PHYSICS)
    with claimed(file, force):
        loaded.save(file)
    tell(f"Wrote {file}")
