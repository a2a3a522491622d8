"""Check pegenv's maps against Tiled itself, whose `tiled` and `tmxrasterizer` must be on the PATH.

    python scripts/check_tiled.py [FOLDER]

Each board must come back unchanged from `tiled --export-map`, in both formats, and its bodies must lie where
`tmxrasterizer` draws them. With FOLDER, the maps and Tiled's pictures are kept there.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pegenv.boards import Board, Body, board_files, load_board
from pegenv.errors import BoardWarning
from pegenv.levels.build import make_level

ROOT = Path(__file__).resolve().parent.parent
# Drawn in Tiled's terms, with rotation, groups, offsets, templates, tiles and hidden layers.
SHAPES = ROOT / "tests/data/tiled/shapes.tmx"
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
    near, within = np.zeros_like(painted), np.zeros_like(painted)
    for body in board.bodies:
        corners, margin = np.array(body.corners), (body.radius or 0) + 2 * OUTLINE
        (left, top), (right, bottom) = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        box = np.s_[max(int(top), 0) : max(int(bottom), 0), max(int(left), 0) : max(int(right), 0)]
        outside = distance(body, points[box])
        near[box] |= outside <= OUTLINE
        # Of a capsule, Tiled shows the centre line.
        within[box] |= outside < 0.25 - (body.shape == "capsule") * (body.radius or 0)
    return int(np.count_nonzero(np.where(painted, ~near, within)))


def check(folder: Path) -> bool:
    boards = {path.stem: load_board(path) for path in board_files(ROOT / "configs/boards")}
    boards |= {f"{family}-7": make_level(family, 7) for family in ("classic", "siege", "arcade", "campaign")}
    maps = {SHAPES: load_board(SHAPES)}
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
