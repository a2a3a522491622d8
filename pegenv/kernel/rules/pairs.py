"""Step 3: balls against each other."""

from ..compiler import compiled, inlined
from ..compiler.scalars import div, wide
from ..state.records import Array
from ..state.world import BUCKETS_A_BALL, NO_BALL, NO_BODY, Ball, Rules, Shot
from .arithmetic import along, isqrt
from .constants import COEFFICIENT_ONE
from .contact import push, shift, unit_normal
from .events import Event, note

GRID_FROM = 80  # Live balls. `scripts/benchmark.py --only pairs` shows where the grid starts to pay.


@inlined
def collide_balls(rules: Rules, shot: Shot, balls: Array, live: int) -> None:
    if live >= GRID_FROM:
        collide_through_grid(rules, shot, balls)
    elif live > 1:
        collide_all_pairs(rules, shot, balls)


@compiled
def collide_all_pairs(rules: Rules, shot: Shot, balls: Array) -> None:
    for i in range(len(balls) - 1):
        if balls[i].live:
            for j in range(i + 1, len(balls)):
                if balls[j].live and _overlap(balls[i], balls[j]):
                    _collide(rules, shot, balls[i], balls[j])


@inlined
def _overlap(a: Ball, b: Ball) -> bool:
    dx, dy, reach = b.x - a.x, b.y - a.y, a.radius + b.radius
    return dx * dx + dy * dy < reach * reach


@compiled
def _collide(rules: Rules, shot: Shot, a: Ball, b: Ball) -> None:
    dx, dy, mass = b.x - a.x, b.y - a.y, a.mass + b.mass
    distance = isqrt(dx * dx + dy * dy)
    depth = a.radius + b.radius - distance
    nx, ny = unit_normal(rules, dx, dy, distance)
    shift(a, -(div(depth * b.mass, mass) + 1), nx, ny)
    shift(b, div(depth * a.mass, mass) + 1, nx, ny)
    parting = along(b.vx - a.vx, b.vy - a.vy, nx, ny)
    if parting < 0:
        impulse = div((COEFFICIENT_ONE + (a.restitution + b.restitution) // 2) * parting, COEFFICIENT_ONE)
        push(a, div(impulse * b.mass, mass), nx, ny)
        push(b, -div(impulse * a.mass, mass), nx, ny)
        note(shot, Event.CLASH, a, NO_BODY, b.index)


@compiled
def collide_through_grid(rules: Rules, shot: Shot, balls: Array) -> None:
    """The same collisions in the same order. A collision moves both balls, so the search starts over.

    The grid's cells are as wide as the largest ball. They are hashed into buckets, of which each ball's
    record has room for a few, so that the grid needs no space of its own.
    """
    size = 1
    for ball in balls:
        size = max(size, 2 * ball.radius * ball.live)
        for bucket in range(BUCKETS_A_BALL):
            ball.first_in_bucket[bucket] = NO_BALL
    for ball in balls:
        if ball.live:
            _insert(balls, ball, size)
    for ball in balls:
        if ball.live:
            _remove(balls, ball, size)  # For good: later balls look only at higher indices.
            j = _next_overlap(balls, ball, ball.index, size)
            while j < len(balls):
                _remove(balls, balls[j], size)
                _collide(rules, shot, ball, balls[j])
                _insert(balls, balls[j], size)
                j = _next_overlap(balls, ball, j, size)


@inlined
def _bucket(balls: Array, column: int, row: int) -> tuple[Array, int]:
    """Where the index of a cell's first ball is kept."""
    share = (row * 40503 + column * 25033 & 65535) * len(balls)
    return balls[share >> 16].first_in_bucket, (share & 65535) * BUCKETS_A_BALL >> 16


@compiled
def _insert(balls: Array, ball: Ball, size: int) -> None:
    firsts, at = _bucket(balls, ball.x // size, ball.y // size)
    ball.next_in_bucket, firsts[at] = firsts[at], ball.index


@compiled
def _remove(balls: Array, ball: Ball, size: int) -> None:
    firsts, at = _bucket(balls, ball.x // size, ball.y // size)
    if firsts[at] == ball.index:
        firsts[at] = ball.next_in_bucket
        return
    earlier = balls[firsts[at]]
    while earlier.next_in_bucket != ball.index:
        earlier = balls[earlier.next_in_bucket]
    earlier.next_in_bucket = ball.next_in_bucket


@compiled
def _next_overlap(balls: Array, ball: Ball, after: int, size: int) -> int:
    """The lowest index beyond `after` of a ball that overlaps this one, or `len(balls)`."""
    found, column, row = len(balls), ball.x // size, ball.y // size
    for neighbour in range(9):
        firsts, at = _bucket(balls, column + neighbour % 3 - 1, row + neighbour // 3 - 1)
        j = wide(firsts[at])
        while j != NO_BALL:
            if after < j < found and _overlap(ball, balls[j]):
                found = j
            j = wide(balls[j].next_in_bucket)
    return found
