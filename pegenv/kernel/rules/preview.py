"""The aim preview: a shot that stops after so many of its first ball's contacts."""

from ..compiler import inlined
from ..state.records import Array
from ..state.world import Ball, Shot

NO_LIMIT = 0  # The contact limit of a shot that is played to its end.


@inlined
def count_contact(shot: Shot, ball: Ball, index: int, predictable: bool) -> None:
    if shot.contact_limit != NO_LIMIT and ball.index == 0:
        if shot.contacts == 0:
            shot.first_contact, shot.first_age = index, ball.age
        else:
            shot.last_contact = index
        shot.contacts += 1 if predictable else shot.contact_limit


@inlined
def note_impact(shot: Shot, ball: Ball, impact: int) -> None:
    if shot.contact_limit != NO_LIMIT and ball.index == 0 and shot.first_impact == 0:
        shot.first_impact = impact


@inlined
def preview_is_over(shot: Shot, balls: Array) -> bool:
    return shot.contact_limit != NO_LIMIT and (shot.contacts >= shot.contact_limit or balls[0].live == 0)
