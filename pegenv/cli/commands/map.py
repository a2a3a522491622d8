"""`pegenv map`: the score of every opening shot."""

from itertools import pairwise, product
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from pegenv.cli import common
from pegenv.cli.common import refuse_unwritable, say, tell
from pegenv.cli.measuring import SeedOption, ThreadsOption
from pegenv.cli.outputs import json_output, refuse_clashes
from pegenv.cli.sources import BoardArgument, Preset, PresetOption, board_labels, resolve_board
from pegenv.difficulty.report import shot_map
from pegenv.difficulty.report.shot_map import ShotMap, axis_of, shot_in_words
from pegenv.support.errors import UserError, require_extra
from pegenv.support.saving import write_atomically
from pegenv.support.spreadsheet import write_csv

SHADES = " .:-=+*#%@"
ROWS, CURVE_ROWS, MOST_COLUMNS = 15, 21, 100


def map(
    board: BoardArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it as .png, .svg or .csv.")] = None,
    power: Annotated[float, typer.Option(metavar="X", help="Of every shot, from 0 to 1.")] = 1.0,
    noise: Annotated[float, typer.Option(metavar="X", help="How much the hand trembles.")] = 1.0,
    rail_steps: Annotated[
        int, typer.Option(metavar="N", help="Places on the rail, ends included.")
    ] = shot_map.RAIL_STEPS,
    samples: Annotated[
        int, typer.Option(metavar="N", help="Trembling tries of each shot.")
    ] = shot_map.SAMPLES,
    preset: PresetOption = Preset.NORMAL,
    seed: SeedOption = 0,
    as_json: common.JsonFlag = False,
    threads: ThreadsOption = None,
) -> None:
    """Show what every opening shot scores, over rail and aim: played exactly, and by a trembling hand.

    Examples:
      # Chart the opening shots of one level.
      pegenv map classic:7 --out shots.png
    """
    kind = out.suffix.lower().removeprefix(".") if out else None
    if kind not in (None, "png", "svg", "csv"):
        raise UserError(f"{out}: a map is saved as .png, .svg or .csv; end the name with one of them")
    refuse_unwritable([out])
    refuse_clashes([("--out", out), json_output(as_json)], board_labels([board]))
    if kind in ("png", "svg"):
        require_extra("matplotlib", "report")
    shots = shot_map.map_shots(
        resolve_board(board, preset),
        power=power,
        noise=noise,
        rail_steps=rail_steps,
        samples=samples,
        seed=seed,
        num_threads=threads,
    )
    if as_json:
        common.print_json({"board": board, **shots.to_dict()})
    else:
        _print(shots, with_maps=out is None)
    if out and kind:
        _save(shots, out, kind)
        tell(f"Wrote {out}")


def _save(shots: ShotMap, path: Path, kind: str) -> None:
    if kind == "csv":
        units = product(shots.degrees.tolist(), shots.places.tolist())
        rows = zip(shots, units, strict=True)
        write_csv(path, (shot._asdict() | {"place": px, "degrees": aim} for shot, (aim, px) in rows))
    else:
        from pegenv.difficulty.report.charts import shot_map_chart

        write_atomically(path, shot_map_chart(shots, kind))


def _print(shots: ShotMap, with_maps: bool) -> None:
    if shots.board.random_orange:
        say("The orange pegs are dealt at random, so every score is a mean over deals.")
    for title, scores, best in [
        ("Played exactly", shots.exact, shots.best_exact),
        ("From a trembling hand", shots.smoothed, shots.best_smoothed),
    ]:
        words = shot_in_words(shots.board, *best[:3])
        say(f"{title}, the best is {words} (rail_t {best.rail_t}, aim {best.aim}).")
        say(f"It scores {best.exact:,} exactly and {best.smoothed:,.0f} on average.")
        if with_maps:
            (_draw_curve if len(shots.rails) == 1 else _draw)(scores, shots)
            common.out.print()


def _draw_curve(scores: np.ndarray, shots: ShotMap) -> None:
    """A bar for each band of aims, as long as their mean score."""
    bands = np.array_split(np.arange(len(scores))[::-1], CURVE_ROWS)
    means = [scores[band].mean() for band in bands]
    longest = min(max(common.out.width - 18, 20), MOST_COLUMNS)
    for band, mean in zip(bands, means, strict=True):
        bar = "#" * round(mean / max(*means, 1) * longest)
        say(f"{shots.degrees[band].mean():+z4.0f}° |{bar} {mean:,.0f}")


def _draw(scores: np.ndarray, shots: ShotMap) -> None:
    """Each character shades the mean of the shots that it covers."""
    aims, (first, *_, last) = shots.degrees, shots.places
    columns = min(max(common.out.width - 8, 20), MOST_COLUMNS, scores.shape[1])
    edges = np.arange(columns + 1) * scores.shape[1] // columns
    bands = np.array_split(np.arange(len(aims))[::-1], ROWS)
    cells = np.array([[scores[band, left:right].mean() for left, right in pairwise(edges)] for band in bands])
    shades = np.rint(cells / max(cells.max(), 1) * (len(SHADES) - 1)).astype(int)
    for band, row in zip(bands, shades, strict=True):
        say(f"{aims[band].mean():+z4.0f}° |{''.join(SHADES[shade] for shade in row)}|")
    start, end = f"{axis_of(shots.board)} = {first:.0f}", f"{last:.0f} px"
    say(f"  aim  {start:<{max(columns - len(end) - 1, 0)}} {end}")
