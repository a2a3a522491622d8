"""`pegenv tune`: adjust a board to a win rate or a difficulty, or a folder of boards to a rising curve."""

import re
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from pegenv.boards import Board, load_board
from pegenv.boards.board import WRITERS
from pegenv.boards.editing import can_keep, edited, same_file
from pegenv.cli.commands.generate import numbered, parse_range, refuse_mixing
from pegenv.cli.common import ForceFlag, JsonFlag, print_json, refuse_unwritable, say, tell
from pegenv.cli.endings import stop_if_interrupted
from pegenv.cli.measuring import AGENT_HELP, Playing, games_bar, load_players, print_table, tell_of_repeats
from pegenv.cli.outputs import json_output, refuse_clashes
from pegenv.cli.sources import Preset, PresetOption, board_labels, resolve_board
from pegenv.difficulty.report.reasons import percent, points
from pegenv.difficulty.scales import SCALE
from pegenv.difficulty.tuning import tune as tuning
from pegenv.difficulty.tuning.curriculum import steps_for
from pegenv.evaluation.lineup import LADDER
from pegenv.support.errors import UserError, command_line, quote
from pegenv.support.saving import claimed

OUT_OF_REACH = 1  # the exit status
SECOND_TRY = 3  # times the games


@dataclass(frozen=True)
class Search(Playing):
    """How each board is tuned."""

    adjust: Annotated[
        str, typer.Option(metavar="TEXT", help="What may change, of these and never_orange.")
    ] = ", ".join(tuning.ADJUSTABLE)
    max_balls: Annotated[int, typer.Option(metavar="N", help="The most balls that it may give.")] = (
        tuning.MAX_BALLS
    )
    games: Annotated[int, typer.Option(metavar="N", help="For each close candidate, and to confirm.")] = (
        tuning.GAMES
    )

    def run(self, source: Board | Path, **target: Any) -> tuning.Tuning:
        adjust, keywords = [name.strip() for name in self.adjust.split(",")], self.keywords | target
        return tuning.tune(source, adjust=adjust, max_balls=self.max_balls, games=self.games, **keywords)


def tune(
    board: Annotated[
        str, typer.Argument(metavar="BOARD", help="A board's file, a level such as classic:7, or a folder.")
    ],
    search: Search,
    win_rate: Annotated[
        str | None, typer.Option(metavar="RATE", help="The target for --agent, as 0.5 or 50%.")
    ] = None,
    difficulty: Annotated[
        str | None,
        typer.Option(metavar="X", help="The target instead, from 0 to 100; for a folder, LOW:HIGH."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Where to write it.", show_default="over BOARD")
    ] = None,
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="AGENT", help=AGENT_HELP, show_default=tuning.AGENT)
    ] = None,
    preset: PresetOption = Preset.NORMAL,
    as_json: JsonFlag = False,
    force: ForceFlag = False,
) -> None:
    """Change a board's balls, quota or orange pegs until it is as hard as asked.

    In the board's file only the keys that move are changed.
    If the target is out of reach, nothing is written and the exit status is 1.

    Examples:
      # Edit your board until it is that hard.
      pegenv tune mine.toml --difficulty 45
      # A copy that is won half the time.
      pegenv tune mine.toml --win-rate 50% --out tuned.toml
      # Order your boards, and make them rise evenly.
      pegenv tune boards --difficulty 30:60 --out pack
    """
    if (win_rate is None) == (difficulty is None):
        raise UserError("give one target: --win-rate 50% or --difficulty 45")
    if difficulty is not None and agent not in (None, LADDER):
        raise UserError("--agent has no effect with --difficulty, which the whole ladder measures")
    share = None if win_rate is None else _share(win_rate)
    agent = agent or (LADDER if share is None else tuning.AGENT)
    if Path(board).is_dir() and (len(board_labels([board])) > 1 or ":" in (difficulty or "")):
        if not (difficulty and out):
            raise UserError(
                f"{board} is a folder; give a range and a new folder: --difficulty 30:60 --out DIR"
            )
        _tune_folder(board, parse_range(difficulty), out, preset, search, force, as_json)
        return
    target = None if difficulty is None else _difficulty(difficulty)
    source, out = _source_and_target(board, out, preset)
    in_place = isinstance(source, Path) and same_file(source, out)
    refuse_unwritable([out])
    players, files = load_players([agent], search.allow_pickle)
    # The board may be written over, since editing it is this command's job.
    refuse_clashes([("--out", out), json_output(as_json)], files, force or in_place)
    with games_bar("Tuning", None) as advance:
        judges = players if target is None else LADDER
        result = search.run(source, win_rate=share, agent=judges, difficulty=target, progress=advance)
    tell_of_repeats(result.all_alike)
    if as_json:
        print_json(_row(board, agent, result))
    else:
        what, figure = ("difficulty", points) if result.by_difficulty else (f"{agent} wins", percent)
        say(f"Before: {what} {figure(result.before)}.")
        say(f"Changes: {_changes(result)}.")
        say(f"After: {what} {figure(result.after)} in {result.games:,} fresh games.")
    _stop_if_missed({board: result})
    if in_place and not result.changes:
        tell(f"{out} is on target, and was left as it is.")
        return
    with claimed(out, force or in_place):
        result.save(out)
    tell(f"Wrote {out}")


def _tune_folder(
    folder: str, span: tuple[float, float], out: Path, preset: str, search: Search, force: bool, as_json: bool
) -> None:
    if same_file(folder, out):
        raise UserError(
            f"--out is {folder} itself, where the numbered copies would mix with it; give another"
        )
    refuse_mixing(out, force)
    sources, names = {}, {}
    for label in board_labels([folder]):
        names[label] = re.sub(r"(?i)\.txt$", ".toml", re.sub(r"^\d+-(?=\w)", "", Path(label).name))
        sources[label], _ = _source_and_target(label, out / names[label], preset)
    refuse_clashes([("--out", out), json_output(as_json)])
    results = {}
    with games_bar("Tuning", len(sources)) as advance:
        for label, step in steps_for(*span, sources, **search.keywords).items():
            results[label] = _tune_to_step(sources[label], step, search)
            advance(1)
    order = sorted(results, key=lambda label: results[label].after)  # Close steps may have crossed.
    files = dict(zip(order, numbered(out, [names[label] for label in order]), strict=True))
    if as_json:
        print_json([_row(at, LADDER, results[at]) | {"out": str(files[at])} for at in order])
    else:
        rows = [
            (label, f"{each.before.value:.1f}", f"{each.target:.1f}", points(each.after), _changes(each))
            for label in order
            for each in [results[label]]
        ]
        print_table(("board", "before", "target", "after (95%)", "changes"), rows)
    _stop_if_missed(results)
    refuse_clashes([("--out", path) for path in files.values()], sources, force)
    with ExitStack() as written:  # If one cannot be saved, the new files before it are taken back.
        for label, path in files.items():
            written.enter_context(claimed(path, force and path.exists()))
            results[label].save(path)
    tell(f"Wrote {out}. To play it: {command_line(['pegenv', 'play', str(out)])}")


def _tune_to_step(source: Board | Path, step: float, search: Search) -> tuning.Tuning:
    """Of many boards, one often misses by chance, and so gets a second try."""
    target = {"difficulty": step, "progress": lambda _: stop_if_interrupted()}
    result = search.run(source, **target)
    if result.reached or abs(result.after.value - step) > tuning.DIFFICULTY_TOLERANCE + result.after.margin:
        return result
    return replace(search, games=SECOND_TRY * search.games).run(source, **target)


def _stop_if_missed(results: dict[str, tuning.Tuning]) -> None:
    missed = {label: result for label, result in results.items() if not result.reached}
    for label, result in missed.items():
        unit, factor = ("", 1) if result.by_difficulty else ("%", 100)
        nearest, target = f"{factor * result.after.value:.1f}{unit}", f"{factor * result.target:g}{unit}"
        tell(f"{label}: {target} is out of reach: the nearest found is {nearest}. Nothing written.")
        for obstacle in result.obstacles:
            tell(obstacle)
    if missed:
        raise typer.Exit(OUT_OF_REACH)


def _difficulty(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise UserError(
            f"one board's difficulty is a number such as 45, not {quote(text)}; a range is for a folder"
        ) from None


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
        # A trial edit, to refuse now what could not be saved after the games.
        original = load_board(path)
        edited(path, original.replace(balls=original.balls % 1000 + 1), out or path)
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


def _row(label: str, agent: str, result: tuning.Tuning) -> dict[str, Any]:
    return {"board": label, "agent": agent, "games": result.games, "scale": SCALE.version, **result.to_dict()}


def _changes(result: tuning.Tuning) -> str:
    return "; ".join(_describe(*change) for change in result.changes.items()) or "none"


def _describe(what: str, values: list[int]) -> str:
    if what in tuning.SETTINGS:
        return "{} from {:,} to {:,}".format(what, *values)
    return f"{what.replace('made_', 'made ')}: peg {', '.join(map(str, values))}"
