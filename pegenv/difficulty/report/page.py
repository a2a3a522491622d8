"""The report: one HTML page that needs no other file."""

import base64
from collections.abc import Mapping
from functools import partial
from importlib.resources import files

from pegenv.difficulty.rating import Rating
from pegenv.difficulty.report import reasons
from pegenv.difficulty.report.board_picture import board_picture
from pegenv.difficulty.report.diagnosis import Diagnosis
from pegenv.difficulty.report.shot_map import ShotMap, map_shots
from pegenv.evaluation.games import Progress
from pegenv.support.errors import UserError, printable, require_extra
from pegenv.support.reading import StrPath
from pegenv.support.saving import write_atomically

GAMES = 256  # for each part of a board's diagnosis


def require_report_extra() -> None:
    require_extra("jinja2", "report")
    require_extra("matplotlib", "report")


def write_report(
    path: StrPath,
    ratings: Mapping[str, Rating],
    progress: Progress | None = None,
    *,
    power: float = 1.0,
    noise: float = 1.0,
    rail_steps: int = 129,
    samples: int = 16,
    seed: int = 0,
    num_threads: int | None = None,
) -> None:
    """Write an HTML page with a sortable table of the ratings, and a section on each board.

    Args:
        path: The page's file.
        ratings: By label, as `sweep` returns them.
        progress: Called with the number of boards just drawn.
        power, noise, rail_steps, samples, seed, num_threads: For each board's `map_shots`.

    Raises:
        ValueError: The extra `report` is missing, or the ratings are on different scales.
    """
    require_report_extra()
    import jinja2

    from pegenv.difficulty.report import charts

    scale = next((rating.scale for rating in ratings.values() if rating.scale), None)
    if len({rating.ladder for rating in ratings.values()} - {None}) > 1:
        raise UserError("these ratings are on different scales; write a report for each scale")
    mapped = partial(map_shots, power=power, noise=noise, rail_steps=rail_steps, samples=samples, seed=seed)
    sections = []
    for label, rating in ratings.items():
        sections.append(_section(label, rating, mapped(rating.board, num_threads=num_threads)))
        if progress:
            progress(1)
    difficulties = [rating.difficulty for rating in ratings.values() if rating.difficulty]
    curve = None
    if scale and len(difficulties) == len(ratings) > 1:
        curve = [
            _data_url(charts.difficulty_curve(difficulties, scale, size))
            for size in (charts.WIDE, charts.SMALL)
        ]
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters |= {"percent": reasons.percent, "points": reasons.points, "printable": printable}
    page = pages.from_string(files(__package__).joinpath("page.jinja").read_text("utf-8")).render(
        sections=sections,
        agents=list(dict.fromkeys(name for rating in ratings.values() for name in rating.players)),
        curve=curve,
        scale=scale,
        reasons=reasons,
    )
    write_atomically(path, page)


def _section(label: str, rating: Rating, shots: ShotMap) -> dict[str, object]:
    from pegenv.difficulty.report import charts

    replay, diagnosis = rating.winning_replay, Diagnosis(rating, GAMES)
    curves = diagnosis.win_rates_by_balls
    return {
        "label": label,
        "rating": rating,
        "picture": board_picture(diagnosis),
        "reasons": reasons.reasons(diagnosis),
        "balls_curves": curves and _data_url(charts.balls_curves(curves, rating.board.balls)),
        "noise": shots.noise,
        "skill_curve": _data_url(charts.skill_curve(rating)),
        "shot_map": _data_url(charts.shot_map_chart(shots, "svg", brief=True)),
        "replay": replay and _data_url(replay.to_json().encode(), "application/json"),
    }


def _data_url(data: bytes, kind: str = "image/svg+xml") -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
