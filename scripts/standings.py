"""Measure agents on the benchmark, and write their rows in docs/benchmark.md. The other rows are kept.

python scripts/standings.py AGENT...
"""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pegenv.evaluation.benchmark import benchmark
from pegenv.evaluation.standings import TRACKS, Standing
from pegenv.support.saving import write_atomically

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmark.md"


def cells(standing: Standing) -> list[str]:
    effort = (f"{mean:.0f}" for mean in standing.effort())
    training = ("-" if shots is None else f"{shots / 1e6:.3g}" for shots in standing.training_cost)
    overall = f"{100 * standing.overall.value:.1f}"
    wins = (f"{100 * standing.win_rate(task).value:.1f}" for task in standing.tasks)
    return [f"`{standing.name}`", standing.track, *effort, *training, overall, *wins]


def rank(row: list[str]) -> tuple[int, float]:
    return TRACKS.index(row[1]), float(row[6])


def with_rows(page: str, rows: dict[str, list[str]], order: Callable[[list[str]], Any] = lambda _: 0) -> str:
    """Each row in the table under its heading, in place of any with the same first cell."""
    for title, row in rows.items():
        table = re.search(rf"(?ms)^#+ {title}$.*?^\| ---[^\n]*\n((?:\|[^\n]*\n)*)", page)
        assert table, f"the page has no table under {title}"
        old = [line.strip("| ").split(" | ") for line in table[1].splitlines()]
        lines = sorted({each[0]: each for each in (*old, row)}.values(), key=order)
        text = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        page = page[: table.start(1)] + text + page[table.end(1) :]
    return page


if __name__ == "__main__":
    for agent in sys.argv[1:] or sys.exit(__doc__):
        started, row = time.process_time(), cells(benchmark(agent).standings[agent])
        write_atomically(PAGE, with_rows(PAGE.read_text(encoding="utf-8"), {"Wins": row}, rank))
        print(*row, f"in {time.process_time() - started:.0f} CPU seconds")
