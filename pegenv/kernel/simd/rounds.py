"""One round: every ball in the batch flies up to the first tick in which something may happen, and plays it.

Lanes do what is common. What is rare goes to the rules themselves, a ball at a time, which then comes back.
"""

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..compiler.vectors import bits
from ..rules.edges import meet_edges
from ..rules.effects import damage_peg
from ..rules.preview import count_contact
from ..rules.stalls import check_stalls as check_stalls_by_rules
from ..rules.state import Ball, Shot, World
from ..rules.sweep import sweep as _sweep
from .advance import advance, advance_perch, check_stalls
from .batch import each, free_area, is_within, put_back, set_clock, take_out
from .broad_phase import find_pairs
from .contact import contact, needs_the_rules, unit_normal
from .first_contact import find_first_contacts
from .free_path import plot_free_paths
from .pairs import keep_in_step, overlapping, sharing
from .rolling import keeping_candidates, note_rolling
from .sweep import sweep
from .workspace import Workspace


@compiled
def play_round(space: Workspace) -> int:
    """Plays as far as step 2 of each ball's last tick. Returns the slots that steps 3 and 4 concern."""
    batch, slots = space.batch, 0
    box = plot_free_paths(batch)
    keeping = keeping_candidates(batch)
    find_pairs(space, batch.flying & ~keeping, box)
    find_first_contacts(space, keeping)
    if sharing(batch):
        keep_in_step(batch)
    for lane in members(batch.flying & batch.perched):
        advance_perch(batch, lane, space.slots[batch.slot[lane]])
    advance(batch)

    touch, by_rules = sweep(batch)
    nx, ny = unit_normal(touch)
    by_rules = _with_mates(space, batch.flying & (by_rules | needs_the_rules(batch, touch, nx, ny)))
    played = batch.flying & ~by_rules
    contact(batch, played, touch, nx, ny)
    touching = played & bits(touch.depth > 0)
    note_rolling(batch, touching)
    for lane in members(touching & (bits(touch.hp > 0) | batch.previewing)):
        slots |= _take_effect(space, lane)

    at_edge = played & ~bits(is_within(free_area(batch), each(batch.x), each(batch.y)))
    for lane in members(by_rules | at_edge | check_stalls(batch, played & ~at_edge)):
        slots |= _finish_by_rules(space, lane, by_rules >> lane & 1)
    if sharing(batch):
        for lane in members(overlapping(batch)):
            slots |= 1 << wide(batch.slot[lane])
    return slots


@inlined
def _with_mates(space: Workspace, lanes: int) -> int:
    """What a ball does to a body can matter to the next in that tick, so they go to the rules together."""
    found = lanes
    for lane in members(lanes & sharing(space.batch)):
        found |= space.slots[space.batch.slot[lane]].lanes & space.batch.flying
    return found


@inlined
def _take_effect(space: Workspace, lane: int) -> int:
    """Of a contact that was played in a lane. Returns the slot, as a bit set, if that ends its preview."""
    batch, number = space.batch, wide(space.batch.slot[lane])
    slot, index, impact = space.slots[number], int(batch.touched[lane]), int(batch.impact[lane])
    ball = set_clock(batch, lane, slot)
    count_contact(slot.shot, ball, index, True)
    if impact > 0:
        damage_peg(slot.world, slot.shot, ball, index, impact)
    return (batch.previewing >> lane & wide(slot.shot.contacts >= slot.shot.contact_limit)) << number


@compiled
def _sweep_by_rules(world: World, shot: Shot, ball: Ball) -> None:
    _sweep(world, shot, ball)


@inlined
def _finish_by_rules(space: Workspace, lane: int, from_the_sweep: int) -> int:
    """Steps e and f, or c to f. Returns the slot, as a bit set, if there may be more to the tick."""
    batch, number = space.batch, wide(space.batch.slot[lane])
    slot = space.slots[number]
    world, shot, ball = slot.world, slot.shot, slot.balls[batch.ball[lane]]
    take_out(batch, lane, slot)
    ball.still -= 1  # The ball has aged by this tick, but step f has yet to count it.
    if from_the_sweep:
        _sweep_by_rules(world, shot, ball)
    if ball.live:
        meet_edges(world, shot, ball)
    if ball.live:
        check_stalls_by_rules(world, shot, ball)
    if ball.live or slot.lanes != 1 << lane:
        put_back(batch, lane, slot)
    return (
        wide(not ball.live or world.progress.clock == shot.next_launch or batch.previewing >> lane & 1)
        << number
    )
