"""`pegenv map`: the score of every opening shot."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from pegenv.cli import common
from pegenv.cli.playing import NoiseOption, SeedOption, ThreadsOption, say, tell
from pegenv.cli.sources import BoardArgument, Preset, PresetOption, resolve_board
from pegenv.difficulty import shot_map
from pegenv.difficulty.shot_map import ShotMap
from pegenv.difficulty.spreadsheet import write_csv
from pegenv.errors import UserError, require_extra
from pegenv.files import write_atomically

SHADES = " .:-=+*#%@"
ROWS, MOST_COLUMNS = 15, 100


def map(
    board: BoardArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it as .png, .svg or .csv.")] = None,
    power: Annotated[float, typer.Option(help="Of every shot, from 0 to 1.")] = 1.0,
    noise: NoiseOption = 1.0,
    rail_steps: Annotated[int, typer.Option(help="Places on the rail, ends included.")] = shot_map.RAIL_STEPS,
    samples: Annotated[int, typer.Option(help="Trembling tries of each shot.")] = shot_map.SAMPLES,
    preset: PresetOption = Preset.normal,
    seed: SeedOption = 0,
    as_json: common.JsonFlag = False,
    threads: ThreadsOption = None,
) -> None:
    """Show what every opening shot scores, over rail and aim: played exactly, and by a trembling hand."""
    kind = out.suffix.lower().removeprefix(".") if out else None
    if kind not in (None, "png", "svg", "csv"):
        raise UserError(f"{out}: a map is saved as .png, .svg or .csv; end the name with one of them")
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
        write_csv(path, (shots.shot(*cell) for cell in np.ndindex(shots.exact.shape)))
    else:
        from pegenv.difficulty.charts import shot_map_chart

        write_atomically(path, shot_map_chart(shots, kind))


def _print(shots: ShotMap, with_maps: bool) -> None:
    for title, scores in (("played exactly", shots.exact), ("from a trembling hand", shots.smoothed)):
        best = "rail_t {rail_t}, aim {aim}: {exact:,} exactly, {smoothed:,.0f} on average"
        say(f"Best shot {title}: {best.format(**shots.peak(scores))}")
        if with_maps:
            _draw(scores, shots.aims)


def _draw(scores: np.ndarray, aims: np.ndarray) -> None:
    """Each character is the best of the shots that it covers, so that no peak is lost."""
    columns = min(max(common.out.width - 8, 20), MOST_COLUMNS, scores.shape[1])
    tops, lefts = (
        np.arange(parts) * size // parts for parts, size in zip((ROWS, columns), scores.shape, strict=True)
    )
    cells = np.maximum.reduceat(np.maximum.reduceat(scores, tops, axis=0), lefts, axis=1)
    shades = np.rint(cells / max(cells.max(), 1) * (len(SHADES) - 1)).astype(int)
    middles = (tops + np.append(tops[1:], len(aims))) // 2
    for aim, row in zip(aims[middles][::-1], shades[::-1], strict=True):
        say(f"{aim:+4}° |{''.join(SHADES[shade] for shade in row)}|")
    say(f"  aim  {'rail_t 0':<{columns - 5}}65536")
    common.out.print()
