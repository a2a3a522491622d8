"""What the commands that play many games share: their options, and the look of their tables."""

from collections.abc import Iterable
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from pegenv.cli.common import out, plain, tell

AGENT_HELP = "A built-in name, a trained model's file or run folder, or module:attribute."

AgentsOption = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="AGENT", help=f"{AGENT_HELP} Repeat for more.", show_default="ladder"),
]
NoiseOption = Annotated[
    float | None,
    typer.Option(help="How much hands tremble. It multiplies a ladder player's own.", show_default="1"),
]
SeedOption = Annotated[int, typer.Option(min=0, help="The same seed gives the same results.")]
ThreadsOption = Annotated[
    int | None, typer.Option(min=1, max=1024, help="Changes the speed only.", show_default="every core")
]
BatchSizeOption = Annotated[int, typer.Option(min=1, help="Games played at once. Changes the speed only.")]
AllowPickleFlag = Annotated[
    bool, typer.Option("--allow-pickle", help="Accept a plain SB3 .zip, which can run code as it loads.")
]


def tell_of_repeats(agents: Iterable[str]) -> None:
    """Explain the wide intervals of agents that left nothing to chance."""
    if names := ", ".join(dict.fromkeys(agents)):
        tell(
            f"{names}: every game on a board was the same, shot for shot, so the intervals count it once. "
            "For games that differ, give --noise 1."
        )


def print_table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Names in the first column and figures in the rest. Off a terminal no line is ever wrapped."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, heading in enumerate(headings):
        table.add_column(plain(heading), justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*("-" if cell is None else plain(cell) for cell in row))
    if not out.is_terminal:
        table.width = out.measure(table, options=out.options.update_width(10_000)).maximum
    out.print(table, crop=False)
