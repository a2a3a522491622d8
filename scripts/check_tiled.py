"""Check pegenv's maps against Tiled itself, whose `tiled` and `tmxrasterizer` must be on the PATH.

    python scripts/check_tiled.py [FOLDER]

Each board must come back unchanged from `tiled --export-map`, in both formats, and its bodies must lie where
`tmxrasterizer` draws them. With FOLDER, the maps and Tiled's pictures are kept there.
"""

import os
import random
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from pegenv.boards import Board, Body, board_files, load_board
from pegenv.boards.tiled.elements import Alignment
from pegenv.levels.build import make_level
from pegenv.support.errors import BoardWarning

ROOT = Path(__file__).resolve().parent.parent
# Drawn in Tiled's terms, with rotation, groups, offsets, templates, tiles and hidden layers.
SHAPES = ROOT / "tests/data/tiled/shapes.tmx"
TILES = "tiles.tmx"
PROJECT = ROOT / "configs/tiled"
OUTLINE = 4  # px that Tiled's pen and its shadow reach past a shape


def run(*words: object) -> None:
    offscreen = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run([str(word) for word in words], env=offscreen, check=True, capture_output=True)


def comes_back(path: Path, folder: Path) -> bool:
    """Whether the map is the same board once Tiled has saved it, in either format."""
    board = load_board(path)
    for suffix, format_name in ((".tmx", "tmx"), (".tmj", "json")):
        saved = folder / f"from-{path.suffix[1:]}" / (path.stem + suffix)
        saved.parent.mkdir(exist_ok=True)
        run("tiled", "--export-map", format_name, path, saved)
        if load_board(saved) != board:
            return False
    return True


def tile_map(folder: Path) -> Path:
    """Tiles in every alignment, flipped, turned, scaled and offset. Only collision shapes are painted."""
    chance, tilesets, objects = random.Random(0), "", ""
    shapes = {
        "whole": ((0, 0, 79, 59), ""),
        "bar": ((7, 3, 48, 24), '<object x="8" y="4" width="40" height="20"/>'),
        "turned": ((19, 9, 40, 50), '<object x="40" y="10" width="40" height="20" rotation="90"/>'),
        "disc": ((39, 19, 72, 52), '<object x="40" y="20" width="32" height="32"><ellipse/></object>'),
    }
    tiles = ""
    for number, (name, (box, shape)) in enumerate(shapes.items()):
        image = Image.new("RGBA", (80, 60))
        (ImageDraw.Draw(image).ellipse if name == "disc" else ImageDraw.Draw(image).rectangle)(box, "red")
        image.save(folder / f"{name}.png")
        picture = f'<image source="{name}.png" width="80" height="60"/>'
        tiles += f'<tile id="{number}" type="orange">{picture}<objectgroup>{shape}</objectgroup></tile>'
    for row, alignment in enumerate(get_args(Alignment)):
        size = f'tilewidth="200" tileheight="100" columns="0" objectalignment="{alignment}"'
        offset = f'<tileoffset x="{chance.randint(-12, 12)}" y="{chance.randint(-12, 12)}"/>'
        tilesets += f'<tileset firstgid="{1 + 4 * row}" name="{alignment}" {size}>{offset}{tiles}</tileset>'
        for number, name in enumerate(shapes):
            across = chance.choice((0.75, 1, 1.25))
            down = across if name == "disc" else chance.choice((0.75, 1, 1.25))
            gid, x, y = 1 + 4 * row + number + (chance.randrange(4) << 30), number + row % 2 * 4, row // 2
            place = f'x="{200 + 220 * x}" y="{200 + 220 * y}" width="{80 * across}" height="{60 * down}"'
            objects += f'<object gid="{gid}" {place} rotation="{chance.randrange(-180, 180, 15)}"/>'
    # Two shapes that were placed by one click.
    objects += '<object x="40" y="40" rotation="30"/><object x="90" y="40"><ellipse/></object>'
    size = 'orientation="orthogonal" width="96" height="64" tilewidth="20" tileheight="20"'
    (path := folder / TILES).write_text(f"<map {size}>{tilesets}<objectgroup>{objects}</objectgroup></map>")
    return path


def distance(body: Body, points: NDArray[np.complex128]) -> NDArray[np.float64]:
    """How far outside the body each point is."""
    start = complex(body.x, body.y)
    if body.shape == "circle":
        return np.abs(points - start) - (body.radius or 0)
    if body.shape == "bar":
        own = (points - start) * np.exp(-1j * np.radians(body.angle))
        return np.maximum(abs(own.real) - (body.width or 0) / 2, abs(own.imag) - (body.height or 0) / 2)
    along = complex(*body.ends[1]) - start
    return np.abs(points - start - along * np.clip(((points - start) / along).real, 0, 1)) - (
        body.radius or 0
    )


def wrong_pixels(path: Path, board: Board, folder: Path) -> int:
    """Those that Tiled paints away from every body, or leaves bare within one."""
    picture, detached = folder / f"{path.stem}.png", folder / "detached.tmx"
    run("tiled", "--export-map", "tmx", "--detach-templates", path, detached)  # The rasterizer reads none.
    run("tmxrasterizer", detached, picture)
    pixels = np.asarray(Image.open(picture).convert("RGBA"))[: board.height, : board.width]
    painted = (pixels != pixels[0, 0]).any(axis=2)
    points = np.arange(board.width) + 0.5 + 1j * (np.arange(board.height)[:, None] + 0.5)
    inset = -1 if path.name == TILES else 0.25  # No pen goes round a tile, to cover its turned edge.
    near, within = np.zeros_like(painted), np.zeros_like(painted)
    for body in board.bodies:
        corners, margin = np.array(body.corners), (body.radius or 0) + 2 * OUTLINE
        (left, top), (right, bottom) = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        box = np.s_[max(int(top), 0) : max(int(bottom), 0), max(int(left), 0) : max(int(right), 0)]
        outside = distance(body, points[box])
        near[box] |= outside <= OUTLINE
        # Of a capsule, Tiled shows the centre line.
        within[box] |= outside < inset - (body.shape == "capsule") * (body.radius or 0)
    return int(np.count_nonzero(np.where(painted, ~near, within)))


def check(folder: Path) -> bool:
    boards = {path.stem: load_board(path) for path in board_files(ROOT / "configs/boards")}
    boards |= {f"{family}-7": make_level(family, 7) for family in ("classic", "siege", "arcade", "campaign")}
    maps = {path: load_board(path) for path in (SHAPES, tile_map(folder))}
    for name, board in boards.items():
        for suffix in (".tmx", ".tmj"):
            board.save(folder / (name + suffix))
            maps[folder / (name + suffix)] = board
    passed = True
    for path, board in maps.items():
        same, wrong = (
            load_board(path) == board and comes_back(path, folder),
            wrong_pixels(path, board, folder),
        )
        print(f"{path.name}: {'unchanged' if same else 'CHANGED'} by Tiled, {wrong} pixels wrong")
        passed &= same and not wrong
    for path in PROJECT.glob("*.tmx"):  # Tiled shows only the paths of their layouts.
        print(f"{path.name}: {'unchanged' if (same := comes_back(path, folder)) else 'CHANGED'} by Tiled")
        passed &= same
    return passed


if __name__ == "__main__":
    warnings.simplefilter("ignore", BoardWarning)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not check(Path(sys.argv[1] if sys.argv[1:] else scratch)))
