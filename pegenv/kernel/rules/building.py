"""Setting up a world: `begin_board`, fixtures, then pegs, then `start_game`."""

from ..compiler import compiled, inlined
from ..compiler.scalars import bit_count, wide
from .arithmetic import heading, mul
from .broad_phase import LAST_CELL, cells_of, extent
from .constants import COOLDOWN
from .kinds import TRAITS
from .movers import DEGREE, turned
from .records import Record
from .shapes import is_mover, resting_pose
from .sides import base_angle
from .state import NO_QUOTA, PAGE, PAGES, Box, Points, Rules, Shape, Side, World

_ARC_STEP = 10  # Degrees between the drawbridge poses that bound its swing.


@compiled
def begin_board(world: World) -> None:
    """An empty board with the default settings, for one player."""
    rules, cannon = world.rules, world.rules.cannons[0]
    rules.width, rules.height, rules.max_speed = 90_000, 120_000, 2200
    rules.wall_restitution, rules.grip, rules.bucket_width, rules.bucket_speed = 205, 0, 12_000, 300
    rules.balls, rules.free_balls, rules.volley, rules.arc, rules.quota = 10, 3, 1, 35, NO_QUOTA
    rules.bodies, rules.fixtures, rules.players = 0, 0, 1
    cannon.side, cannon.radius, cannon.launch_speed = Side.NORTH, 1000, 900
    cannon.restitution, cannon.punch, cannon.mass = 205, 2, 1
    set_gravity(rules, Side.SOUTH.value, 22)


@compiled
def set_gravity(rules: Rules, drain: int, acceleration: int) -> None:
    rules.drain = drain
    rules.up_x, rules.up_y = heading(base_angle(drain))
    rules.gravity_x, rules.gravity_y = -mul(acceleration, rules.up_x), -mul(acceleration, rules.up_y)


@inlined
def add_body(world: World, kind: int, shape: int, at: Points, radius: int) -> Record:
    """Adds a plain peg, or the body of a fixture, and returns its BODY record."""
    index = world.rules.bodies
    body = world.bodies[index]
    body.x, body.y, body.x2, body.y2 = at
    body.radius, body.kind, body.form, body.orange, body.money = radius, kind, shape, 0, 0
    world.states[index].hp = TRAITS[kind].hp
    world.rules.bodies = index + 1
    return body


@compiled
def add_fixture(world: World, kind: int, shape: int, at: Points, radius: int) -> Record:
    """Adds a fixture, which must come before any peg, and returns its blank FIXTURE record."""
    add_body(world, kind, shape, at, radius)
    fixture = world.fixtures[world.rules.fixtures]
    fixture.coins = fixture.kick_x = fixture.kick_y = fixture.dx = fixture.dy = 0
    fixture.orbit = fixture.turn = fixture.period = fixture.phase = 0
    world.rules.fixtures += 1
    return fixture


@compiled
def start_game(world: World) -> None:
    """Makes a finished board ready for its first shot. The pegs' hp is left as it was set."""
    rules, progress = world.rules, world.progress
    rules.cell_shift = 0
    while max(rules.width, rules.height) >> rules.cell_shift > LAST_CELL:
        rules.cell_shift += 1
    progress.clock = progress.orange_left = progress.pickups_left = progress.clean = progress.over = 0
    for number in range(rules.players):
        player = progress.players[number]
        player.balls_left, player.free_balls = rules.balls, rules.free_balls
        player.score = player.coins = player.streak = player.won = 0
    for page in range(PAGES):
        present = still_circles = orange = 0
        for bit in range(min(PAGE, rules.bodies - page * PAGE)):
            body = world.bodies[page * PAGE + bit]
            _start_body(world, page, bit)
            present |= 1 << bit
            still_circles |= wide((body.form == Shape.CIRCLE) & (not is_mover(body))) << bit
            orange |= wide(body.orange) << bit
        progress.present[page], rules.still_circles[page], rules.orange[page] = present, still_circles, orange
        progress.orange_left += bit_count(orange)


@inlined
def _start_body(world: World, page: int, bit: int) -> None:
    index, boxes = page * PAGE + bit, world.boxes[page]
    body, state = world.bodies[index], world.states[index]
    state.damaged_at, state.marked_by = -COOLDOWN - 1, -1
    if index < world.rules.fixtures:
        box = _start_fixture(world, index)
    else:
        box = extent(resting_pose(body), wide(body.radius))
    boxes.left[bit], boxes.top[bit], boxes.right[bit], boxes.bottom[bit] = cells_of(world.rules, box)


@compiled
def _start_fixture(world: World, index: int) -> Box:
    traits, fixture = TRAITS[world.bodies[index].kind], world.fixtures[index]
    box = _swept_extent(world, index)
    world.states[index].hp = traits.hp
    world.progress.pickups_left += traits.needed_to_win
    fixture.left, fixture.top, fixture.right, fixture.bottom = box
    return box


@compiled
def _swept_extent(world: World, index: int) -> Box:
    """A box that holds a fixture in every pose."""
    body, fixture = world.bodies[index], world.fixtures[index]
    x, y, x2, y2 = resting_pose(body)
    margin = wide(body.radius) + fixture.orbit
    left, top, right, bottom = extent((x, y, x2, y2), 0)
    if body.form == Shape.CAPSULE and fixture.turn != 0:
        swing = wide(fixture.turn)
        steps = abs(swing) // _ARC_STEP + 1
        for step in range(1, steps + 1):
            arm_x, arm_y = turned(x2 - x, y2 - y, DEGREE * swing * step // steps)
            left, top = min(left, x + arm_x), min(top, y + arm_y)
            right, bottom = max(right, x + arm_x), max(bottom, y + arm_y)
        margin += (abs(x2 - x) + abs(y2 - y)) // 200 + 2  # The arc between two of those poses.
    dx, dy = wide(fixture.dx), wide(fixture.dy)
    return extent((left + min(dx, 0), top + min(dy, 0), right + max(dx, 0), bottom + max(dy, 0)), margin)
