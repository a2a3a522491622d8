"""Measure agents on the benchmark, and write their rows in docs/benchmark.md. The other rows are kept.

python scripts/standings.py AGENT...
"""

import re
import sys
import time
from pathlib import Path

from pegenv.evaluation.benchmark import benchmark
from pegenv.evaluation.standings import TRACKS, Standing
from pegenv.support.files import write_atomically

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmark.md"


def cells(standing: Standing) -> list[str]:
    effort = (f"{mean:.0f}" for mean in standing.effort())
    training = ("-" if shots is None else f"{shots / 1e6:.3g}" for shots in standing.training_cost)
    overall = f"{100 * standing.overall.value:.1f}"
    wins = (f"{100 * standing.win_rate(task).value:.1f}" for task in standing.tasks)
    return [standing.track, f"`{standing.name}`", *effort, *training, overall, *wins]


def with_row(page: str, row: list[str]) -> str:
    """The row in place of that agent's last, and the table in order of track and overall figure."""
    before, table, after = re.split(rf"(?m)((?:^\| (?:{'|'.join(TRACKS)}) \|.*\n)+)", page)
    old = [line.strip("| ").split(" | ") for line in table.splitlines()]
    rows = {each[1]: each for each in (*old, row)}.values()
    in_order = sorted(rows, key=lambda each: (TRACKS.index(each[0]), float(each[6])))
    return before + "".join(f"| {' | '.join(each)} |\n" for each in in_order) + after


if __name__ == "__main__":
    for agent in sys.argv[1:] or sys.exit(__doc__):
        started, row = time.process_time(), cells(benchmark(agent).standings[agent])
        write_atomically(PAGE, with_row(PAGE.read_text(encoding="utf-8"), row))
        print(*row, f"in {time.process_time() - started:.0f} CPU seconds")
