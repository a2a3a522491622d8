"""What the commands that play many games share: their options, and the look of their tables."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from pegenv.cli.common import agents_output_to_stderr, out, plain, progress_bar, tell
from pegenv.cli.outputs import agents_files
from pegenv.evaluation.lineup import LADDER, Players, gather_players
from pegenv.support.reading import StrPath

AGENT_HELP = "A name from `pegenv list`, a trained model's file or run folder, or module:attribute."

AgentsOption = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="AGENT", help=f"{AGENT_HELP} Repeat for more.", show_default=LADDER),
]
SeedOption = Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same results.")]
ThreadsOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=1024, help="Changes the speed only.", show_default="every core"),
]
BatchSizeOption = Annotated[
    int, typer.Option(metavar="N", min=1, help="Games played at once. Changes the speed only.")
]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")]
AllowPickleFlag = Annotated[
    bool, typer.Option("--allow-pickle", help="Accept an agent that runs code as it loads, as a .zip can.")
]


@dataclass(frozen=True, kw_only=True)
class Playing:
    """How agents play on a board."""

    noise: Annotated[
        float | None,
        typer.Option(
            metavar="X", help="How much hands tremble. It multiplies a ladder player's own.", show_default="1"
        ),
    ] = None
    seed: SeedOption = 0
    allow_pickle: AllowPickleFlag = False
    threads: ThreadsOption = None

    @property
    def keywords(self) -> dict[str, Any]:
        """As `pegenv.rate` and its kin take them."""
        return {"noise": self.noise, "seed": self.seed, "num_threads": self.threads}


def load_players(specs: list[str] | None, allow_pickle: bool) -> tuple[Players, list[StrPath]]:
    """The agents, by default the ladder, and the files that they were read from."""
    with agents_output_to_stderr():
        return gather_players(specs or LADDER, allow_pickle), agents_files(specs or ())


@contextmanager
def games_bar(description: str, total: int | None) -> Iterator[Callable[[float], None]]:
    """A `progress_bar` during which agents may print."""
    with agents_output_to_stderr(), progress_bar(description, total) as advance:
        yield advance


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
