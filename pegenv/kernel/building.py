"""Setting up a world: `begin_board`, fixtures, then pegs, then `start_game`."""

from .arithmetic import heading, mul, wide
from .boxes import LAST_CELL, coarse, erase_box, page_count, set_box
from .constants import BARREL_HP, COOLDOWN
from .jit import compiled, inlined
from .layout import NO_QUOTA, PAGE, PEG_HP, Kind, Record, Rules, Shape, Side, World
from .shapes import DEGREE, Pose, extent, resting_pose, turned
from .sides import base_angle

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
def add_body(world: World, kind: int, shape: int, at: Pose, radius: int) -> Record:
    """Adds a plain peg, or the body of a fixture, and returns its BODY record."""
    index = world.rules.bodies
    body = world.bodies[index]
    body.x, body.y, body.x2, body.y2 = at
    body.radius, body.kind, body.form, body.orange, body.money = radius, kind, shape, 0, 0
    world.wear[index].hp = PEG_HP[kind] if kind <= Kind.VAULT else 0
    world.rules.bodies = index + 1
    return body


@compiled
def add_fixture(world: World, kind: int, shape: int, at: Pose, radius: int) -> Record:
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
    rules.box_shift = 0
    while max(rules.width, rules.height) >> rules.box_shift > LAST_CELL:
        rules.box_shift += 1
    progress.clock = progress.pickups_left = progress.clean = progress.over = 0
    for number in range(rules.players):
        player = progress.players[number]
        player.balls_left, player.free_balls = rules.balls, rules.free_balls
        player.score = player.coins = player.streak = player.won = 0
    orange = others = 0
    for index in range(rules.bodies):
        body, wear = world.bodies[index], world.wear[index]
        wear.damaged_at, wear.marked_by, wear.gone = -COOLDOWN - 1, -1, 0
        is_round = body.form == Shape.CIRCLE and body.kind != Kind.COG and body.kind != Kind.PICKUP
        orange, others = orange + wide(body.orange), others + (not is_round)
        if index < rules.fixtures:
            box = _start_fixture(world, index)
        else:
            box = extent(resting_pose(body), wide(body.radius))
        set_box(world, index, coarse(rules, box), is_round)
    progress.orange_left, rules.other_bodies = orange, others
    for index in range(rules.bodies, page_count(rules) * PAGE):
        erase_box(world, index)


@compiled
def _start_fixture(world: World, index: int) -> Pose:
    kind, fixture = world.bodies[index].kind, world.fixtures[index]
    # Only what has hp is struck. A gargoyle never loses its own.
    world.wear[index].hp = BARREL_HP if kind == Kind.BARREL else 1 if kind == Kind.GARGOYLE else 0
    world.progress.pickups_left += kind == Kind.PICKUP
    box = swept_extent(world, index)
    fixture.left, fixture.top, fixture.right, fixture.bottom = box
    return box


@compiled
def swept_extent(world: World, index: int) -> Pose:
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
