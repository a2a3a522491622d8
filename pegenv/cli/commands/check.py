"""`pegenv check`: load boards and print what the validator finds."""

from contextlib import closing
from typing import NamedTuple

import typer

from pegenv.boards import Board
from pegenv.cli.common import JsonFlag, out, plain, print_json, say, tell
from pegenv.cli.endings import MISTAKE, print_error
from pegenv.cli.sources import Boards
from pegenv.levels.validator import Finding, findings_of, grouped
from pegenv.support.errors import BoardError, command_line

HAS_FINDINGS = 1  # the exit status


class Checked(NamedTuple):
    board: str
    findings: list[str]
    error: str | None = None  # why it could not be loaded
    cases: tuple[Finding, ...] = ()  # one by one


def check(boards: Boards, as_json: JsonFlag = False) -> None:
    """Look for pegs out of reach, places that destroy balls, and other flaws in boards.

    The exit status is 0 if there are none, 1 if there are findings, and 2 if a board cannot be loaded.

    Examples:
      pegenv check mine.toml      # say what is wrong with your board
      pegenv check boards --json  # every case, for each board in a folder
    """
    with closing(boards.load_each("Checking")) as loaded:
        results = [_check(label, board) for label, board in loaded]
    for result in results:
        if result.error:
            print_error(result.error)
        elif not as_json:
            _print(result)
    if as_json:
        print_json(
            [result._asdict() | {"cases": [case._asdict() for case in result.cases]} for result in results]
        )
    elif placed := [result for result in results if any(case.bodies or case.place for case in result.cases)]:
        tell(f"To see where: {command_line(['pegenv', 'show', placed[0].board, '--findings'])}")
    if any(result.error for result in results):
        raise typer.Exit(MISTAKE)
    if any(result.findings for result in results):
        raise typer.Exit(HAS_FINDINGS)


def _check(label: str, board: Board | BoardError) -> Checked:
    if isinstance(board, BoardError):
        return Checked(label, [], str(board))
    cases = findings_of(board)
    return Checked(label, grouped(cases), cases=tuple(cases))


def _print(result: Checked) -> None:
    count = len(result.findings)
    summary = f"[yellow]{count} finding{'s' * (count > 1)}[/]" if count else "[green]ok[/]"
    out.print(f"{plain(result.board)}: {summary}", soft_wrap=True)
    for finding in result.findings:
        say(f"  {finding}")
