"""One round: every ball in the batch flies up to the first tick in which something may happen, and plays it.

Lanes do what is common. What is rare goes to the rules themselves, a ball at a time, which then comes back.
"""

from ..compiler import compiled, inlined
from ..compiler.scalars import members, wide
from ..compiler.vectors import bits
from .advance import advance, advance_perch, check_stalls, due_for_the_rules
from .batch import each, free_area, is_within
from .broad_phase import find_pairs
from .by_rules import find_restitution, finish_contact, finish_tick
from .cast import cast
from .contact import contact, end_casts, needs_the_rules, unit_normal
from .fetching import fetch_some
from .first_contact import find_first_contacts
from .free_path import plot_free_paths
from .movers import find_surface_velocities, pose_candidates
from .pairs import keep_in_step, overlapping, sharing
from .rolling import keeping_candidates, note_rolling
from .workspace import Workspace


@compiled
def play_round(space: Workspace) -> int:
    """Plays as far as step 2 of each ball's last tick. Returns the slots that steps 3 and 4 concern."""
    batch, slots = space.batch, 0

    # Up to step b of the last tick.
    fetch_some(batch)
    box = plot_free_paths(batch)
    fetch_some(batch)
    keeping = keeping_candidates(batch)
    find_pairs(space, batch.flying & ~keeping, box)
    fetch_some(batch)
    find_first_contacts(space, keeping)
    fetch_some(batch)
    if sharing(batch):
        keep_in_step(batch)
    for lane in members(batch.flying & batch.perched):
        advance_perch(batch, lane, space.slots[batch.slot[lane]])
    advance(batch)
    fetch_some(batch)

    # Steps c and d.
    by_rules = batch.passing | (pose_candidates(space) if batch.near_movers else 0)
    if batch.clearing & sharing(batch):  # Freeing one ball takes pegs away from the next.
        by_rules |= batch.clearing & sharing(batch) & due_for_the_rules(batch, each(batch.anchor_age))
    touch, too_hard = cast(batch)
    nx, ny = unit_normal(touch)
    by_rules = _with_mates(
        space, batch.flying & (by_rules | too_hard | needs_the_rules(batch, touch, nx, ny))
    )
    played = batch.flying & ~by_rules
    touching = played & bits(touch.depth > 0)
    end_casts(batch, played, touch)
    if touching & batch.near_movers:
        find_surface_velocities(space, touching & batch.near_movers)
    for lane in members(touching & batch.among_bounces):
        find_restitution(space, lane)
    contact(batch, played, touch, nx, ny)
    fetch_some(batch)
    note_rolling(batch, touching)
    for lane in members(touching & (bits(touch.hp > 0) | batch.previewing)):
        slots |= finish_contact(space, lane)

    # Steps e and f.
    at_edge = played & ~bits(is_within(free_area(batch), each(batch.x), each(batch.y)))
    for lane in members(by_rules | at_edge | check_stalls(batch, played & ~at_edge)):
        slots |= finish_tick(space, lane, by_rules >> lane & 1)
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
