"""Measure built-in agents on the benchmark, and write their rows in docs/benchmark.md.

python scripts/standings.py [AGENT...]      by default those that have no row yet; the other rows are kept
"""

import re
import sys
import time
from pathlib import Path

from pegenv.evaluation.agent import built_in_agents
from pegenv.evaluation.benchmark import benchmark
from pegenv.evaluation.standings import Standing
from pegenv.evaluation.tasks import TASKS
from pegenv.support.files import write_atomically

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmark.md"


def cells(standing: Standing) -> dict[str, list[str]]:
    """Its row in each table."""
    overall = "{:.1f} ({:.1f} to {:.1f})".format(*(100 * share for share in standing.overall))
    wins = [f"{100 * standing.win_rate(task).value:.1f}" for task in TASKS]
    scores = [f"{standing.mean_score(task).value / 1000:.1f}" for task in TASKS]
    effort = [f"{mean:.0f}" for mean in standing.effort()]
    name = f"`{standing.name}`"
    return {"Wins": [name, *effort, overall, *wins], "Scores": [name, *scores]}


def with_rows(page: str, rows: dict[str, list[str]]) -> str:
    """Each row in the table under its heading: in place of one with the same first cell, or else last."""
    for title, row in rows.items():
        table = re.search(rf"(?ms)^#+ {title}$.*?^((?:\|[^\n]*\n)+)", page)
        assert table, f"the page has no table under {title}"
        old = [line.strip("| ").split(" | ") for line in table[1].splitlines()]
        lines = {each[0]: each for each in (*old, row)}.values()
        text = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        page = page[: table.start(1)] + text + page[table.end(1) :]
    return page


def missing(page: str) -> list[str]:
    return [agent for agent in built_in_agents() if f"\n| `{agent}` |" not in page]


if __name__ == "__main__":
    for agent in sys.argv[1:] or missing(PAGE.read_text(encoding="utf-8")):
        started, rows = time.process_time(), cells(benchmark(agent).standings[agent])
        write_atomically(PAGE, with_rows(PAGE.read_text(encoding="utf-8"), rows))
        print(*rows["Wins"], f"in {time.process_time() - started:.0f} CPU seconds")
