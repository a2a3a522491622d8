"""The report: one HTML page that needs no other file."""

import base64
import io
from collections.abc import Mapping
from functools import partial
from importlib.resources import files
from statistics import fmean

from PIL import ImageDraw

from pegenv.boards.bodies import DEFAULT_RADIUS, Peg
from pegenv.difficulty import reasons
from pegenv.difficulty.play import Progress
from pegenv.difficulty.rating import Rating
from pegenv.difficulty.shot_map import ShotMap, map_shots
from pegenv.errors import UserError, printable, require_extra
from pegenv.files import StrPath, write_atomically
from pegenv.game import Game
from pegenv.render.lettering import font
from pegenv.render.painter import Painter
from pegenv.render.scene import scene_of

PICTURE_SIZE = (600, 800)  # twice the size shown
HARD_RING, UNHIT_RING = "#ff2d55", "#00d5ff"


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

    from pegenv.difficulty import charts

    scale, *others = {rating.scale for rating in ratings.values() if rating.scale} or [None]
    if others:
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
        biomes = [rating.board.biome for rating in ratings.values()]
        curve = _data_url("image/svg+xml", charts.difficulty_curve(difficulties, biomes, scale))
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters |= {"percent": reasons.percent, "points": reasons.points, "printable": printable}
    page = pages.from_string(files("pegenv.difficulty").joinpath("report.jinja").read_text("utf-8")).render(
        sections=sections,
        agents=list(dict.fromkeys(name for rating in ratings.values() for name in rating.players)),
        curve=curve,
        scale=scale,
        reasons=reasons,
    )
    write_atomically(path, page)


def _section(label: str, rating: Rating, shots: ShotMap) -> dict[str, object]:
    from pegenv.difficulty import charts

    replay = rating.winning_replay
    return {
        "label": label,
        "rating": rating,
        "picture": _data_url("image/webp", _marked_picture(rating)),
        "skill_curve": _data_url("image/svg+xml", charts.skill_curve(rating)),
        "shot_map": _data_url("image/svg+xml", charts.shot_map_chart(shots, "svg", size=(4.8, 4.2))),
        "replay": replay and _data_url("application/json", replay.to_json().encode()),
    }


def _marked_picture(rating: Rating) -> bytes:
    """The board, with its hard pegs and those never hit ringed."""
    board = rating.board
    painter = Painter.fitting(board, *PICTURE_SIZE)
    picture = painter.paint(scene_of(Game(board)))
    pen = ImageDraw.Draw(picture)
    for index in rating.total.never_hit:
        pen.ellipse(_ring(painter, board.pegs[index]), outline=UNHIT_RING, width=4)
    hard = {index: _ring(painter, board.pegs[index]) for index in rating.total.hard_pegs(board)}
    for ring in hard.values():
        pen.ellipse(ring, outline=HARD_RING, width=4)
    for index, (left, top, right, _) in hard.items():
        place = ((left + right) / 2, top)
        pen.text(place, str(index), "white", font(22), anchor="ms", stroke_width=3, stroke_fill=HARD_RING)
    data = io.BytesIO()
    picture.save(data, "webp", quality=80)
    return data.getvalue()


def _ring(painter: Painter, peg: Peg) -> tuple[float, float, float, float]:
    """The box of a circle around the middle of a peg."""
    x, y = painter.to_screen(*map(fmean, zip(*peg.ends, strict=True)))
    radius = (peg.radius or DEFAULT_RADIUS) * painter.scale + 6
    return x - radius, y - radius, x + radius, y + radius


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
