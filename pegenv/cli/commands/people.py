"""`pegenv people`: where those who played stand on the ladder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli.common import JsonFlag, out, print_json, progress_bar, refuse_unwritable, say, tell
from pegenv.cli.endings import MISTAKE, print_error
from pegenv.cli.measuring import SeedOption, ThreadsOption, print_table
from pegenv.cli.outputs import json_output, refuse_clashes
from pegenv.difficulty.people import FinishedGame, PlayerRecord, player_records
from pegenv.difficulty.report.reasons import percent, points, standing
from pegenv.difficulty.scales import SCALE
from pegenv.difficulty.sweeps import sweep
from pegenv.game.replay import Replay, ReplayError, load_replay
from pegenv.support.errors import UserError

GAMES = 200


def people(
    replays: Annotated[
        list[Path], typer.Argument(metavar="REPLAY", help="Files, or folders that play --replays filled.")
    ],
    by_folder: Annotated[
        bool, typer.Option("--by-folder", help="Each folder is one player's, whatever its replays say.")
    ] = False,
    games: Annotated[int, typer.Option(metavar="N", help="For each ladder player on each board.")] = GAMES,
    journal: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the boards' ratings here, and reuse them.")
    ] = None,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
    threads: ThreadsOption = None,
) -> None:
    """Set games that people played beside the ladder.

    It rates their boards, and says where each player stands and on which boards they and the rating disagree.
    A file that cannot be read is reported and the rest are counted; the exit status is then 2.

    Examples:
      # Where those who played with `play --replays games` stand.
      pegenv people games
    """
    files = list(_files(replays))
    refuse_unwritable([journal])
    refuse_clashes([("--journal", journal), json_output(as_json)], files)
    finished, damaged = _finished_games(files, by_folder)
    if not finished:
        raise UserError("there is no finished game here; `pegenv play BOARD --replays DIR` saves them")
    boards = list(dict.fromkeys(replay.board for _, replay in finished))
    with progress_bar("Rating", len(boards)) as advance:
        ratings = sweep(
            boards,
            games=games,
            journal=journal,
            seed=seed,
            num_threads=threads,
            progress=advance,
        )
    rated = {
        each.board: (each.difficulty.value, SCALE.par(each.board, each.players))
        for each in ratings.values()
        if each.difficulty
    }
    played = [
        FinishedGame(who, replay.board, won, *rated[replay.board]) for (who, replay), won in finished.items()
    ]
    results = player_records(played)
    if as_json:
        print_json([each.to_dict() for each in results])
    else:
        for each in results:
            _print(each)
    if damaged:
        raise typer.Exit(MISTAKE)


def _files(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        yield from sorted(path.glob("[!.]*.[jJ][sS][oO][nN]")) if path.is_dir() else [path]


def _finished_games(files: list[Path], by_folder: bool) -> tuple[dict[tuple[str, Replay], bool], bool]:
    """Whether each player's game was won, and whether any file was damaged. Copies of a game count once."""
    finished, counted, unfinished, damaged = {}, 0, 0, False
    for path in files:
        try:
            replay = load_replay(path)
            game = replay.verify()
        except ReplayError as error:
            print_error(error if str(error).startswith(str(path)) else f"{path}: {error}")
            damaged = True
            continue
        if game.terminated:
            finished[str(path.parent) if by_folder else replay.player or "unnamed", replay] = game.won
        counted, unfinished = counted + game.terminated, unfinished + (not game.terminated)
    if unfinished:
        tell(f"Left out {unfinished:,} unfinished. If hopeless games were given up, the skill is too high.")
    if counted > len(finished):
        tell(f"Left out {counted - len(finished):,} that repeat another game, shot for shot.")
    return finished, damaged


def _print(result: PlayerRecord) -> None:
    place = standing(result.skill.value, SCALE)
    say(f"{result.player}: skill {points(result.skill)} on scale {SCALE.version}, {place}.")
    out.print()
    rows = [
        (
            each.board.name,
            f"{each.difficulty:.0f}",
            f"{each.wins} of {each.games}",
            percent(each.win_rate, 0),
            each.expected and percent(each.expected, 0),
        )
        for each in result.boards
    ]
    print_table(("board", "difficulty", "won", "win rate (95%)", "expected (95%)"), rows)
    out.print("Expected: from the skill shown on the other boards.\n", style="dim")
    disputed = [each for each in result.boards if each.verdict != "agrees"]
    for each in disputed:
        say(f"{each.board.name} is {each.verdict} for {result.player} than its rating says.")
    if len(result.boards) == 1:
        say("It takes games on two boards or more to check a rating.")
    elif not disputed:
        say("On no board do the wins clearly disagree with the rating.")
    out.print()
