"""The bench game on pymunk 7.4, configured in its favour: the fastest peer measured on PyPI.

Units are pixels and ticks. The bucket, scoring, drag, stalls and the speed limit are left out, and
the boards must use the default size, gravity and ball, with circular pegs of the default radius.
"""

import math
import random
import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import pymunk
from pymunk._chipmunk_cffi import lib  # private, but about twice as fast as Space.step

Table = dict[str, Any]
Shapes = set[pymunk.Shape]


def _world(board: Table) -> tuple[pymunk.Space, pymunk.Body, Shapes, Shapes]:
    space = pymunk.Space()
    space.gravity, space.iterations, space.collision_bias = (0, 0.22), 1, 0.9
    corners = (-50, 1300), (-50, -50), (950, -50), (950, 1300)
    walls = [pymunk.Segment(space.static_body, a, b, 50) for a, b in pairwise(corners)]
    pegs = [pymunk.Circle(space.static_body, 14, (peg["x"], peg["y"])) for peg in board["pegs"]]
    for shape in walls + pegs:
        shape.elasticity = 1
    for shape in pegs:
        shape.collision_type = 1
    body = pymunk.Body(1, math.inf)
    ball = pymunk.Circle(body, 10)
    ball.elasticity, ball.collision_type = 205 / 256, 2
    space.add(*walls, *pegs, body, ball)
    marked: Shapes = set()
    space.on_collision(1, 2, begin=lambda arbiter, _space, _data: marked.add(arbiter.shapes[0]))
    orange: Shapes = {shape for shape, peg in zip(pegs, board["pegs"], strict=True) if peg.get("orange")}
    return space, body, marked, orange


def rate(boards: Sequence[Table], seconds: float) -> tuple[float, float]:
    """Returns (shots/s, ticks/s) for games of ten uniformly random shots, on one thread."""
    worlds, rng, step = [_world(board) for board in boards], random.Random(1), lib.cpSpaceStep
    shots = ticks = 0
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        for space, body, marked, orange in worlds:
            cleared: Shapes = set()
            handle = space._space
            for _ in range(10):
                angle, speed = math.radians(90 + rng.randint(-35, 35)), 9 * rng.random()
                body.position = rng.uniform(30, 870), 30
                body.velocity = speed * math.cos(angle), speed * math.sin(angle)
                age, y = 0, 30.0
                while y < 1200 and age < 960:
                    run = int((1200 - y) / 25) + 1  # no ball falls 25 px in a tick, so none drains sooner
                    for _ in range(run):
                        step(handle, 1.0)
                    age, y = age + run, body.position.y
                shots, ticks = shots + 1, ticks + age
                space.remove(*marked)
                cleared |= marked
                marked.clear()
                if orange <= cleared:
                    break
            space.add(*cleared)
    return shots / elapsed, ticks / elapsed
