"""A whole shot, from the muzzle to the score."""

from .arithmetic import div, heading, mul
from .bitsets import members
from .coast import fly, has_landed
from .constants import ONE, VOLLEY_INTERVAL, VOLLEY_SPREAD
from .contact import UNLIMITED
from .events import NO_BODY, note
from .flock import join
from .jit import compiled, inlined
from .layout import Array, Event, Flight, World
from .motion import accelerate, move, place_ball
from .pairs import collide_balls
from .scoring import end_shot, score_player
from .sides import base_angle, muzzle
from .stalls import handle_stall, stillness_after
from .sweep import ANY_BODY

TO_THE_END = UNLIMITED * UNLIMITED  # A contact limit that is never reached.


@inlined
def take_aim(flight: Flight, player: int, rail_t: int, aim: int, power: int) -> None:
    turn = flight.turns[player]
    turn.rail_t, turn.aim, turn.power = rail_t, aim, power


@compiled
def fire(bench: Array, seat: int, contact_limit: int) -> None:
    """Starts the shot that a seat has aimed. A `contact_limit` stops it short, as a preview."""
    world, flight = bench[seat].world, bench[seat].flight
    begin_shot(world, flight, contact_limit)
    if flight.balls_used == 1:
        launch(world, flight, 0, 0)
        join(bench[0].flock, seat, world, flight.balls[0])
    else:
        while shot_tick(world, flight):
            if contact_limit != TO_THE_END and has_landed(flight):
                break
        end_shot(world, flight)


@inlined
def finished_seats(bench: Array, busy: int) -> int:
    """Plays on until some of the `busy` seats have no shot in play, and returns them."""
    flock = bench[0].flock
    while busy and busy == flock.flying:
        for seat in members(fly(bench, flock)):
            score_player(bench[seat].world, bench[seat].flight, 0)
            end_shot(bench[seat].world, bench[seat].flight)
    return busy ^ flock.flying


@compiled
def begin_shot(world: World, flight: Flight, contact_limit: int) -> None:
    rules = world.rules
    flight.start, flight.balls_used, flight.marks = world.progress.clock, rules.players * rules.volley, 0
    flight.contacts, flight.contact_limit, flight.first_contact = 0, contact_limit, NO_BODY
    for index in range(flight.balls_used):
        flight.balls[index].live = 0
    for number in range(rules.players):
        player, turn = world.progress.players[number], flight.turns[number]
        turn.playing, turn.in_flight = min(player.balls_left, 1), rules.volley
        turn.reward = turn.pegs_cleared = turn.orange_cleared = turn.caught = turn.pickups = 0
        player.balls_left -= turn.playing


@compiled
def shot_tick(world: World, flight: Flight) -> bool:
    """One tick of a shot with any number of balls and players. Returns whether the shot goes on."""
    k, wait = divmod(world.progress.clock - flight.start, VOLLEY_INTERVAL)
    for number in range(world.rules.players):
        if wait == 0 and k < world.rules.volley and flight.turns[number].playing:
            launch(world, flight, number, k)
    first_is_live = flight.balls[0].live
    tick(world, flight)
    if first_is_live:
        ball = flight.balls[0]
        flight.trail[ball.age - 1, 0], flight.trail[ball.age - 1, 1] = ball.x, ball.y
    playing = 0
    for number in range(world.rules.players):
        turn = flight.turns[number]
        if turn.playing and turn.in_flight == 0 and not world.progress.clean:
            score_player(world, flight, number)
        playing += turn.playing
    return playing > 0 and not world.progress.clean


@compiled
def tick(world: World, flight: Flight) -> None:
    """The general tick: steps 1 to 3 for the balls that are in play."""
    world.progress.clock += 1
    live = 0
    for index in range(flight.balls_used):
        ball = flight.balls[index]
        if not ball.live:
            continue
        accelerate(world.rules, ball)
        move(world, flight, ball, ANY_BODY)
        if ball.held:
            ball.anchor_x, ball.anchor_y, ball.still, ball.perch = ball.x, ball.y, 0, NO_BODY
        elif ball.live:
            stillness = ball.anchor_x, ball.anchor_y, ball.still
            ball.anchor_x, ball.anchor_y, ball.still = stillness_after(stillness, ball.x, ball.y)
            handle_stall(world.rules, flight, ball)
        if not ball.live:
            note(flight, Event.POSITION, ball, NO_BODY, ball.spin)
        live += ball.live
    collide_balls(world.rules, flight, live)
    for index in range(flight.balls_used if flight.recording else 0):
        if flight.balls[index].live:
            note(flight, Event.POSITION, flight.balls[index], NO_BODY, flight.balls[index].spin)


@compiled
def launch(world: World, flight: Flight, player: int, k: int) -> None:
    cannon, turn = world.rules.cannons[player], flight.turns[player]
    index = player * world.rules.volley + k
    ball = flight.balls[index]
    x, y = muzzle(world.rules, cannon.side, turn.rail_t)
    place_ball(ball, index, player, cannon, x, y)
    offset = (k + 1) // 2 * (VOLLEY_SPREAD if k % 2 else -VOLLEY_SPREAD)
    cos, sin = heading(base_angle(cannon.side) + turn.aim + offset)
    speed = mul(cannon.launch_speed, turn.power)
    ball.vx, ball.vy = mul(speed, cos), mul(speed, sin)
    ball.strength = div(cannon.punch * turn.power + ONE // 2, ONE)
