"""What a round hands to the rules themselves, for one ball and one tick.

Each that finishes one returns the ball's slot, as a bit set, if steps 3 and 4 may concern it.
"""

from ..compiler import compiled, inlined
from ..compiler.scalars import wide
from ..rules.cast import cast
from ..rules.contact import restitution_at
from ..rules.edges import meet_edges
from ..rules.effects import damage_peg
from ..rules.kinds import TRAITS
from ..rules.preview import count_contact, note_impact
from ..rules.stalls import check_stalls
from ..state.world import Ball, Shot, World
from .batch import put_back, set_clock, take_out
from .workspace import Workspace


@compiled
def find_restitution(space: Workspace, lane: int) -> None:
    """For a contact that is about to be played in a lane."""
    batch, slot = space.batch, space.slots[space.batch.slot[lane]]
    batch.restitution[lane] = restitution_at(
        slot.world, slot.balls[batch.ball[lane]], int(batch.touched[lane])
    )


@inlined
def finish_contact(space: Workspace, lane: int) -> int:
    """The damage of a contact that was played in a lane, and its count in a preview."""
    batch, number = space.batch, wide(space.batch.slot[lane])
    slot, index, impact = space.slots[number], int(batch.touched[lane]), int(batch.impact[lane])
    ball = set_clock(batch, lane, slot)
    count_contact(slot.shot, ball, index, TRAITS[slot.world.bodies[index].kind].predictable)
    if impact > 0:
        note_impact(slot.shot, ball, impact)
        damage_peg(slot.world, slot.shot, ball, index, impact)
    preview_is_over = batch.previewing >> lane & wide(slot.shot.contacts >= slot.shot.contact_limit)
    return preview_is_over << number


@inlined
def finish_tick(space: Workspace, lane: int, from_the_cast: int) -> int:
    """Steps e and f, or c to f."""
    batch, number = space.batch, wide(space.batch.slot[lane])
    slot = space.slots[number]
    world, shot, ball = slot.world, slot.shot, slot.balls[batch.ball[lane]]
    take_out(batch, lane, slot)
    ball.still -= 1  # The ball has aged by this tick, but step f has yet to count it.
    if from_the_cast:
        _cast_apart(world, shot, ball)
    if ball.live:
        meet_edges(world, shot, ball)
    if ball.live:
        check_stalls(world, shot, ball)
    if ball.live or slot.lanes != 1 << lane:  # A lone ball that has died is not looked at again.
        put_back(batch, lane, slot)
    has_more = not ball.live or world.progress.clock == shot.next_launch or batch.previewing >> lane & 1
    return wide(has_more) << number


@compiled
def _cast_apart(world: World, shot: Shot, ball: Ball) -> None:
    """It is long and seldom needed, so it is kept out of the round's own code."""
    cast(world, shot, ball)
