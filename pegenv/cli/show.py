"""`pegenv show`: draw boards, in a picture or in the terminal."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli.ascii_options import Cutoff, Dither, Exposure, Gamma, Ramp, ToneSplit, changed_settings
from pegenv.cli.common import progress_bar, refuse_unused, refuse_unwritable, tell
from pegenv.cli.outputs import refuse_clashes
from pegenv.cli.sources import (
    BoardsArgument,
    NamedBoard,
    PresetOption,
    StretchOption,
    board_labels,
    refuse_idle_stretch,
    resolve_boards,
)
from pegenv.errors import UserError, printable
from pegenv.files import write_atomically
from pegenv.game import Game
from pegenv.levels.presets import Preset
from pegenv.render.pictures import MAX_WIDTH, MIN_WIDTH, board_picture, contact_sheet, png_bytes
from pegenv.render.scene import scene_of
from pegenv.render.terminal.screen import still
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings

BOARD_WIDTH, THUMBNAIL_WIDTH = 948, 300
MAX_SHEET_WIDTHS = 400 * THUMBNAIL_WIDTH**2  # Boards times their width squared: about 50 million pixels.


def show(
    boards: BoardsArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Write a picture: a contact sheet for many boards."),
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(
            min=MIN_WIDTH,
            max=MAX_WIDTH,
            help=f"Pixels a board: {BOARD_WIDTH}, or {THUMBNAIL_WIDTH} on a contact sheet.",
        ),
    ] = None,
    preset: PresetOption = Preset.NORMAL,
    stretch: StretchOption = 1.0,
    ramp: Ramp = DEFAULTS.ramp,
    cutoff: Cutoff = DEFAULTS.cutoff,
    dither: Dither = DEFAULTS.dither,
    exposure: Exposure = DEFAULTS.exposure,
    gamma: Gamma = DEFAULTS.gamma,
    tone_split: ToneSplit = DEFAULTS.tone_split,
) -> None:
    """Draw boards in the terminal, or as a picture with --out."""
    settings = AsciiSettings(ramp, cutoff, dither, exposure, gamma, tone_split)
    labels = board_labels(boards)
    refuse_idle_stretch(labels, stretch)
    if out is None:
        refuse_unused("without --out", width=width)
        _print(resolve_boards(boards, preset, stretch), settings)
        return
    refuse_unused("with --out", **changed_settings(settings))
    refuse_clashes([("--out", out)], labels)
    count = len(labels)
    width = width or (BOARD_WIDTH if count == 1 else THUMBNAIL_WIDTH)
    _check_picture(out, count, width)
    _save(resolve_boards(boards, preset, stretch), out, width)


def _check_picture(out: Path, count: int, width: int) -> None:
    if out.suffix.lower() != ".png":
        raise UserError(f"{out}: a picture's name must end in .png")
    refuse_unwritable([out])
    if count > (most := MAX_SHEET_WIDTHS // width**2):
        raise UserError(
            f"a contact sheet holds at most {most:,} boards that are {width} pixels wide, not {count:,}; "
            "name fewer, or lower --width"
        )


def _print(boards: list[NamedBoard], settings: AsciiSettings) -> None:
    for label, board in boards:
        if len(boards) > 1:
            print(printable(label))
        print(still(scene_of(Game(board)), settings))


def _save(boards: list[NamedBoard], out: Path, width: int) -> None:
    if len(boards) == 1:
        picture = board_picture(boards[0].board, width)
    else:
        with progress_bar("Drawing", len(boards)) as advance:
            picture = contact_sheet(boards, width, advance)
    write_atomically(out, png_bytes(picture))
    tell(f"Wrote {out}")
