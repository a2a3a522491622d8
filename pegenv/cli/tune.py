"""`pegenv tune`: adjust a board to a win rate."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli.common import JsonFlag, print_json, refuse_unwritable, say, tell
from pegenv.cli.outputs import json_output, refuse_clashes
from pegenv.cli.playing import (
    AGENT_HELP,
    AllowPickleFlag,
    NoiseOption,
    SeedOption,
    ThreadsOption,
    games_bar,
    load_players,
    tell_of_repeats,
)
from pegenv.cli.sources import BoardArgument, Preset, PresetOption, resolve_board
from pegenv.difficulty import tuning
from pegenv.difficulty.reasons import percent
from pegenv.errors import UserError

OUT_OF_REACH = 1  # the exit status


def tune(
    board: BoardArgument,
    win_rate: Annotated[float, typer.Option(help="The target, from 0 to 1.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the board: .toml or .json.")],
    agent: Annotated[str, typer.Option("--agent", metavar="AGENT", help=AGENT_HELP)] = tuning.AGENT,
    adjust: Annotated[str, typer.Option(help="What may change.")] = ",".join(tuning.ADJUSTABLE),
    max_balls: Annotated[int, typer.Option(help="The most balls that it may give.")] = tuning.MAX_BALLS,
    games: Annotated[int, typer.Option(help="For each close candidate, and to confirm.")] = tuning.GAMES,
    noise: NoiseOption = None,
    preset: PresetOption = Preset.NORMAL,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
    allow_pickle: AllowPickleFlag = False,
    threads: ThreadsOption = None,
) -> None:
    """Change a board's balls, quota or orange pegs until an agent wins it as often as asked.

    If the target is out of reach, nothing is written and the exit status is 1.
    """
    if out.suffix.lower() not in (".toml", ".json"):
        raise UserError(f"{out}: a board is saved as .toml or .json; end the name with one of them")
    refuse_unwritable([out])
    original = resolve_board(board, preset)
    players, files = load_players([agent], allow_pickle)
    # The board may be written over, since editing it is this command's job.
    refuse_clashes([("--out", out), json_output(as_json)], files)
    with games_bar("Tuning", None) as advance:
        result = tuning.tune(
            original,
            win_rate,
            players,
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
        print_json({"board": board, "agent": agent, "games": games, **result.to_dict()})
    else:
        say(f"Before: {agent} wins {percent(result.before)}.")
        say(f"Changes: {'; '.join(_describe(*change) for change in result.changes.items()) or 'none'}.")
        say(f"After: {agent} wins {percent(result.after)} of {games:,} fresh games.")
    if not result.reached:
        nearest = result.after.value
        tell(f"{100 * win_rate:g}% is out of reach: the nearest found is {nearest:.1%}. Nothing written.")
        raise typer.Exit(OUT_OF_REACH)
    result.board.save(out)
    tell(f"Wrote {out}")


def _describe(what: str, values: list[int]) -> str:
    if what in ("balls", "quota"):
        return "{} from {:,} to {:,}".format(what, *values)
    return f"{what.replace('_', ' ')}: peg {', '.join(map(str, values))}"
