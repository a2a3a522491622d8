"""`pegenv tune`: adjust a board to a win rate or a difficulty."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.boards import Board
from pegenv.boards.board import WRITERS
from pegenv.boards.editing import can_keep, edited, same_file
from pegenv.cli.common import ForceFlag, JsonFlag, print_json, refuse_unwritable, say, tell
from pegenv.cli.measuring import (
    AGENT_HELP,
    AllowPickleFlag,
    NoiseOption,
    SeedOption,
    ThreadsOption,
    games_bar,
    load_players,
    tell_of_repeats,
)
from pegenv.cli.outputs import json_output, refuse_clashes
from pegenv.cli.sources import BoardArgument, Preset, PresetOption, board_labels, resolve_board
from pegenv.difficulty.report.reasons import percent, points
from pegenv.difficulty.sampling import as_board
from pegenv.difficulty.scales import SCALE
from pegenv.difficulty.tuning import tune as tuning
from pegenv.evaluation.lineup import LADDER
from pegenv.support.errors import UserError, quote
from pegenv.support.files import claimed

OUT_OF_REACH = 1  # the exit status


def tune(
    board: BoardArgument,
    win_rate: Annotated[
        str | None, typer.Option(metavar="RATE", help="The target for --agent, as 0.5 or 50%.")
    ] = None,
    difficulty: Annotated[
        float | None, typer.Option(metavar="X", help="The target instead, from 0 to 100.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it.", show_default="over BOARD")
    ] = None,
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="AGENT", help=AGENT_HELP, show_default=tuning.AGENT)
    ] = None,
    adjust: Annotated[str, typer.Option(metavar="TEXT", help="What may change.")] = ", ".join(
        tuning.ADJUSTABLE
    ),
    max_balls: Annotated[
        int, typer.Option(metavar="N", help="The most balls that it may give.")
    ] = tuning.MAX_BALLS,
    games: Annotated[
        int, typer.Option(metavar="N", help="For each close candidate, and to confirm.")
    ] = tuning.GAMES,
    noise: NoiseOption = None,
    preset: PresetOption = Preset.NORMAL,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
    force: ForceFlag = False,
    allow_pickle: AllowPickleFlag = False,
    threads: ThreadsOption = None,
) -> None:
    """Change a board's balls, quota or orange pegs until it is as hard as asked.

    In the board's file only the keys that move are changed.
    If the target is out of reach, nothing is written and the exit status is 1.

    Examples:
      # Edit your board until it is that hard.
      pegenv tune mine.toml --difficulty 45
      # A copy that is won half the time.
      pegenv tune mine.toml --win-rate 50% --out tuned.toml
    """
    if (win_rate is None) == (difficulty is None):
        raise UserError("give one target: --win-rate 50% or --difficulty 45")
    if difficulty is not None and agent not in (None, LADDER):
        raise UserError("--agent has no effect with --difficulty, which the whole ladder measures")
    share = None if win_rate is None else _share(win_rate)
    agent = agent or (LADDER if share is None else tuning.AGENT)
    source, out = _source_and_target(board, out, preset)
    in_place = isinstance(source, Path) and same_file(source, out)
    refuse_unwritable([out])
    if isinstance(source, Path):  # A trial edit, to refuse now what could not be saved after the games.
        original = as_board(source)
        edited(source, original.replace(balls=original.balls % 1000 + 1), out)
    players, files = load_players([agent], allow_pickle)
    # The board may be written over, since editing it is this command's job.
    refuse_clashes([("--out", out), json_output(as_json)], files, force or in_place)
    with games_bar("Tuning", None) as advance:
        result = tuning.tune(
            source,
            share,
            players if difficulty is None else LADDER,
            difficulty=difficulty,
            adjust=[name.strip() for name in adjust.split(",")],
            max_balls=max_balls,
            games=games,
            noise=noise,
            seed=seed,
            num_threads=threads,
            progress=advance,
        )
    tell_of_repeats(result.all_alike)
    if as_json:
        print_json(
            {"board": board, "agent": agent, "games": games, "scale": SCALE.version, **result.to_dict()}
        )
    else:
        what, figure = ("difficulty", points) if result.by_difficulty else (f"{agent} wins", percent)
        say(f"Before: {what} {figure(result.before)}.")
        say(f"Changes: {'; '.join(_describe(*change) for change in result.changes.items()) or 'none'}.")
        say(f"After: {what} {figure(result.after)} in {games:,} fresh games.")
    if not result.reached:
        unit, factor = ("", 1) if result.by_difficulty else ("%", 100)
        nearest = f"{factor * result.after.value:.1f}{unit}"
        target = f"{factor * result.target:g}{unit}"
        tell(f"{target} is out of reach: the nearest found is {nearest}. Nothing written.")
        for obstacle in result.obstacles:
            tell(obstacle)
        raise typer.Exit(OUT_OF_REACH)
    if in_place and not result.changes:
        tell(f"{out} is on target, and was left as it is.")
        return
    with claimed(out, force or in_place):
        result.save(out)
    tell(f"Wrote {out}")


def _share(text: str) -> float:
    number = text.strip().removesuffix("%")
    try:
        return float(number) / (1 if number == text.strip() else 100)
    except ValueError:
        raise UserError(f"write the win rate as 0.5 or 50%, not {quote(text)}") from None


def _source_and_target(argument: str, out: Path | None, preset: str) -> tuple[Board | Path, Path]:
    """The source is a file if its text is to be kept, and otherwise a board to be written out in full."""
    if out and out.suffix.lower() not in WRITERS:
        raise UserError(f"{out}: a board is saved as .toml or .json, or for Tiled as .tmx or .tmj")
    labels = board_labels([argument])
    path = Path(labels[0])
    if len(labels) == 1 and path.is_file() and preset == Preset.NORMAL and can_keep(path, out or path):
        return path, out or path
    board = resolve_board(argument, preset)
    if out:
        return board, out
    if not path.is_file():
        raise UserError(f"{argument} has no file to edit; give --out FILE.toml")
    why = (
        "a bare picture has no place for settings" if preset == Preset.NORMAL else "--preset would change it"
    )
    raise UserError(f"{path} cannot be edited in place, as {why}; give --out FILE.toml")


def _describe(what: str, values: list[int]) -> str:
    if what in tuning.SETTINGS:
        return "{} from {:,} to {:,}".format(what, *values)
    return f"{what.replace('_', ' ')}: peg {', '.join(map(str, values))}"
