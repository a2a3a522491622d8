"""Many shots in play at once. An entry drives them like this:

    clear_slots(space)
    while space.busy or there is more to start:
        while has_room(space) and there is more to start:
            number = take_slot(space)
            load a board into that slot, take aim, and fire(space, number, contact_limit)
        for number in members(finished_slots(space)):
            report on that slot

A slot takes a new shot as soon as its own is over, so shots finish in no particular order.
"""

from ..compiler import compiled, inlined, shared
from ..compiler.scalars import bit_count, lowest_bit, members
from ..rules.pairs import collide_all_pairs
from ..rules.preview import preview_is_over
from ..rules.scoring import end_shot
from ..rules.shot import begin_shot, launch_next, play_shot, play_ticks, score_finished_players
from ..state.records import Array
from .batch import join, put_back, take_out
from .free_path import FASTEST
from .pairs import link_mates
from .rounds import play_round
from .workspace import ALL_LANES, LANES, Workspace, balls_of


@inlined
def clear_slots(space: Workspace) -> None:
    space.busy = space.finished = space.waiting = space.batch.flying = 0
    space.batch.free = ALL_LANES
    for slot in space.slots:
        slot.board = -1


@inlined
def has_room(space: Workspace) -> bool:
    return space.busy != ALL_LANES


@inlined
def take_slot(space: Workspace) -> int:
    """A slot that is taken and not fired counts as finished."""
    number = lowest_bit(~space.busy)
    space.busy |= 1 << number
    space.finished |= 1 << number
    return number


@compiled
def fire_by_rules(space: Workspace, number: int, contact_limit: int) -> None:
    """Plays the shot that a slot has aimed, to its end and without the lanes."""
    slot = space.slots[number]
    balls = balls_of(space, slot)
    begin_shot(slot.world, slot.shot, balls, contact_limit)
    play_shot(slot.world, slot.shot, balls)


@inlined
def fire(space: Workspace, number: int, contact_limit: int) -> None:
    """Has the shot that a slot has aimed played. A `contact_limit` stops it short, as a preview."""
    space.slots[number].shot.contact_limit = contact_limit
    space.finished ^= 1 << number
    space.waiting |= 1 << number


@shared
def finished_slots(space: Workspace) -> int:
    """Plays until some shots are over, and returns their slots. They are then free."""
    while space.busy and not space.finished:
        if space.waiting:
            _admit(space)
        if space.batch.flying:
            for number in members(play_round(space)):
                _end_tick(space, number)
    finished, space.finished = space.finished, 0
    space.busy ^= finished
    return finished


@inlined
def _admit(space: Workspace) -> None:
    """Gives each waiting shot a lane for each of its balls, for as long as there are enough."""
    batch = space.batch
    for number in members(space.waiting):
        slot = space.slots[number]
        balls = balls_of(space, slot)
        if bit_count(batch.free) < len(balls) <= LANES:
            return
        space.waiting ^= 1 << number
        if len(balls) > LANES:
            fire_by_rules(space, number, slot.shot.contact_limit)
            space.finished |= 1 << number
            return  # The next such shot would write over its balls before it is reported.
        begin_shot(slot.world, slot.shot, balls, slot.shot.contact_limit)
        slot.lanes = 0
        for index in range(len(balls)):
            lane = lowest_bit(batch.free)
            batch.free, slot.lanes = batch.free ^ 1 << lane, slot.lanes | 1 << lane
            batch.slot[lane], batch.ball[lane] = number, index
        _carry_on(space, number, True)


@inlined
def _end_tick(space: Workspace, number: int) -> None:
    """Steps 3 and 4."""
    slot = space.slots[number]
    balls = balls_of(space, slot)
    if len(balls) > 1:
        for lane in members(slot.lanes & space.batch.flying):
            take_out(space.batch, lane, slot)
        collide_all_pairs(slot.world.rules, slot.shot, balls)
    elif balls[0].live:
        take_out(space.batch, lowest_bit(slot.lanes), slot)
    goes_on = score_finished_players(slot.world, slot.shot) and not preview_is_over(slot.shot, balls)
    _carry_on(space, number, goes_on)


@compiled
def _carry_on(space: Workspace, number: int, goes_on: bool) -> None:
    """Between two ticks, brings a slot's lanes into line with its balls' own records."""
    batch, slot = space.batch, space.slots[number]
    world, shot, balls = slot.world, slot.shot, balls_of(space, slot)
    while goes_on:
        if world.progress.clock == shot.next_launch:
            launch_next(world, shot, balls)
        if _fit_for_lanes(balls):
            break
        goes_on = play_ticks(world, shot, balls, 1)
    done = slot.lanes
    if goes_on:
        done = 0
        for lane in members(slot.lanes):
            ball = balls[batch.ball[lane]]
            if ball.live:
                if not batch.flying >> lane & 1:
                    join(batch, lane, slot, ball)
                put_back(batch, lane, slot)
            else:
                done |= batch.flying & 1 << lane
    else:
        end_shot(world, shot)
        space.finished |= 1 << number
    batch.flying, batch.free, slot.lanes = batch.flying & ~done, batch.free | done, slot.lanes ^ done
    link_mates(batch, slot.lanes & batch.flying)


@inlined
def _fit_for_lanes(balls: Array) -> bool:
    """Lanes keep the clock, so a ball must be live. Only a blow from another ball can make it too fast."""
    live = fastest = 0
    for ball in balls:
        live, fastest = live | ball.live, max(fastest, ball.live * max(abs(ball.vx), abs(ball.vy)))
    return live != 0 and fastest <= FASTEST
