"""What the commands share: results go to standard output, and all else to standard error."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.markup import escape
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from pegenv.cli.endings import stop_if_interrupted
from pegenv.support.errors import UserError, printable
from pegenv.support.saving import is_read_only

out = Console(highlight=False, emoji=False)
err = Console(highlight=False, emoji=False, stderr=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
ForceFlag = Annotated[
    bool, typer.Option("--force", help="Replace a board or a replay that is there already.")
]


def plain(text: object) -> str:
    """A user's text, fit to stand in rich markup or a table's cell: it is shown and never obeyed."""
    return escape(printable(text))


def say(text: str) -> None:
    """A line of results, left for the terminal to wrap."""
    out.print(plain(text), soft_wrap=True)


def tell(text: str) -> None:
    """A message beside the results."""
    err.print(plain(text), soft_wrap=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def refuse_unwritable(files: Iterable[Path | None] = (), folder: Path | None = None) -> None:
    """Say now, rather than after all the work, that a result will have nowhere to go."""
    for path in filter(None, [*files, folder]):
        real = Path(os.path.realpath(path))
        nearest = next(place for place in (path, *real.parents) if place.exists())
        if nearest.is_dir() != (nearest != path or path == folder):
            raise UserError(
                f"{path}: cannot be written: {nearest} is a {'folder' if nearest.is_dir() else 'file'}"
            )
        if not os.access(nearest, os.W_OK) or (path.is_file() and is_read_only(path)):
            raise UserError(f"{path}: cannot be written: permission denied, as {nearest} is read-only")
        if path.is_file() and not os.access(real.parent, os.W_OK):  # A file is replaced by a draft beside it.
            raise UserError(f"{path}: cannot be written: permission denied, as {real.parent} is read-only")


def refuse_unused(reason: str, **given: object) -> None:
    """Refuse the first of these options that was given, as it would have no effect."""
    for name in filter(given.get, given):
        raise UserError(f"--{name.replace('_', '-')} has no effect {reason}; leave it out")


@contextmanager
def agents_output_to_stderr() -> Iterator[None]:
    """Keep what agents print out of the results, even if it comes from a C library or a child process."""
    with ExitStack() as stack:
        if sys.__stdout__ and sys.__stderr__:  # Either is None if it was closed at the start.
            sys.__stdout__.flush()
            results = os.dup(1)
            stack.callback(os.close, results)
            stack.callback(os.dup2, results, 1)
            stack.callback(sys.__stdout__.flush)
            os.dup2(2, 1)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield


@contextmanager
def progress_bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Give a function that advances a bar by so much. The bar shows only on a terminal."""
    if not err.is_terminal:
        yield lambda _amount: stop_if_interrupted()
        return
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, redirect_stdout=out.is_terminal) as bar:
        task = bar.add_task(plain(description), total=total)

        def advance(amount: float) -> None:
            stop_if_interrupted()
            bar.advance(task, amount)

        yield advance
