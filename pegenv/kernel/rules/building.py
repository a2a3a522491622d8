"""Setting up a world: `begin_board`, fixtures, then pegs, `finish_level`, and `start_game`."""

from ..compiler import compiled, inlined
from ..compiler.scalars import wide
from ..state.records import Record
from ..state.storage import open_draft
from ..state.world import NO_MOTION, NO_QUOTA, PAGE, PAGES, Box, Motion, Points, Rules, Shape, Side, World
from .arithmetic import fine_heading, heading, isqrt, mul
from .broad_phase import LAST_CELL, cells_of, extent, page_count
from .constants import BALL_LIFE, COOLDOWN, ONE, RATE_ONE
from .kinds import TRAITS
from .movers import DEGREE, Path, furthest_move, is_mover, motion_of, placed
from .random import below
from .shapes import outer_radius, resting_pose
from .sides import base_angle

_ARC_STEP = 10  # Degrees between the drawbridge poses that bound its swing.


@compiled
def begin_board(world: World) -> None:
    """An empty board with the default settings, for one player, but with physics 1."""
    open_draft(world, False)
    rules, cannon = world.rules, world.rules.cannons[0]
    rules.width, rules.height, rules.max_speed = 90_000, 120_000, 2200
    rules.wall_restitution, rules.grip, rules.bucket_width, rules.bucket_speed = 205, 0, 12_000, 300
    rules.balls, rules.free_balls, rules.volley, rules.arc, rules.quota = 10, 3, 1, 35, NO_QUOTA
    rules.rail_low, rules.rail_span, rules.power_low, rules.power_span, rules.aim_steps = 0, ONE, 0, ONE, 1
    rules.bodies = rules.fixtures = rules.motions = rules.movers_end = rules.random_orange = 0
    rules.players, rules.physics, rules.clears_stuck = 1, 1, False
    cannon.side, cannon.radius, cannon.launch_speed = Side.NORTH, 1000, 900
    cannon.restitution, cannon.punch, cannon.mass = 205, 2, 1
    rules.bounces = rules.score_balls = 0
    set_gravity(rules, Side.SOUTH.value, 22)
    set_ball_life(rules, BALL_LIFE)


@compiled
def set_ball_life(rules: Rules, ticks: int) -> None:
    rules.ball_life, rules.drag_age, rules.drag_rate = ticks, 3 * ticks // 8, BALL_LIFE * RATE_ONE // ticks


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
    body.radius, body.kind, body.form, body.never_orange, body.money = radius, kind, shape, 0, 0
    world.states[index].hp, world.states[index].orange = TRAITS[kind].hp, 0
    world.motion_of[index] = NO_MOTION
    world.rules.bodies = index + 1
    return body


@compiled
def add_fixture(world: World, kind: int, shape: int, at: Points, radius: int) -> Record:
    """Adds a fixture, which must come before any peg, and returns its blank FIXTURE record."""
    add_body(world, kind, shape, at, radius)
    fixture = world.fixtures[world.rules.fixtures]
    fixture.coins = fixture.kick_x = fixture.kick_y = 0
    world.rules.fixtures += 1
    return fixture


@compiled
def add_motion(world: World, path: int) -> Motion:
    """Sets the last body moving, and returns its blank MOTION record."""
    rules = world.rules
    body, motion = world.bodies[rules.bodies - 1], world.motions[rules.motions]
    motion.path, motion.x, motion.y = path, body.x, body.y
    motion.dx = motion.dy = motion.orbit = motion.turn = motion.period = motion.phase = 0
    world.motion_of[rules.bodies - 1], rules.movers_end = rules.motions, rules.bodies
    rules.motions += 1
    return motion


@compiled
def deal_orange(world: World, seed: int) -> None:
    """Before `start_game`. Each peg in turn is drawn with the chance of those wanted among those left."""
    rules, left = world.rules, 0
    for index in range(rules.fixtures, rules.bodies):
        left += _may_turn_orange(world, index)
    for index in range(rules.fixtures, rules.bodies):
        if _may_turn_orange(world, index):
            if below(seed, index - rules.fixtures, left) < rules.random_orange:
                world.states[index].orange = 1
                rules.random_orange -= 1
            left -= 1


@inlined
def _may_turn_orange(world: World, index: int) -> bool:
    return world.states[index].orange == 0 and world.bodies[index].never_orange == 0


@compiled
def finish_level(world: World) -> None:
    """Works out, in the draft, what all games on a level have in common."""
    rules = world.rules
    rules.cell_shift, rules.has_conveyors = 0, False
    while max(rules.width, rules.height) >> rules.cell_shift > LAST_CELL:
        rules.cell_shift += 1
    for page in range(page_count(rules)):
        boxes, still_circles = world.boxes[page], 0
        for bit in range(min(PAGE, rules.bodies - page * PAGE)):
            index = page * PAGE + bit
            body = world.bodies[index]
            box = extent(resting_pose(body), outer_radius(body))
            if is_mover(world, index):
                box = _extent_in_motion(resting_pose(body), outer_radius(body), motion_of(world, index))
                rules.has_conveyors |= motion_of(world, index).path == Path.CONVEYOR
            else:
                still_circles |= wide(body.form == Shape.CIRCLE) << bit
            boxes.left[bit], boxes.top[bit], boxes.right[bit], boxes.bottom[bit] = cells_of(rules, box)
        world.still_circles[page] = still_circles


@compiled
def start_game(world: World) -> None:
    """Makes the state ready for a first shot. The pegs' hp and colours are left as they were set."""
    rules, progress, orange = world.rules, world.progress, 0
    progress.clock = progress.pickups_left = progress.clean = progress.over = 0
    for number in range(rules.players):
        player = progress.players[number]
        player.balls_left, player.free_balls = rules.balls, rules.free_balls
        player.score = player.coins = player.streak = player.won = player.earned = 0
    for page in range(PAGES):
        progress.present[page] = 0
    for index in range(rules.fixtures):
        world.states[index].hp = TRAITS[world.bodies[index].kind].hp
        progress.pickups_left += TRAITS[world.bodies[index].kind].needed_to_win
    for page in range(page_count(rules)):
        present = 0
        for bit in range(min(PAGE, rules.bodies - page * PAGE)):
            state = world.states[page * PAGE + bit]
            state.damaged_at, state.marked_by = -COOLDOWN - 1, -1
            present, orange = present | 1 << bit, orange + state.orange
        progress.present[page] = present
    progress.orange_left = orange


@compiled
def _extent_in_motion(at: Points, radius: int, motion: Motion) -> Box:
    """A box that holds a mover in every pose."""
    x, y, margin = wide(motion.x), wide(motion.y), radius + wide(motion.orbit) + furthest_move(0)
    arm = isqrt(max((at[0] - x) ** 2 + (at[1] - y) ** 2, (at[2] - x) ** 2 + (at[3] - y) ** 2))
    if motion.path in (Path.ORBIT, Path.SWING):
        return extent((x, y, x, y), arm + margin)
    left, top, right, bottom = extent(at, 0)
    if motion.path == Path.HINGE:
        steps = abs(wide(motion.turn)) // _ARC_STEP + 1
        for step in range(1, steps + 1):
            cos, sin = fine_heading(DEGREE * wide(motion.turn) * step // steps, DEGREE)
            _, _, x, y = placed(at, motion, (cos, sin, 0, 0))
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
        margin += arm // 200  # The arc between two of those poses bulges by 1 - cos(5°) of the arm.
    dx, dy = wide(motion.dx), wide(motion.dy)
    if motion.path == Path.ELLIPSE:
        top, bottom, dx, dy = top - abs(dy), bottom + abs(dy), -2 * dx, 0
    return extent((left + min(dx, 0), top + min(dy, 0), right + max(dx, 0), bottom + max(dy, 0)), margin)
