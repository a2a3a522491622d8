"""Finished pictures: a board, a frame with its counters, and a contact sheet of many boards."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from PIL import Image, ImageDraw

from pegenv.boards.board import Board
from pegenv.game import Game
from pegenv.render.art.background import MARGIN
from pegenv.render.banner import Banner
from pegenv.render.lettering import font, shortened
from pegenv.render.notes import draw_notes
from pegenv.render.painter import Painter
from pegenv.render.palette import BIOMES, mix
from pegenv.render.scene import Scene, readings, scene_of

Size = tuple[int, int]

MIN_WIDTH, MAX_WIDTH = 64, 4096
TALLEST = 2  # A picture is at most this many times as tall as wide; a narrower board gets side bars.
STRIP_SHARE = 1 / 12  # The counters' strip, as a share of the width.
SHEET_GAP, CAPTION_HEIGHT = 10, 22
PAPER = BIOMES["meadow"]


def board_size(board: Board, width: int) -> Size:
    return width, math.ceil(width * min(TALLEST, (board.height + 2 * MARGIN) / (board.width + 2 * MARGIN)))


def board_picture(board: Board, width: int = 480) -> Image.Image:
    """The board as a game begins, at most `width` pixels wide."""
    return scene_picture(scene_of(Game(board)), width)


def scene_picture(scene: Scene, width: int, *, numbers: bool = False) -> Image.Image:
    """With the scene's marks, and if asked the number of each body."""
    painter = Painter.fitting(scene.board, *board_size(scene.board, width))
    picture = painter.paint(scene)
    draw_notes(picture, painter, scene, numbers)
    return picture


class Camera:
    """Takes frames of one size: the board, centred, under a strip of counters."""

    def __init__(self, size: Size, banner: Banner | None = None) -> None:
        self.size, self._banner = size, banner
        self._painter = lru_cache(maxsize=16)(Painter.fitting)  # A batch's boards take turns.

    def frame(self, scene: Scene) -> Image.Image:
        width, height = self.size
        strip = counter_strip(width, *readings(scene).items())
        picture = self._painter(scene.board, width, height - strip.height, self._banner).paint(scene)
        frame = Image.new("RGB", self.size, PAPER.ink)
        frame.paste(strip)
        frame.paste(picture, ((width - picture.width) // 2, (height + strip.height - picture.height) // 2))
        return frame


@lru_cache(maxsize=4)
def counter_strip(width: int, *items: tuple[str, str]) -> Image.Image:
    """Values under their captions, side by side."""
    height = round(width * STRIP_SHARE)
    strip = Image.new("RGB", (width, height), PAPER.ink)
    draw, grey = ImageDraw.Draw(strip), mix(PAPER.ink, PAPER.text, 0.6)
    colours = {"orange": PAPER.orange, "coins": PAPER.gold, "pickups": PAPER.gem, "game": PAPER.gold}
    # Shares are fixed by caption, so that nothing shifts as the numbers change.
    shares = [{"score": 1.4, "coins": 2.0}.get(caption, 1.0) for caption, _ in items]
    left = 0.0
    for (caption, value), share in zip(items, shares, strict=True):
        column = width * share / sum(shares)
        x, left = left + column / 2, left + column
        text_size = min(height * 0.46, 1.7 * column / len(value))
        draw.text((x, height * 0.25), caption.upper(), grey, font(height * 0.25), "mm")
        draw.text((x, height * 0.66), value, colours.get(caption, PAPER.text), font(text_size), "mm")
    return strip


def contact_sheet(
    scenes: Sequence[tuple[str, Scene]],
    width: int = 300,
    advance: Callable[[float], None] | None = None,
    *,
    numbers: bool = False,
) -> Image.Image:
    """A grid of boards, each `width` pixels wide over its label. `advance(1)` is called after each."""
    height = max(board_size(scene.board, width)[1] for _, scene in scenes)
    # About a third more columns than rows, so that the campaign has a row for each biome.
    columns = len(scenes) if len(scenes) <= 4 else math.ceil(math.sqrt(len(scenes) * 4 / 3))
    step_x, step_y = width + SHEET_GAP, height + CAPTION_HEIGHT + SHEET_GAP
    size = SHEET_GAP + columns * step_x, SHEET_GAP + math.ceil(len(scenes) / columns) * step_y
    sheet = Image.new("RGB", size, PAPER.ink)
    for index, (label, scene) in enumerate(scenes):
        left, top = SHEET_GAP + index % columns * step_x, SHEET_GAP + index // columns * step_y
        picture = scene_picture(scene, width, numbers=numbers)
        sheet.paste(picture, (left + (width - picture.width) // 2, top + height - picture.height))
        middle = left + width / 2, top + height + CAPTION_HEIGHT * 0.6
        ImageDraw.Draw(sheet).text(middle, shortened(label, 14, width), PAPER.text, font(14), "mm")
        if advance:
            advance(1)
    return sheet
