"""Make the pictures in docs/: the README's animation, the biomes, some arcade levels and the legend."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

import pegenv
from pegenv.boards.bodies import FIXTURE_DEFAULTS, PEG_HP
from pegenv.render.animation import game_scenes
from pegenv.render.banner import Banner
from pegenv.render.lettering import font
from pegenv.render.painter import Painter
from pegenv.render.palette import BIOMES
from pegenv.render.pictures import board_picture
from pegenv.render.scene import scene_of
from pegenv.render.video import write_video
from pegenv.support.saving import atomic_path

DOCS = Path(__file__).parent.parent / "docs"

FILMED_BOARD = DOCS.parent / "configs" / "boards" / "ammonite.toml"
MAX_FILM_BYTES = 1_000_000

# In the legend. A kind of fixture that is not here gets a size that suits its shape.
SIZES: dict[str, dict[str, Any]] = {
    "block": {"shape": "bar", "width": 56, "height": 26},
    "cog": {"orbit": 1},
    "cart": {"width": 54, "height": 18},
    "portal": {"to_x": 0, "to_y": 0},
}


def animation(path: Path) -> None:
    """The opening shot that clears most pegs, from the middle of the rail."""
    game = pegenv.Game(pegenv.load_board(FILMED_BOARD), seed=0)
    shots = [(32768, aim, 65536) for aim in range(-game.arc, game.arc + 1)]
    scenes = game_scenes(game, [shots[game.simulate(shots).pegs_cleared.argmax()]])
    with atomic_path(path) as draft:
        write_video(draft, scenes, width=560, fps=30, banner=Banner("crimson", "anchor"))
        if draft.stat().st_size >= MAX_FILM_BYTES:
            raise SystemExit(f"{path} would have {draft.stat().st_size:,} bytes; film less")


def six_levels(family: str, numbers: Iterable[int], width: int) -> Image.Image:
    pictures = [board_picture(pegenv.make_level(family, number), width) for number in numbers]
    width, height = pictures[0].size
    sheet = Image.new("RGB", (3 * width, 2 * height))
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index % 3 * width, index // 3 * height))
    return sheet


def legend() -> Image.Image:
    labelled: list[tuple[str, dict[str, Any]]] = [(kind, {"kind": kind}) for kind in PEG_HP]
    labelled += [
        ("orange", {"orange": True}),
        ("money 2", {"money": 2}),
        ("bumper", {"bounce": 300}),
        ("damaged", {"hp": 2}),
        ("marked", {}),
    ]
    pegs = [peg | {"x": 50 + 88 * index, "y": 110} for index, (_, peg) in enumerate(labelled)]
    fixtures = [fixture_at(kind, 50 + 88 * index, 215) for index, kind in enumerate(FIXTURE_DEFAULTS)]
    width = 20 + 88 * max(len(pegs), len(fixtures))
    board = pegenv.Board.from_dict({"width": width, "height": 900, "pegs": pegs, "fixtures": fixtures})
    scene, painter = scene_of(pegenv.Game(board)), Painter(board, 1.25)
    scene.hp[-2:] -= 1
    picture = Image.new("RGB", painter.size, BIOMES["harbour"].far)
    for sprite, left, top in painter.stamps(scene)[: len(board.bodies) + 1]:  # With the bumper's rim.
        picture.paste(sprite.image, (left, top), sprite.image)
    for names, y in (([name for name, _ in labelled], 146), (FIXTURE_DEFAULTS, 256)):
        for index, name in enumerate(names):
            ImageDraw.Draw(picture).text(painter.to_screen(50 + 88 * index, y), name, "white", font(17), "mm")
    return picture.crop((*painter.to_screen(0, 76), *painter.to_screen(width - 8, 280)))


def fixture_at(kind: str, x: int, y: int) -> dict[str, Any]:
    shapes = {"bar": {"width": 50, "height": 24}, "capsule": {"x": x - 26, "x2": x + 26, "y2": y}}
    size = SIZES.get(kind) or shapes.get(FIXTURE_DEFAULTS[kind].get("shape", ""), {})
    return {"kind": kind, "x": x, "y": y, **size}


def main() -> None:
    legend().save(DOCS / "legend.png", optimize=True)
    six_levels("campaign", range(6, 49, 8), 320).save(DOCS / "biomes.jpg", quality=88, subsampling=0)
    six_levels("arcade", (0, 6, 10, 4, 20, 16), 400).save(DOCS / "arcade.jpg", quality=88, subsampling=0)
    animation(DOCS / "demo.gif")


if __name__ == "__main__":
    main()
