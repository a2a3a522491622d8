"""What the commands share: results go to standard output, and all else to standard error."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.markup import escape
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from pegenv.errors import printable

out = Console(highlight=False, emoji=False)
err = Console(highlight=False, emoji=False, stderr=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def plain(text: object) -> str:
    """A user's text, fit to stand in rich markup or a table's cell: it is shown and never obeyed."""
    return escape(printable(text))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


@contextmanager
def progress_bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Give a function that advances a bar by so much. The bar shows only on a terminal."""
    if not err.is_terminal:
        yield lambda _amount: None
        return
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, redirect_stdout=out.is_terminal) as bar:
        yield partial(bar.advance, bar.add_task(plain(description), total=total))
