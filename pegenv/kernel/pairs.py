"""Step 3: balls against each other."""

from .arithmetic import along, div, isqrt
from .constants import FULL
from .contact import push, shift, unit_normal
from .events import NO_BALL, NO_BODY, note
from .jit import compiled, inlined
from .layout import GRID_SIDE, Ball, Event, Flight, Rules

GRID_FROM = 80  # Live balls. `scripts/benchmark.py --only pairs` shows where the grid starts to pay.


@compiled
def collide_balls(rules: Rules, flight: Flight, live: int) -> None:
    if live >= GRID_FROM:
        collide_through_grid(rules, flight)
    elif live > 1:
        collide_all_pairs(rules, flight)


@compiled
def collide_all_pairs(rules: Rules, flight: Flight) -> None:
    for i in range(flight.balls_used):
        ball = flight.balls[i]
        if ball.live:
            for j in range(i + 1, flight.balls_used):
                other = flight.balls[j]
                if other.live and _overlap(ball, other):
                    _collide(rules, flight, ball, other)


@compiled
def collide_through_grid(rules: Rules, flight: Flight) -> None:
    """The same collisions in the same order. A collision moves both balls, so the search starts over."""
    size = 1
    for cell in range(GRID_SIDE * GRID_SIDE):
        flight.first_in_cell[cell] = NO_BALL
    for i in range(flight.balls_used):
        if flight.balls[i].live:
            size = max(size, 2 * flight.balls[i].radius)
    for i in range(flight.balls_used):
        if flight.balls[i].live:
            _file(flight, flight.balls[i], size)
    for i in range(flight.balls_used):
        ball = flight.balls[i]
        if ball.live:
            _unfile(flight, ball, size)  # For good: later balls look only at higher indices.
            j = _next_overlap(flight, ball, i, size)
            while j < flight.balls_used:
                other = flight.balls[j]
                _unfile(flight, other, size)
                _collide(rules, flight, ball, other)
                _file(flight, other, size)
                j = _next_overlap(flight, ball, j, size)


@inlined
def _cell(column: int, row: int) -> int:
    return row % GRID_SIDE * GRID_SIDE + column % GRID_SIDE


@compiled
def _file(flight: Flight, ball: Ball, size: int) -> None:
    cell = _cell(ball.x // size, ball.y // size)
    ball.next_in_cell, flight.first_in_cell[cell] = flight.first_in_cell[cell], ball.index


@compiled
def _unfile(flight: Flight, ball: Ball, size: int) -> None:
    cell = _cell(ball.x // size, ball.y // size)
    if flight.first_in_cell[cell] == ball.index:
        flight.first_in_cell[cell] = ball.next_in_cell
        return
    earlier = flight.balls[flight.first_in_cell[cell]]
    while earlier.next_in_cell != ball.index:
        earlier = flight.balls[earlier.next_in_cell]
    earlier.next_in_cell = ball.next_in_cell


@compiled
def _next_overlap(flight: Flight, ball: Ball, after: int, size: int) -> int:
    """The lowest index beyond `after` of a ball that overlaps this one, or `balls_used`."""
    found, column, row = flight.balls_used, ball.x // size, ball.y // size
    for neighbour in range(9):
        j = flight.first_in_cell[_cell(column + neighbour % 3 - 1, row + neighbour // 3 - 1)]
        while j != NO_BALL:
            if after < j < found and _overlap(ball, flight.balls[j]):
                found = j
            j = flight.balls[j].next_in_cell
    return found


@inlined
def _overlap(a: Ball, b: Ball) -> bool:
    dx, dy, reach = b.x - a.x, b.y - a.y, a.radius + b.radius
    return dx * dx + dy * dy < reach * reach


@compiled
def _collide(rules: Rules, flight: Flight, a: Ball, b: Ball) -> None:
    dx, dy, mass = b.x - a.x, b.y - a.y, a.mass + b.mass
    distance = isqrt(dx * dx + dy * dy)
    depth = a.radius + b.radius - distance
    nx, ny = unit_normal(rules, dx, dy, distance)
    shift(a, -(div(depth * b.mass, mass) + 1), nx, ny)
    shift(b, div(depth * a.mass, mass) + 1, nx, ny)
    parting = along(b.vx - a.vx, b.vy - a.vy, nx, ny)
    if parting < 0:
        impulse = div((FULL + (a.restitution + b.restitution) // 2) * parting, FULL)
        push(a, div(impulse * b.mass, mass), nx, ny)
        push(b, -div(impulse * a.mass, mass), nx, ny)
        note(flight, Event.CLASH, a, NO_BODY, b.index)
