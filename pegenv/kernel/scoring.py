"""What a shot is worth, and when the game is over."""

from .arithmetic import wide
from .boxes import remove_body
from .constants import CATCH_BONUS, CLEAN_BONUS, MAX_COMBO, MAX_STREAK, MONEY_VALUE, ORANGE_VALUE
from .events import NO_BALL, append_event
from .jit import compiled, inlined
from .layout import NO_QUOTA, PEG_BASE_VALUE, Body, Event, Flight, Record, World


@inlined
def peg_value(peg: Body) -> int:
    return PEG_BASE_VALUE[peg.kind] + ORANGE_VALUE * wide(peg.orange) + MONEY_VALUE * wide(peg.money)


@compiled
def score_player(world: World, flight: Flight, number: int) -> None:
    progress, player, turn = world.progress, world.progress.players[number], flight.turns[number]
    value = 0
    for mark in range(flight.marks):
        index = wide(flight.marked[mark])
        if world.wear[index].marked_by == number:
            value += _clear_peg(world, flight, turn, index)
    player.streak = player.streak + 1 if turn.orange_cleared else 0
    progress.orange_left -= turn.orange_cleared
    if turn.orange_cleared and progress.orange_left == 0:
        progress.clean = 1
        turn.reward += CLEAN_BONUS
        for index in range(world.rules.fixtures, world.rules.bodies):
            if not world.wear[index].gone:
                value += _clear_peg(world, flight, turn, index)
    combo, streak = min(turn.pegs_cleared, MAX_COMBO), min(wide(player.streak), MAX_STREAK)
    turn.reward += value * combo * (10 + 5 * streak) // 10 + CATCH_BONUS * turn.caught
    player.coins += value
    if turn.caught and player.free_balls:
        player.free_balls -= 1
        player.balls_left += 1
    turn.playing = 0


@inlined
def _clear_peg(world: World, flight: Flight, turn: Record, index: int) -> int:
    peg = world.bodies[index]
    remove_body(world, index)
    turn.pegs_cleared += 1
    turn.orange_cleared += peg.orange
    if flight.recording:
        append_event(flight, Event.CLEAR, NO_BALL, index, wide(peg.x), wide(peg.y), peg_value(peg))
    return peg_value(peg)


@compiled
def end_shot(world: World, flight: Flight) -> None:
    rules, progress = world.rules, world.progress
    balls_left, best = 0, 0
    for number in range(rules.players):
        player = progress.players[number]
        player.score += flight.turns[number].reward
        balls_left, best = balls_left + player.balls_left, max(best, player.score)
    progress.over = progress.clean or balls_left == 0
    if rules.players > 1:
        for number in range(rules.players):
            progress.players[number].won = progress.over and progress.players[number].score == best
    elif progress.over:
        paid_up = rules.quota != NO_QUOTA and progress.players[0].coins >= rules.quota
        progress.players[0].won = progress.clean or (paid_up and progress.pickups_left == 0)


@inlined
def _report_standing(world: World, number: int, result: Record) -> None:
    """Fills in the part of a RESULT that is about the game so far."""
    player = world.progress.players[number]
    result.balls_left, result.streak = player.balls_left, player.streak
    result.coins, result.score = player.coins, player.score
    result.terminated, result.won = world.progress.over != 0, player.won != 0


@inlined
def report_no_shot(world: World, number: int, result: Record) -> None:
    result.reward = result.ticks = result.caught = 0
    result.pegs_cleared = result.orange_cleared = result.pickups = 0
    _report_standing(world, number, result)


@compiled
def report_shot(world: World, flight: Flight, number: int, result: Record) -> None:
    turn = flight.turns[number]
    result.reward, result.ticks, result.caught = turn.reward, world.progress.clock - flight.start, turn.caught
    result.pegs_cleared, result.orange_cleared, result.pickups = (
        turn.pegs_cleared,
        turn.orange_cleared,
        turn.pickups,
    )
    _report_standing(world, number, result)
