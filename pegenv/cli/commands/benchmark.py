"""`pegenv benchmark`: agents on fixed tasks, with an aggregate and their differences."""

from typing import Annotated

import typer

from pegenv.cli.common import JsonFlag, print_json, say
from pegenv.cli.measuring import (
    AGENT_HELP,
    AllowPickleFlag,
    SchedulerOption,
    ThreadsOption,
    games_bar,
    load_players,
    print_table,
)
from pegenv.cli.outputs import json_output, refuse_clashes
from pegenv.difficulty.report.reasons import percent, signed
from pegenv.evaluation import benchmark as benchmarking
from pegenv.evaluation.standings import TRACKS, Standing
from pegenv.evaluation.tasks import SPLITS, TASKS, VERSION


def benchmark(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT", help=AGENT_HELP)],
    games: Annotated[int, typer.Option(metavar="N", help="For each task.")] = benchmarking.GAMES,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"Only this one of {', '.join(TASKS)}. Repeat for more."),
    ] = None,
    split: Annotated[
        str, typer.Option(metavar="|".join(SPLITS), help="Tune on validation, and report on test.")
    ] = "test",
    as_json: JsonFlag = False,
    scheduler: SchedulerOption = None,
    allow_pickle: AllowPickleFlag = False,
    threads: ThreadsOption = None,
) -> None:
    """Play fixed tasks, the same games for every agent, and compare the agents.

    Run folders of one recipe count as the seeds of one agent.

    Examples:
      # Two agents side by side, on every task.
      pegenv benchmark random aimer --games 100
    """
    players, files = load_players(agents, allow_pickle)
    refuse_clashes([json_output(as_json)], files)
    with games_bar("Playing", len(players) * len(set(task or TASKS)) * games) as advance:
        result = benchmarking.benchmark(
            players,
            games,
            tasks=task,
            split=split,
            scheduler=scheduler,
            num_threads=threads,
            progress=advance,
        )
    if as_json:
        print_json(result.rows())
        return
    first, *others = result.standings.values()
    say(f"Benchmark {VERSION}, {result.split} levels, {games:,} games a task. Look-ahead is for a turn.")
    for standing in (first, *others):
        _print_standing(standing)
    if others:
        say("")
        say(f"Lead over {first.name}, in points, on the same games")
        leads = [
            (name or "overall", *(signed(other.lead_over(first, name)) for other in others))
            for name in (*first.tasks, None)
        ]
        print_table(("task", *(f"{other.name} (95%)" for other in others)), leads)
    say("")
    rows = [
        (each.track, each.name, percent(each.overall), *map(_count, each.training_cost))
        for each in sorted(result.standings.values(), key=lambda each: TRACKS.index(each.track))
    ]
    print_table(("track", "agent", "overall (95%)", "training shots", "simulated in training"), rows)


def _print_standing(standing: Standing) -> None:
    seeds = len(standing.runs)
    say("")
    say(standing.name + (f", the interquartile mean of {seeds} seeds" if seeds > 1 else ""))
    rows: list[tuple[str | None, ...]] = []
    for task in standing.tasks:
        score = standing.mean_score(task)
        scored = f"{score.value:,.0f} ± {score.margin:,.0f}"
        rows.append((task, percent(standing.win_rate(task)), scored, *map(_count, standing.effort(task))))
    rows.append(("overall", percent(standing.overall), None, *map(_count, standing.effort())))
    print_table(("task", "win rate (95%)", "mean score", "previews", "simulated"), rows)


def _count(mean: float | None) -> str | None:
    if mean is None:
        return None
    return f"{mean:,.0f}" if mean >= 10 else f"{mean:.2g}"
