"""The report: one HTML page that needs no other file."""

import base64
import io
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from PIL import Image, ImageDraw

from pegenv.difficulty import reasons, scale
from pegenv.difficulty.play import Progress
from pegenv.difficulty.rating import Rating
from pegenv.difficulty.shot_map import map_shots
from pegenv.errors import printable, require_extra
from pegenv.files import StrPath, write_atomically
from pegenv.game import Game
from pegenv.render.lettering import font
from pegenv.render.painter import Painter
from pegenv.render.scene import scene_of

PICTURE_SIZE = (600, 800)  # twice the size shown
MAP_RAIL_STEPS, MAP_SAMPLES = 129, 16
HARD_RING, UNHIT_RING = "#ff2d55", "#00d5ff"


def require_report_extra() -> None:
    require_extra("jinja2", "report")
    require_extra("matplotlib", "report")


def write_report(path: StrPath, ratings: Mapping[str, Rating], progress: Progress | None = None) -> None:
    """Write a page with a sortable table of the labelled ratings, and a section on each board."""
    require_report_extra()
    import jinja2

    from pegenv.difficulty import charts

    sections = []
    for label, rating in ratings.items():
        sections.append(_section(label, rating))
        if progress:
            progress(1)
    difficulties = [rating.difficulty for rating in ratings.values() if rating.difficulty]
    curve = None
    if len(difficulties) == len(ratings) > 1:
        biomes = [rating.board.biome for rating in ratings.values()]
        curve = _data_url("image/svg+xml", charts.difficulty_curve(difficulties, biomes))
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters |= {"percent": reasons.percent, "points": reasons.points, "printable": printable}
    page = pages.from_string(files("pegenv.difficulty").joinpath("report.jinja").read_text("utf-8")).render(
        sections=sections,
        agents=list(dict.fromkeys(name for rating in ratings.values() for name in rating.players)),
        on_scale=bool(difficulties),
        curve=curve,
        scale=scale,
        reasons=reasons,
    )
    write_atomically(path, page)


def _section(label: str, rating: Rating) -> dict[str, Any]:
    from pegenv.difficulty import charts

    shots = map_shots(rating.board, rail_steps=MAP_RAIL_STEPS, samples=MAP_SAMPLES)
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
    hard = rating.total.hard_pegs(board)
    for index in [*rating.total.never_hit, *hard]:
        peg = board.pegs[index]
        xs, ys = zip(*peg.ends, strict=True)
        centre = painter.to_screen(sum(xs) / len(xs), sum(ys) / len(ys))
        radius = (peg.radius or 14) * painter.scale + 6
        _ring(picture, centre, radius, *((HARD_RING, str(index)) if index in hard else (UNHIT_RING, "")))
    data = io.BytesIO()
    picture.save(data, "webp", quality=80)
    return data.getvalue()


def _ring(picture: Image.Image, centre: tuple[float, float], radius: float, colour: str, label: str) -> None:
    x, y = centre
    pen = ImageDraw.Draw(picture)
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), outline=colour, width=4)
    pen.text((x, y - radius), label, "white", font(22), anchor="md", stroke_width=3, stroke_fill=colour)


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
