"""A whole shot, from the muzzle to the score: `take_aim`, `begin_shot`, then `play_shot`.

`balls` is scratch space with exactly `ball_count` BALL records.
"""

from ..compiler import compiled, inlined, shared
from ..compiler.scalars import div, wide
from ..state.records import Array, Record
from ..state.world import NO_BODY, Ball, Rules, Shot, World
from .arithmetic import fine_heading, heading, mul, turned
from .broad_phase import forget_nearby
from .constants import ONE, VOLLEY_INTERVAL, VOLLEY_SPREAD
from .preview import preview_is_over
from .scoring import end_shot, score_player
from .sides import base_angle, muzzle
from .tick import tick

_NEVER = 2**62  # Ticks.
SITS_OUT = -1  # The wait of a player who holds its fire, when players take turns. Another must have a ball.


@inlined
def ball_count(rules: Rules) -> int:
    return rules.players * rules.volley


@inlined
def take_aim(shot: Shot, player: int, rail_t: int, aim: int, power: int, wait: int) -> None:
    turn = shot.turns[player]
    turn.rail_t, turn.aim, turn.power, turn.wait = rail_t, aim, power, wait


@compiled
def begin_shot(world: World, shot: Shot, balls: Array, contact_limit: int) -> None:
    """A `contact_limit` makes it a preview. The players fire together, after the longest of their waits."""
    shot.launches = shot.marks = shot.contacts = shot.first_age = shot.first_impact = wait = 0
    shot.contact_limit, shot.first_contact, shot.last_contact = contact_limit, NO_BODY, NO_BODY
    shot.near_mover = shot.drained = shot.at_seam = False
    for ball in balls:
        ball.live = 0
    for number in range(world.rules.players):
        player, turn = world.progress.players[number], shot.turns[number]
        turn.playing = 0 if turn.wait == SITS_OUT else min(player.balls_left, 1)
        turn.in_flight = world.rules.volley
        turn.reward = turn.pegs_cleared = turn.orange_cleared = turn.caught = turn.pickups = 0
        player.balls_left -= turn.playing
        wait = max(wait, turn.wait * turn.playing)
    world.progress.clock += wait
    shot.start = shot.next_launch = world.progress.clock


@inlined
def play_shot(world: World, shot: Shot, balls: Array) -> None:
    """Plays all that is left of a shot."""
    play_ticks(world, shot, balls, _NEVER)
    end_shot(world, shot)


@shared
def play_ticks(world: World, shot: Shot, balls: Array, ticks: int) -> bool:
    """Plays so many ticks at most, and returns whether the shot goes on."""
    for _ in range(ticks):
        if world.progress.clock == shot.next_launch:
            launch_next(world, shot, balls)
        any_died = tick(world, shot, balls)
        if (any_died and not score_finished_players(world, shot)) or preview_is_over(shot, balls):
            return False
    return True


@compiled
def launch_next(world: World, shot: Shot, balls: Array) -> None:
    """Each player's next ball of the volley appears."""
    rules, k = world.rules, shot.launches
    for player in range(rules.players):
        if shot.turns[player].playing:
            launch(rules, shot, balls[player * rules.volley + k], player, k)
    shot.launches = k + 1
    shot.next_launch = shot.next_launch + VOLLEY_INTERVAL if k + 1 < rules.volley else _NEVER


@inlined
def launch(rules: Rules, shot: Shot, ball: Ball, player: int, k: int) -> None:
    cannon, turn = rules.cannons[player], shot.turns[player]
    x, y = muzzle(rules, cannon.side, turn.rail_t)
    place_ball(ball, player * rules.volley + k, player, cannon, x, y)
    offset = (k + 1) // 2 * (VOLLEY_SPREAD if k % 2 else -VOLLEY_SPREAD)
    steps, power = wide(rules.aim_steps), wide(rules.power_low) + mul(turn.power, rules.power_span)
    ahead, aside = fine_heading(turn.aim + offset * steps, steps)
    cos, sin = turned(ahead, aside, *heading(base_angle(cannon.side)))
    speed = mul(cannon.launch_speed, power)
    ball.vx, ball.vy = mul(speed, cos), mul(speed, sin)
    ball.strength = div(wide(cannon.punch) * power + ONE // 2, ONE)


@inlined
def place_ball(ball: Ball, index: int, player: int, cannon: Record, x: int, y: int) -> None:
    """A new ball at rest, of the kind that a cannon fires."""
    ball.index, ball.player, ball.live = index, player, 1
    ball.radius, ball.restitution, ball.mass = cannon.radius, cannon.restitution, cannon.mass
    ball.x, ball.y, ball.anchor_x, ball.anchor_y = x, y, x, y
    ball.vx = ball.vy = ball.spin = ball.age = ball.still = ball.nudged = ball.held = ball.passing = 0
    ball.perch = NO_BODY
    forget_nearby(ball)


@compiled
def score_finished_players(world: World, shot: Shot) -> bool:
    """Step 4. Returns whether the shot goes on."""
    playing = 0
    for number in range(world.rules.players):
        turn = shot.turns[number]
        if turn.playing and turn.in_flight == 0 and not world.progress.clean:
            score_player(world, shot, number)
        playing += turn.playing
    return playing > 0 and not world.progress.clean
