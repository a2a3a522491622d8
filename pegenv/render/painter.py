"""Turns a scene into a list of baked sprites and where they go, and that list into a picture."""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Self

import numpy as np
from PIL import Image

from pegenv.boards import Board, Body
from pegenv.render.art import fixtures, pegs, props, sparks
from pegenv.render.art.background import MARGIN, background, in_background
from pegenv.render.art.figures import polar
from pegenv.render.art.pen import Sprite
from pegenv.render.art.solids import Form, Seams
from pegenv.render.banner import Banner, banner_image
from pegenv.render.palette import Palette, palette_of
from pegenv.render.scene import INWARD, Points, Scene, spaced
from pegenv.render.walls import joints_of, outlines_of

Stamp = tuple[Sprite, int, int]  # A sprite, and the screen position of its top left corner.

MAX_BAKED_PIXELS = 24_000_000
# Whatever changes smoothly is baked in so many steps.
POWER_STEPS, SPARK_STEPS, BANNER_STEPS = 24, 12, 16
BANNER_TICKS = 80
SMALLEST_DOT_SCALE = 0.55  # A path's dots shrink no further with the picture, or they would vanish.
BANNER_PLACE, BANNER_HEIGHT = (-14, 66), 92


class _SpriteCache:
    """Each drawing, made once for all painters. When it holds too much it starts afresh."""

    def __init__(self) -> None:
        self._sprites: dict[Hashable, Sprite] = {}
        self._pixels = 0

    def get(self, drawing: Callable[..., Sprite], *arguments: Hashable) -> Sprite:
        sprite = self._sprites.get((drawing, arguments))
        if sprite is None:
            if self._pixels > MAX_BAKED_PIXELS:
                self._sprites, self._pixels = {}, 0
            sprite = self._sprites[drawing, arguments] = drawing(*arguments)
            self._pixels += sprite.image.width * sprite.image.height
        return sprite


_SPRITES = _SpriteCache()


class Painter:
    """Draws scenes of one board, inside its walls, at `scale` screen pixels to a board pixel."""

    def __init__(self, board: Board, scale: float = 1.0, banner: Banner | None = None) -> None:
        self.board, self.scale, self.banner = board, scale, banner
        self.palette = palette_of(board)
        self._joints = joints_of(board)
        self._moving_outlines = [outline for outline in outlines_of(board) if outline.moves]
        self._inset = math.ceil(MARGIN * scale)
        width, height = (math.ceil((side + MARGIN) * scale) for side in (board.width, board.height))
        self.size = self._inset + width, self._inset + height

    @classmethod
    def fitting(cls, board: Board, width: int, height: int, banner: Banner | None = None) -> Self:
        """The painter of the largest picture that is at most `width` by `height`."""
        # Each of the two walls is rounded up to a whole pixel.
        scale = min((width - 2) / (board.width + 2 * MARGIN), (height - 2) / (board.height + 2 * MARGIN))
        return cls(board, scale, banner)

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        return x * self.scale + self._inset, y * self.scale + self._inset

    def to_board(self, x: float, y: float) -> tuple[float, float]:
        return (x - self._inset) / self.scale, (y - self._inset) / self.scale

    @cached_property
    def background(self) -> Image.Image:
        return background(self.palette, self.scale, self.board)

    def paint(self, scene: Scene) -> Image.Image:
        image = self.background.copy()
        for sprite, left, top in self.stamps(scene):
            image.paste(sprite.image, (left, top), sprite.image)
        return image

    def stamps(self, scene: Scene) -> list[Stamp]:
        """What to draw over the background, from back to front."""
        ends, radius = scene.poses[:, :4], scene.poses[:, 4:]
        pokes_out = (ends < radius) | (ends + radius > (self.board.width, self.board.height) * 2)
        walls = self._walls if pokes_out.any() else []
        return [*self._behind(scene), *self._bodies(scene), *walls, *self._in_front(scene)]

    def _stamp(self, x: float, y: float, drawing: Callable[..., Sprite], *arguments: Hashable) -> Stamp:
        sprite = _SPRITES.get(drawing, self.palette, self.scale, *arguments)
        left, top = self.to_screen(x, y)
        return sprite, round(left) + sprite.left, round(top) + sprite.top

    def _behind(self, scene: Scene) -> Iterator[Stamp]:
        """The banner, the outlines that move, and the paths."""
        if self.banner:
            step = scene.clock * BANNER_STEPS // BANNER_TICKS % BANNER_STEPS
            yield self._stamp(*BANNER_PLACE, _banner_sprite, self.banner, step / BANNER_STEPS)
        for outline in self._moving_outlines:
            corners = outline.corners(scene.poses, self.board)
            shape = tuple(map(tuple, (corners - corners[0]).round().tolist()))
            yield self._stamp(corners[0, 0], corners[0, 1], fixtures.slab, shape, True)
        yield from self._dots(scene.preview, gap=17, radius=3.4)
        if not scene.balls:
            yield from self._dots(scene.trail, gap=8, radius=1.9)
            return
        tail = spaced(scene.trail, 3).tolist()
        for index, (x, y) in enumerate(tail):
            yield self._stamp(x, y, props.wisp, 1 + round(0.75 * scene.balls[0].radius * index / len(tail)))

    def _dots(self, path: Points, gap: float, radius: float) -> list[Stamp]:
        enlarged = max(1, SMALLEST_DOT_SCALE / self.scale)
        points = spaced(path, gap * enlarged).tolist()
        return [self._stamp(x, y, props.dot, radius * enlarged) for x, y in points]

    def _bodies(self, scene: Scene) -> Iterator[Stamp]:
        poses, hps, first_peg = scene.poses.tolist(), scene.hp.tolist(), len(self.board.fixtures)
        present, bodies = scene.present.tolist(), self.board.bodies
        # An end is round again once its neighbour has gone.
        seams = {end: bend for end, (neighbour, bend) in self._joints.items() if present[neighbour]}
        for index in np.flatnonzero(scene.in_view(MARGIN)).tolist():
            bends = seams.get((index, 0)), seams.get((index, 1))
            x, y, form = self._form(bodies[index], poses[index], bends)
            if index >= first_peg:
                peg, hp = scene.board.pegs[index - first_peg], hps[index]  # As it was dealt.
                look = pegs.PegLook(peg.kind, peg.orange, peg.money, pegs.cracks_for(hp, peg.hp), hp <= 0)
                yield self._stamp(x, y, pegs.peg, form, look)
            elif not in_background(fixture := self.board.fixtures[index]):
                state = fixtures.state_of(fixture, hps[index], scene.clock)
                yield self._stamp(x, y, fixtures.fixture, form, fixture.kind, state)
            if bodies[index].bounce is not None:
                yield self._stamp(x, y, fixtures.cushion, form, bodies[index].is_bumper)

    @cached_property
    def _walls(self) -> list[Stamp]:
        """They hide what moves behind them."""
        (width, height), near = self.size, self._inset
        right, bottom = map(round, self.to_screen(self.board.width, self.board.height))
        below_banner = min(round(self.to_screen(0, BANNER_PLACE[1] + BANNER_HEIGHT)[1]), height - 1)
        boxes = {
            "north": (0, 0, width, near),
            "east": (right, 0, width, height),
            "south": (0, bottom, width, height),
            "west": (0, below_banner if self.banner else 0, near, height),
        }
        walls = (box for side, box in boxes.items() if side != self.board.drain)
        return [(Sprite(self.background.crop(box).convert("RGBA"), 0, 0), box[0], box[1]) for box in walls]

    def _form(self, body: Body, pose: list[float], seams: Seams) -> tuple[float, float, Form]:
        """A pose's centre and its form, rounded so that a moving body keeps meeting sprites already baked."""
        x1, y1, x2, y2, radius = pose
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        dx, dy = round(x2 - x1) / 2, round(y2 - y1) / 2
        reach, tilt = (abs(dx) + radius, abs(dy) + radius), 0.0
        if body.is_tilted:
            length, angle = _rounded_arm(x2 - x1, y2 - y1)
            angle = angle if body.motion else math.degrees(math.atan2(y2 - y1, x2 - x1))
            dx, dy, radius, tilt = length / 2, radius, 0, angle % 180
        elif body.shape == "capsule" and body.motion and body.motion.kind in ("orbit", "swing"):
            length, angle = _rounded_arm(x2 - x1, y2 - y1)
            dx, dy = polar(length / 2, angle)
        if not radius:
            dx, dy = max(dx, 0.5), max(dy, 0.5)
        width, height = self.board.width + MARGIN, self.board.height + MARGIN
        oversize = reach[0] > width / 2 or reach[1] > height / 2
        visible = (-MARGIN - x, -MARGIN - y, width - x, height - y) if oversize else None
        return x, y, Form(dx, dy, radius, visible, tilt, seams)

    def _in_front(self, scene: Scene) -> Iterator[Stamp]:
        """The balls, the bucket, the cannon and the sparks."""
        for x, y, radius, kind in scene.balls:
            yield self._stamp(x, y, props.ball, radius, kind)
        if self.board.bucket_width:
            yield self._stamp(*scene.bucket, props.bucket, self.board.bucket_width, INWARD[self.board.drain])
        x, y, angle, power = scene.cannon
        power = round(power * POWER_STEPS) / POWER_STEPS
        yield self._stamp(x, y, props.cannon, INWARD[self.board.launch_side], round(angle), power)
        for look, x, y, age, label in scene.sparks:
            yield self._stamp(x, y, sparks.spark, look, int(age * SPARK_STEPS) / SPARK_STEPS)
            if label:
                yield self._stamp(x, y - 24 - 30 * age, sparks.label, label, 28, self.palette.gold)


def _rounded_arm(dx: float, dy: float) -> tuple[int, float]:
    """A length, and an angle in steps that leave both ends within a pixel of their places."""
    length = max(1, round(math.hypot(dx, dy)))
    step = 2.0 ** math.floor(math.log2(min(4, math.degrees(4 / length))))
    return length, round(math.degrees(math.atan2(dy, dx)) / step) * step


def _banner_sprite(palette: Palette, scale: float, banner: Banner, phase: float) -> Sprite:
    return Sprite(banner_image(banner, max(1, round(BANNER_HEIGHT * scale)), phase), 0, 0)
