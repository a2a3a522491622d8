"""What a BOARD argument stands for: a file, a folder of files, or generated levels."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from pegenv.boards import Board, board_files, load_board
from pegenv.cli.common import refuse_unused
from pegenv.envs.task.plug_ins import BoardGenerator
from pegenv.levels.build import Family, make_level
from pegenv.levels.presets import Preset, preset_named, with_preset
from pegenv.support.errors import UserError, quote, suggest

MAX_BOARDS = 10_000  # to one command
FAMILIES = [family.name.lower() for family in Family]
WHOLE_CAMPAIGN = "campaign:1-48"
PRESET_HELP = " ".join(f"{preset} or {preset.rank.lower()}: {preset.summary}." for preset in Preset)

_LEVELS = re.compile(r"([a-z]{2,}):(\d{1,20})(?:-(\d{1,20}))?", re.ASCII | re.IGNORECASE)
_OWN_LEVELS = re.compile(r"([\w.]+:[\w.]+):([0-9]{1,20})(?:-([0-9]{1,20}))?")  # Of module:function.


def preset_option(show_default: bool | str = True) -> Any:
    def parse(name: str) -> Preset:
        try:
            return preset_named(name)
        except UserError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(parser=parse, metavar="NAME", help=PRESET_HELP, show_default=show_default)


PresetOption = Annotated[Preset, preset_option()]
BoardArgument = Annotated[
    str, typer.Argument(metavar="BOARD", help="A board's file, or a level such as classic:7 or campaign:3.")
]
BoardsArgument = Annotated[
    list[str],
    typer.Argument(metavar="BOARD", help="Files, folders of files, classic:7, siege:0-99 or campaign."),
]
StretchOption = Annotated[
    float, typer.Option(metavar="X", help="How much wider generated levels are, from 1.0 to 1.5.")
]


class NamedBoard(NamedTuple):
    label: str  # a path or `family:number`, and so itself a BOARD argument
    board: Board


def resolve_boards(
    arguments: Iterable[str], preset: str = Preset.NORMAL, stretch: float = 1.0
) -> list[NamedBoard]:
    """Every board that the arguments name, in order. A designer's board is never stretched."""
    return [NamedBoard(label, _load(label, preset, stretch)) for label in board_labels(arguments)]


def resolve_board(argument: str, preset: str = Preset.NORMAL, stretch: float = 1.0) -> Board:
    """The board of an argument that must name only one."""
    labels = board_labels([argument])
    if len(labels) > 1:
        raise UserError(f"{argument} is {len(labels)} boards; name one of them, such as {labels[0]}")
    return _load(labels[0], preset, stretch)


def board_labels(arguments: Iterable[str], stretch: float = 1.0) -> list[str]:
    """Spell out folders and ranges, a label a board, without loading any. Some must take a `stretch`."""
    labels: list[str] = []
    for argument in arguments:
        labels += _labels(argument)
        if len(labels) > MAX_BOARDS:
            raise UserError(
                f"{argument}: that is more than the limit of {MAX_BOARDS:,} boards to one command"
            )
    refuse_idle_stretch(labels, stretch)
    return labels


def refuse_idle_stretch(labels: Iterable[str], stretch: float) -> None:
    if not any(map(_LEVELS.fullmatch, labels)):
        refuse_unused("on a board's file, only on generated levels", stretch=stretch != 1)


def _labels(argument: str) -> Sequence[str]:
    if argument and Path(argument).is_dir():
        return [str(path) for path in board_files(argument)]
    if (own := _OWN_LEVELS.fullmatch(argument)) and not Path(argument).exists():
        return _numbered(argument, own[1], int(own[2]), int(own[3] or own[2]))
    if Path(argument).suffix or (argument and Path(argument).exists()):
        return [argument]
    levels = _LEVELS.fullmatch(WHOLE_CAMPAIGN if argument.lower() == "campaign" else argument)
    if levels is None:
        raise UserError(
            f"{quote(argument)} is no file or folder; "
            "generated levels are written classic:7, siege:0-99, arcade:7, campaign:3 or campaign"
        )
    family, first, last = levels[1].lower(), int(levels[2]), int(levels[3] or levels[2])
    if family not in FAMILIES:
        raise UserError(f"{argument}: there is no such family of levels; {suggest(family, FAMILIES)}")
    return _numbered(argument, family, first, last)


def _numbered(argument: str, family: str, first: int, last: int) -> list[str]:
    if last < first:
        raise UserError(f"{argument}: the range runs backward; write {family}:{last}-{first}")
    return [f"{family}:{number}" for number in range(first, min(last, first + MAX_BOARDS) + 1)]


def _load(label: str, preset: str, stretch: float) -> Board:
    if level := _LEVELS.fullmatch(label):
        return make_level(level[1], int(level[2]), preset, stretch)
    if (own := _OWN_LEVELS.fullmatch(label)) and not Path(label).exists():
        return with_preset(BoardGenerator(own[1])(int(own[2])), preset)
    return with_preset(load_board(label), preset)
