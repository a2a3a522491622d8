"""`pegenv export`: write a board to a file, to edit."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli.common import tell
from pegenv.cli.outputs import refuse_clashes
from pegenv.cli.sources import BoardArgument, Preset, PresetOption, StretchOption, board_labels, resolve_board


def export(
    board: BoardArgument,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write it: .toml, .json, .tmx or .tmj.")
    ],
    preset: PresetOption = Preset.NORMAL,
    stretch: StretchOption = 1.0,
) -> None:
    """Write a generated level, or any other board, as a file to edit."""
    refuse_clashes([("export", file)], board_labels([board], stretch))
    resolve_board(board, preset, stretch).save(file)
    tell(f"Wrote {file}")
