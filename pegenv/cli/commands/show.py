"""`pegenv show`: draw boards, in a picture or in the terminal."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli.ascii_options import AsciiOptions
from pegenv.cli.common import progress_bar, refuse_unused, refuse_unwritable, say, tell
from pegenv.cli.outputs import refuse_clashes
from pegenv.cli.sources import Boards, resolve_boards
from pegenv.game import Game
from pegenv.levels.validator import findings_of, grouped
from pegenv.render.notes import marked_places
from pegenv.render.pictures import MAX_WIDTH, MIN_WIDTH, contact_sheet, scene_picture
from pegenv.render.scene import Scene, scene_of
from pegenv.render.terminal.screen import still
from pegenv.support.errors import UserError
from pegenv.support.saving import atomic_path, saving

BOARD_WIDTH, THUMBNAIL_WIDTH = 948, 300
MAX_SHEET_WIDTHS = 400 * THUMBNAIL_WIDTH**2  # Boards times their width squared: about 50 million pixels.


def show(
    boards: Boards,
    terminal: AsciiOptions,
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
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Deals a board's random_orange.")] = 0,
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
    count, openings = len(boards.labels), _openings(boards, seed % 2**64, findings)
    if out is None:
        refuse_unused("without --out", width=width, numbers=numbers)
        for label, scene, found in openings:
            if count > 1:
                say(label)
            print(still(scene, terminal.settings()), *found, sep="\n")
        return
    terminal.refuse_settings("with --out")
    refuse_clashes([("--out", out)], boards.labels)
    width = width or (BOARD_WIDTH if count == 1 else THUMBNAIL_WIDTH)
    _check_picture(out, count, width)
    scenes = []
    for label, scene, found in openings:
        scenes.append((label, scene))
        for sentence in found:
            say(f"{label}: {sentence}")
    if count == 1:
        picture = scene_picture(scene, width, numbers=numbers)
    else:
        with progress_bar("Drawing", count) as advance:
            picture = contact_sheet(scenes, width, advance, numbers=numbers)
    with saving(), atomic_path(out) as draft:
        picture.save(draft, "PNG")
    tell(f"Wrote {out}")


def _openings(boards: Boards, seed: int, with_findings: bool) -> Iterator[tuple[str, Scene, list[str]]]:
    """The start of a game, and if asked what `check` says of the board, with each place marked."""
    for label, board in resolve_boards(boards.labels, boards.preset, boards.stretch):
        scene, found = scene_of(Game(board, seed=seed)), findings_of(board) if with_findings else []
        yield label, replace(scene, marks=marked_places(scene, found)), grouped(found)


def _check_picture(out: Path, count: int, width: int) -> None:
    if out.suffix.lower() != ".png":
        raise UserError(f"{out}: a picture's name must end in .png")
    refuse_unwritable([out])
    if count > (most := MAX_SHEET_WIDTHS // width**2):
        raise UserError(
            f"a contact sheet holds at most {most:,} boards that are {width} pixels wide, not {count:,}; "
            "name fewer, or lower --width"
        )
