"""`pegenv show`: draw boards, in a picture or in the terminal."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from pegenv.boards import Board
from pegenv.cli.ascii_options import Cutoff, Dither, Exposure, Gamma, Ramp, ToneSplit, changed_settings
from pegenv.cli.common import progress_bar, refuse_unused, refuse_unwritable, say, tell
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
from pegenv.game import Game
from pegenv.levels.presets import Preset
from pegenv.levels.validator import findings_of, grouped
from pegenv.render.notes import marked_places
from pegenv.render.pictures import MAX_WIDTH, MIN_WIDTH, contact_sheet, png_bytes, scene_picture
from pegenv.render.scene import Scene, scene_of
from pegenv.render.terminal.screen import still
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings
from pegenv.support.errors import UserError, printable
from pegenv.support.files import write_atomically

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
            metavar="N",
            min=MIN_WIDTH,
            max=MAX_WIDTH,
            help=f"Pixels a board: {BOARD_WIDTH}, or {THUMBNAIL_WIDTH} on a contact sheet.",
        ),
    ] = None,
    numbers: Annotated[
        bool, typer.Option("--numbers", help="Number the pegs and fixtures in a picture, as `check` does.")
    ] = False,
    findings: Annotated[bool, typer.Option("--findings", help="Mark and list what `check` finds.")] = False,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**64 - 1, help="Deals a board's random_orange.")
    ] = 0,
    preset: PresetOption = Preset.NORMAL,
    stretch: StretchOption = 1.0,
    ramp: Ramp = DEFAULTS.ramp,
    cutoff: Cutoff = DEFAULTS.cutoff,
    dither: Dither = DEFAULTS.dither,
    exposure: Exposure = DEFAULTS.exposure,
    gamma: Gamma = DEFAULTS.gamma,
    tone_split: ToneSplit = DEFAULTS.tone_split,
) -> None:
    """Draw boards in the terminal, or as a picture with --out.

    Examples:
      # Draw a level in the terminal.
      pegenv show arcade:7
      # Number the pegs, and ring what `check` finds.
      pegenv show mine.toml --numbers --findings --out mine.png
      # A contact sheet of 48 levels.
      pegenv show campaign --out campaign.png
    """
    settings = AsciiSettings(ramp, cutoff, dither, exposure, gamma, tone_split)
    labels = board_labels(boards)
    refuse_idle_stretch(labels, stretch)
    if out is None:
        refuse_unused("without --out", width=width, numbers=numbers)
        _print(resolve_boards(boards, preset, stretch), settings, seed, findings)
        return
    refuse_unused("with --out", **changed_settings(settings))
    refuse_clashes([("--out", out)], labels)
    count = len(labels)
    width = width or (BOARD_WIDTH if count == 1 else THUMBNAIL_WIDTH)
    _check_picture(out, count, width)
    scenes = []
    for label, board in resolve_boards(boards, preset, stretch):
        scene, found = _opening(board, seed, findings)
        scenes.append((label, scene))
        for sentence in found:
            say(f"{label}: {sentence}")
    _save(scenes, out, width, numbers)


def _opening(board: Board, seed: int, with_findings: bool) -> tuple[Scene, list[str]]:
    """The start of a game, and if asked what `check` says of the board, with each place marked."""
    scene, found = scene_of(Game(board, seed=seed)), findings_of(board) if with_findings else []
    return replace(scene, marks=marked_places(scene, found)), grouped(found)


def _check_picture(out: Path, count: int, width: int) -> None:
    if out.suffix.lower() != ".png":
        raise UserError(f"{out}: a picture's name must end in .png")
    refuse_unwritable([out])
    if count > (most := MAX_SHEET_WIDTHS // width**2):
        raise UserError(
            f"a contact sheet holds at most {most:,} boards that are {width} pixels wide, not {count:,}; "
            "name fewer, or lower --width"
        )


def _print(boards: list[NamedBoard], settings: AsciiSettings, seed: int, findings: bool) -> None:
    for label, board in boards:
        if len(boards) > 1:
            print(printable(label))
        scene, found = _opening(board, seed, findings)
        print(still(scene, settings), *found, sep="\n")


def _save(scenes: list[tuple[str, Scene]], out: Path, width: int, numbers: bool) -> None:
    if len(scenes) == 1:
        picture = scene_picture(scenes[0][1], width, numbers=numbers)
    else:
        with progress_bar("Drawing", len(scenes)) as advance:
            picture = contact_sheet(scenes, width, advance, numbers=numbers)
    write_atomically(out, png_bytes(picture))
    tell(f"Wrote {out}")
