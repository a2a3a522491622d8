"""`pegenv rate`: how hard boards are, for whom, and why."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from pegenv.boards import Board
from pegenv.cli.common import ForceFlag, JsonFlag, out, print_json, progress_bar, refuse_unwritable, say, tell
from pegenv.cli.endings import MISTAKE, print_error
from pegenv.cli.measuring import (
    AgentsOption,
    BatchSizeOption,
    Playing,
    SchedulerOption,
    games_bar,
    load_players,
    print_table,
    tell_of_repeats,
)
from pegenv.cli.outputs import json_output, refuse_clashes
from pegenv.cli.sources import Boards
from pegenv.difficulty.rating import Rating
from pegenv.difficulty.report.diagnosis import Diagnosis
from pegenv.difficulty.report.page import require_report_extra, write_report
from pegenv.difficulty.report.reasons import CAVEAT, percent, points, reasons, skill_or_luck, standing
from pegenv.difficulty.sampling import DEFAULT_NOISE
from pegenv.difficulty.sweeps import sweep
from pegenv.evaluation.games import BATCH_SIZE
from pegenv.support.errors import BoardError
from pegenv.support.saving import claimed, saving
from pegenv.support.spreadsheet import write_csv

REUSED_NAMED = 10
BALL_COLUMNS = 9


def rate(
    context: typer.Context,
    boards: Boards,
    playing: Playing,
    agents: AgentsOption = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Exactly so many an agent; with --precision, the most.")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(metavar="X", help="Play until each win rate is known to ± this.", show_default="0.03"),
    ] = None,
    as_json: JsonFlag = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the JSON's rows as CSV.")] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with charts.")
    ] = None,
    replays: Annotated[Path | None, typer.Option(metavar="DIR", help="Save a win for each board.")] = None,
    journal: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep results here as they come, and resume from it.")
    ] = None,
    scheduler: SchedulerOption = None,
    force: ForceFlag = False,
    batch_size: BatchSizeOption = BATCH_SIZE,
) -> None:
    """Rate boards by how often simulated players win them.

    To set games that people played beside theirs, see `pegenv people`.
    A file that cannot be loaded is reported and the rest are rated; the exit status is then 2.

    Examples:
      # How hard your board is.
      pegenv rate mine.toml
      # The same, with the board shaded and charts.
      pegenv rate mine.toml --report mine.html
      # Eight levels, for a program to read.
      pegenv rate campaign:1-8 --json
    """
    refuse_unwritable([csv, report, journal], replays)
    if report:
        require_report_extra()
    players, files = load_players(agents, playing.allow_pickle)
    labels = list(dict.fromkeys(boards.labels))
    wins = _replay_files(labels, replays) if replays else {}
    outputs = [("--csv", csv), ("--report", report), ("--journal", journal), ("--replays", replays)]
    outputs += [("--replays", path) for path in wins.values()]
    refuse_unwritable(wins.values())
    refuse_clashes([*outputs, json_output(as_json)], [*labels, *files], force)
    resumed = journal and journal.exists()
    from pegenv.cli import first_run  # It imports numba, which help and mistakes should not wait for.

    context.with_resource(first_run.compiling_on_two_cores(playing.threads))
    loaded = _load_what_loads(boards)
    if not loaded:
        raise typer.Exit(MISTAKE)
    first_run.compile_meanwhile()
    with games_bar("Rating", len(loaded)) as advance:
        ratings = sweep(
            loaded,
            players,
            journal=journal,
            scheduler=scheduler,
            progress=advance,
            games=games,
            precision=precision,
            batch_size=batch_size,
            **playing.keywords,
        )
    if resumed:
        _tell_of_reuse(ratings, journal)
    tell_of_repeats(
        name
        for rating in ratings.values()
        for name, tally in rating.players.items()
        if tally.distinct_games < tally.games
    )
    # Looking for a win and for reasons can take long, so they come before Ctrl-C is held back.
    found = {label: str(wins[label]) if ratings[label].winning_replay else None for label in ratings if wins}
    rows = [row for label, rating in ratings.items() for row in rating.rows(label)] if as_json or csv else []
    if found:
        rows = [row | {"replay": found[row["board"]]} for row in rows]
    if not as_json:
        _print(ratings, found)
    with saving():
        if as_json:
            print_json(rows)
        if csv:
            write_csv(csv, rows)
            tell(f"Wrote {csv}")
        for label in found:
            if replay := ratings[label].winning_replay:
                with claimed(wins[label], force):
                    replay.save(wins[label])
    if report:
        with progress_bar("Drawing", len(ratings)) as advance:
            noise = DEFAULT_NOISE if playing.noise is None else playing.noise
            write_report(
                report, ratings, advance, noise=noise, seed=playing.seed, num_threads=playing.threads
            )
        tell(f"Wrote {report}")
    if len(loaded) < len(labels):
        tell(f"Rated {len(loaded)} of {len(labels)} boards; the rest could not be loaded.")
        raise typer.Exit(MISTAKE)


def _load_what_loads(boards: Boards) -> dict[str, Board]:
    loaded = {}
    for label, board in dict(boards.load_each("Loading")).items():
        if isinstance(board, BoardError):
            print_error(board)
        else:
            loaded[label] = board
    return loaded


def _tell_of_reuse(ratings: Mapping[str, Rating], journal: Path | None) -> None:
    reused = [label for label, rating in ratings.items() if rating.reused]
    more = f" and {len(reused) - REUSED_NAMED:,} more" if len(reused) > REUSED_NAMED else ""
    which = f": {', '.join(reused[:REUSED_NAMED])}{more}" if reused else ""
    tell(f"Reused {len(reused):,} of {len(ratings):,} results from {journal}{which}.")


def _replay_files(labels: Iterable[str], folder: Path) -> dict[str, Path]:
    files, taken = {}, set()
    for number, label in enumerate(labels, 1):
        name = re.sub(r"[^\w-]+", "-", Path(label).stem)[:50]
        name = f"{name}.{number}" if name.lower() in taken else name
        taken.add(name.lower())
        files[label] = folder / f"{name}.replay.json"
    return files


def _print(ratings: Mapping[str, Rating], wins: Mapping[str, str | None]) -> None:
    """`wins` has, for each board, the file for its winning replay, or None if no win was found."""
    label, first = next(iter(ratings.items()))
    if len(ratings) == 1:
        _print_board(label, first)
    else:
        _print_overview(ratings, first)
    for label, path in wins.items():
        say(
            f"{label} is winnable: {path}" if path else f"{label}: no win was found, even with a steady hand."
        )
    if first.difficulty:
        out.print(CAVEAT, style="dim")


def _print_board(label: str, rating: Rating) -> None:
    if rating.scale and (difficulty := rating.difficulty):
        place = standing(difficulty.value, rating.scale)
        say(f"{label}: difficulty {points(difficulty)} on scale {rating.scale.version}, {place}.")
        say(skill_or_luck(rating))
    else:
        say(label)
    out.print()
    rows = [
        {
            "agent": name,
            **({"skill": f"{rating.skill(name):.0f}"} if rating.difficulty else {}),
            "games": f"{tally.games:,}",
            "win rate (95%)": percent(tally.win_rate),
            "mean score": f"{tally.mean_score.value:,.0f}",
            "shots": tally.median_shots,
            "best 5%": tally.best_shots,
        }
        for name, tally in rating.players.items()
    ]
    print_table(rows[0], [row.values() for row in rows])
    out.print("Shots needed: in the median win, and in the best 5% of all games.\n", style="dim")
    diagnosis = Diagnosis(rating)
    curves = diagnosis.win_rates_by_balls
    if any(any(curve.values()) for curve in curves.values()):
        _print_by_balls(curves, rating.board.balls)
    for reason in reasons(diagnosis):
        out.print(reason)


def _print_by_balls(curves: Mapping[str, Mapping[int, float]], own: int) -> None:
    """The columns span the numbers of balls over which some win rate changes, and have the board's own."""
    changing = [
        balls
        for curve in curves.values()
        for balls, rate in curve.items()
        if abs(rate - curve.get(balls - 1, 0)) >= 0.02
    ]
    first, last = min([own, *changing]), max([own, *changing])
    step = max(-(-(last - first) // (BALL_COLUMNS - 1)), 1)
    columns = range(own - (own - first) // step * step, last + 1, step)
    print_table(
        ["balls", *(f"[{balls}]" if balls == own else str(balls) for balls in columns)],
        [
            [name, *(f"{curve[balls]:.0%}" if balls in curve else None for balls in columns)]
            for name, curve in curves.items()
        ],
    )
    out.print("Win rate by number of balls. Those past the board's own are rough.\n", style="dim")


def _print_overview(ratings: Mapping[str, Rating], first: Rating) -> None:
    rows = []
    for label, rating in ratings.items():
        difficulty = [f"{each.value:.1f} ±{each.margin:.1f}"] if (each := rating.difficulty) else []
        rates = [tally.win_rate for tally in rating.players.values()]
        rows.append([label, *difficulty, *(f"{rate.value:.0%} ±{rate.margin * 100:.0f}" for rate in rates)])
    print_table(["board", *(["difficulty"] if first.difficulty else []), *first.players], rows)
    out.print("\nWin rates, ± their 95% interval. Rate one board alone to see why it is hard.", style="dim")
