"""The three jobs: train an agent and judge it, rate a board and tune it, and drive pegenv from other code."""

import argparse
import itertools
import os
import runpy
from pathlib import Path

from rich import box
from rich.table import Table

from pegenv.cli import main as pegenv
from pegenv.cli.common import err, out, plain, progress_bar, say
from pegenv.cli.endings import clean_endings
from pegenv.evaluation.evaluate import evaluate
from pegenv.support.errors import command_line

ROOT = Path(__file__).resolve().parents[1]
BOARD, DIFFICULTY = ROOT / "configs" / "boards" / "windmill.toml", 45
CURRICULUM = ROOT / "examples" / "mutating_boards.py"
BASELINES = {
    "random": "fires blind",
    "aimer": "previews shots until one hits orange first",
    "search": "simulates 32 shots and plays the best",
}


def command(*arguments: object) -> None:
    """Show a pegenv command and run it."""
    words = [str(argument) for argument in arguments]
    err.print(f"[dim]$ pegenv {plain(command_line(words))}", soft_wrap=True)
    try:
        pegenv(words)
    except SystemExit as ending:
        if ending.code:
            raise


def compare(run: Path, games: int) -> None:
    agents = {**BASELINES, str(run): "has just been trained; sees aim previews, and simulates nothing"}
    table = Table("Agent", "What it does", box=box.SIMPLE_HEAD)
    for heading in ("Wins", "95% interval", "Score"):
        table.add_column(heading, justify="right", no_wrap=True)
    with progress_bar("Playing", games * len(agents)) as advance:
        for agent, description in agents.items():
            result = evaluate(agent, games=games, board=BOARD, progress=advance)
            wins, score = result.win_rate, result.mean_score.value
            interval = f"{wins.low:.1%} to {wins.high:.1%}"
            table.add_row(plain(agent), description, f"{wins.value:.1%}", interval, f"{score:,.0f}")
    out.print(table)


def unused_folder() -> Path:
    folders = (Path("runs", f"demo-{number}") for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, help="shots to train for, instead of the recipe's")
    parser.add_argument("--games", type=int, default=2000, help="games for each measurement")
    options = parser.parse_args()
    run = unused_folder()

    out.rule("1. Train an agent on a drawn board, and judge it")
    board, tuned = os.path.relpath(BOARD), run / "tuned.toml"
    command("train", "--board", board, "--out", run, *(("--steps", options.steps) if options.steps else ()))
    compare(run, options.games // 4)

    out.rule("2. Rate a board, and tune it")
    command("rate", board, "--games", options.games // 4, "--report", run / "report.html")
    command("tune", board, "--difficulty", DIFFICULTY, "--games", options.games, "--out", tuned)

    out.rule("3. Drive it from your own code")
    say(f"{os.path.relpath(CURRICULUM)} edits each board between games, until the agent wins about half:")
    runpy.run_path(str(CURRICULUM), run_name="__main__")

    out.rule()
    say(f"The learning curve is {run / 'curve.png'}, and the board's report is {run / 'report.html'}.")
    say(f"To see the agent play: pegenv watch {run}")
    say(f"To play the tuned board: pegenv play {tuned}")


if __name__ == "__main__":
    with clean_endings(own_process=True):
        main()
