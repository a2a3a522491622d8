"""What a BOARD argument stands for: a file, a folder of files, or generated levels."""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from pegenv.boards import Board, board_files, load_board
from pegenv.cli.common import progress_bar, refuse_unused
from pegenv.envs.task.plug_ins import BoardGenerator
from pegenv.levels.build import Family, make_level
from pegenv.levels.presets import Preset, preset_named, with_preset
from pegenv.support.errors import BoardError, UserError, quote, suggest

MAX_BOARDS = 10_000  # to one command
FAMILIES = [family.name.lower() for family in Family]
WHOLE_CAMPAIGN = "campaign:1-48"
PRESET_HELP = " ".join(f"{preset} or {preset.rank.lower()}: {preset.summary}." for preset in Preset)

# A family is built in, or a user's module:function.
_LEVELS = re.compile(r"([A-Za-z]{2,}|[\w.]+:[\w.]+):([0-9]{1,20})(?:-([0-9]{1,20}))?")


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
StretchOption = Annotated[
    float, typer.Option(metavar="X", help="How much wider generated levels are, from 1.0 to 1.5.")
]


@dataclass(frozen=True)
class Boards:
    """The boards of a command that takes many."""

    boards: Annotated[
        list[str],
        typer.Argument(metavar="BOARD", help="Files, folders of files, classic:7, siege:0-99 or campaign."),
    ]
    preset: PresetOption = Preset.NORMAL
    stretch: StretchOption = 1.0

    @cached_property
    def labels(self) -> list[str]:
        return board_labels(self.boards, self.stretch)

    def load_each(self, description: str) -> Generator[tuple[str, Board | BoardError], None, None]:
        """Under a progress bar. One broken file should not hide the news of the others."""
        with progress_bar(description, len(self.labels)) as advance:
            for label in self.labels:
                try:
                    yield label, _load(label, self.preset, self.stretch)
                except BoardError as error:
                    yield label, error
                advance(1)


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
    if not any(level and level[1] in FAMILIES for level in map(_LEVELS.fullmatch, labels)):
        refuse_unused("on a board's file, only on generated levels", stretch=stretch != 1)
    return labels


def _labels(argument: str) -> list[str]:
    path, exists = Path(argument), argument and Path(argument).exists()
    if exists and path.is_dir():
        return [str(file) for file in board_files(path)]
    levels = _LEVELS.fullmatch(WHOLE_CAMPAIGN if argument.lower() == "campaign" else argument)
    if exists or (path.suffix and not levels):
        return [argument]
    if levels is None:
        raise UserError(
            f"{quote(argument)} is no file or folder; "
            "generated levels are written classic:7, siege:0-99, arcade:7, campaign:3 or campaign"
        )
    family, first, last = levels[1], int(levels[2]), int(levels[3] or levels[2])
    if ":" not in family:
        family = family.lower()
        if family not in FAMILIES:
            raise UserError(f"{argument}: there is no such family of levels; {suggest(family, FAMILIES)}")
    if last < first:
        raise UserError(f"{argument}: the range runs backward; write {family}:{last}-{first}")
    return [f"{family}:{number}" for number in range(first, min(last, first + MAX_BOARDS) + 1)]


def _load(label: str, preset: str, stretch: float) -> Board:
    level = _LEVELS.fullmatch(label)
    if level and level[1] in FAMILIES:
        return make_level(level[1], int(level[2]), preset, stretch)
    if level and not Path(label).exists():
        return with_preset(BoardGenerator(level[1])(int(level[2])), preset)
    return with_preset(load_board(label), preset)
