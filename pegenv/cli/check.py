"""`pegenv check`: load boards and print what the validator finds."""

from typing import NamedTuple

import typer

import pegenv
from pegenv.cli.common import JsonFlag, out, plain, print_json, progress_bar
from pegenv.cli.endings import MISTAKE, print_error
from pegenv.cli.sources import (
    BoardsArgument,
    Preset,
    PresetOption,
    StretchOption,
    board_labels,
    refuse_idle_stretch,
    resolve_board,
)
from pegenv.errors import BoardError

HAS_FINDINGS = 1  # the exit status
SHOWN_FINDINGS = 20  # to a board; --json has them all


class Verdict(NamedTuple):
    board: str
    findings: list[str]
    error: str | None = None  # why it could not be loaded


def check(
    boards: BoardsArgument,
    preset: PresetOption = Preset.normal,
    stretch: StretchOption = 1.0,
    as_json: JsonFlag = False,
) -> None:
    """Look for overlaps, narrow gaps and other flaws in boards.

    The exit status is 0 if there are none, 1 if there are findings, and 2 if a board cannot be loaded.
    """
    labels = board_labels(boards)
    refuse_idle_stretch(labels, stretch)
    verdicts = []
    with progress_bar("Checking", len(labels)) as advance:
        for label in labels:
            verdicts.append(_judge(label, preset, stretch))
            advance(1)
    for verdict in verdicts:
        if verdict.error:
            print_error(verdict.error)
        elif not as_json:
            _print(verdict)
    if as_json:
        print_json([verdict._asdict() for verdict in verdicts])
    if any(verdict.error for verdict in verdicts):
        raise typer.Exit(MISTAKE)
    if any(verdict.findings for verdict in verdicts):
        raise typer.Exit(HAS_FINDINGS)


def _judge(label: str, preset: str, stretch: float) -> Verdict:
    try:
        board = resolve_board(label, preset, stretch)
    except BoardError as error:  # One broken file should not hide the news of the others.
        return Verdict(label, [], str(error))
    return Verdict(label, list(pegenv.check_board(board)))


def _print(verdict: Verdict) -> None:
    count = len(verdict.findings)
    summary = f"[yellow]{count} finding{'s' * (count > 1)}[/]" if count else "[green]ok[/]"
    out.print(f"{plain(verdict.board)}: {summary}", soft_wrap=True)
    for finding in verdict.findings[:SHOWN_FINDINGS]:
        out.print(f"  {plain(finding)}", soft_wrap=True)
    if count > SHOWN_FINDINGS:
        out.print(f"  and {count - SHOWN_FINDINGS:,} more; --json lists them all")
