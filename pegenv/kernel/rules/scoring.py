"""What a shot is worth, and when the game is over."""

from ..compiler import compiled, inlined
from ..compiler.scalars import wide
from ..state.records import Record
from ..state.world import NO_BALL, NO_QUOTA, Shot, World
from .broad_phase import is_present, remove_body
from .constants import CATCH_BONUS, CLEAN_BONUS, MAX_COMBO, MAX_EARNED, MAX_STREAK, MONEY_VALUE, ORANGE_VALUE
from .events import Event, note_at
from .kinds import TRAITS


@inlined
def peg_value(world: World, index: int) -> int:
    peg = world.bodies[index]
    return TRAITS[peg.kind].value + ORANGE_VALUE * world.states[index].orange + MONEY_VALUE * peg.money


@compiled
def score_player(world: World, shot: Shot, number: int) -> None:
    progress, player, turn = world.progress, world.progress.players[number], shot.turns[number]
    value = 0
    for mark in range(shot.marks):
        index = wide(shot.marked[mark])
        if world.states[index].marked_by == number:
            value += _clear_peg(world, shot, turn, index)
    player.streak = player.streak + 1 if turn.orange_cleared else 0
    progress.orange_left -= turn.orange_cleared
    if turn.orange_cleared and progress.orange_left == 0:
        progress.clean = 1
        turn.reward += CLEAN_BONUS
        for index in range(world.rules.fixtures, world.rules.bodies):
            if is_present(world, index) or _awaits_scoring(world, shot, index, number):
                value += _clear_peg(world, shot, turn, index)
    combo, streak = min(turn.pegs_cleared, MAX_COMBO), min(wide(player.streak), MAX_STREAK)
    turn.reward += value * combo * (10 + 5 * streak) // 10 + CATCH_BONUS * turn.caught
    player.coins += value
    if turn.caught and player.free_balls:
        player.free_balls -= 1
        player.balls_left += 1
    for score in world.score_balls:
        if score <= turn.reward and player.earned < MAX_EARNED:
            player.balls_left, player.earned = player.balls_left + 1, player.earned + 1
    turn.playing = 0


@inlined
def _awaits_scoring(world: World, shot: Shot, index: int, number: int) -> bool:
    """Whether a peg that is gone has let a ball go in this shot, and waits for another player's score."""
    marker = wide(world.states[index].marked_by)
    of_this_shot = world.states[index].damaged_at > shot.start
    return of_this_shot and marker >= 0 and marker != number and shot.turns[marker].playing != 0


@inlined
def _clear_peg(world: World, shot: Shot, turn: Record, index: int) -> int:
    peg, value = world.bodies[index], peg_value(world, index)
    remove_body(world, index)
    turn.pegs_cleared += 1
    turn.orange_cleared += world.states[index].orange
    note_at(shot, Event.CLEAR, NO_BALL, index, wide(peg.x), wide(peg.y), value)
    return value


@compiled
def end_shot(world: World, shot: Shot) -> None:
    rules, progress = world.rules, world.progress
    balls_left, best = 0, 0
    for number in range(rules.players):
        player = progress.players[number]
        player.score += shot.turns[number].reward
        balls_left, best = balls_left + player.balls_left, max(best, player.score)
    progress.over = progress.clean or balls_left == 0
    if rules.players > 1:
        for number in range(rules.players):
            progress.players[number].won = progress.over and progress.players[number].score == best
    elif progress.over:
        paid_up = rules.quota != NO_QUOTA and progress.players[0].coins >= rules.quota
        progress.players[0].won = progress.clean or (paid_up and progress.pickups_left == 0)
