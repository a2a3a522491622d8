"""What a level is, the state of a game on it, and a shot's scratch space."""

from enum import IntEnum
from typing import TypeAlias

import numpy as np

from .records import Record, padded_record, record, span, with_bytes

MAX_BODIES = 512
MAX_FIXTURES = 64
MAX_PLAYERS = 3
MAX_VOLLEY = 64
MAX_QUOTA = 10**9
MAX_SCORE_BALLS = 8
MAX_TICK_EVENTS = 8192

PAGE = 64  # The bodies in one word of a bit set.
PAGES = MAX_BODIES // PAGE
MAX_NEARBY = 16  # See `broad_phase.py`.
BUCKETS_A_BALL = 4  # Of the hash table in `pairs.py`.

NO_BODY = -1
NO_BALL = -1
NO_QUOTA = -1
NO_MOTION = -1
NO_BOUNCE = -1
CONVEYORS, PORTALS = 1, 2  # The bits of a ball's `passing`.


# These numbers are in hashes and observations.
class Side(IntEnum):
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


class Shape(IntEnum):
    CIRCLE = 0
    BAR = 1
    CAPSULE = 2
    TILTED_BAR = 3  # One that is not upright, or that turns.


_BODY_SET = (np.uint64, PAGES)

# The level. No game changes it, so any number can share it.
# A circle has its centre in both points, a bar its low and high corner, a capsule its ends. A tilted bar has
# the middles of its short sides, and half its thickness as its radius.
# `form` is its Shape: numpy keeps the name `shape` for itself.
BODY = record(("x y x2 y2 radius", np.int32), ("kind form never_orange money", np.int8))
# Fixtures are the first bodies, and each has one of these at the same index. A portal's kick is its exit.
FIXTURE = record(("coins kick_x kick_y", np.int32))
# Bodies that move together share one. They turn about (x, y) by up to `turn` degrees.
MOTION = record(("path x y dx dy orbit turn period phase", np.int32))
BOXES = record(("left top right bottom", (np.uint8, PAGE)))  # See `broad_phase.py`.
LEVEL = padded_record(
    ("boxes", (BOXES, PAGES)),
    ("still_circles", _BODY_SET),
    ("bodies", (BODY, MAX_BODIES)),
    ("fixtures", (FIXTURE, MAX_FIXTURES)),
    ("motions", (MOTION, MAX_BODIES)),
    ("score_balls", (np.int32, MAX_SCORE_BALLS)),
    ("motion_of", (np.int16, MAX_BODIES)),  # An index into `motions`, or NO_MOTION, up to `movers_end`.
    ("bounces", (np.int16, MAX_BODIES)),  # Each body's own, or NO_BOUNCE. Most levels have none at all.
)

# The state: a HEAD, and a BODY_STATE for each body. Its rules are fixed for the length of a game.
CANNON = record(("side radius", np.int32), ("launch_speed restitution punch mass", np.int16))
RULES = record(
    ("width height bucket_speed gravity_x gravity_y up_x up_y", np.int32),
    ("arc", np.int32),  # In steps of the aim.
    ("quota", np.int32),  # NO_QUOTA for the objective `clear`.
    ("bucket_width rail_low rail_span power_low power_span", np.int32),
    ("max_speed wall_restitution grip balls free_balls volley", np.int16),
    ("physics ball_life drag_age drag_rate bounces score_balls", np.int16),  # The last two are counts.
    ("drain bodies fixtures players aim_steps random_orange motions cell_shift", np.int16),
    ("movers_end", np.int16),  # The bodies from this index on stand still.
    ("clears_stuck has_conveyors", np.bool_),
    ("cannons", (CANNON, MAX_PLAYERS)),
)
PLAYER = record(
    ("score coins", np.int64), ("balls_left free_balls streak", np.int32), ("won earned", np.int16)
)
PROGRESS = record(
    ("clock", np.int64),
    ("orange_left pickups_left clean over", np.int32),
    ("players", (PLAYER, MAX_PLAYERS)),
    ("present", _BODY_SET),
)
_HEAD = ("level", np.int32), ("rules", RULES), ("progress", PROGRESS)  # For `level`, see `storage.py`.
HEAD = record(*_HEAD)
BODY_STATE = record(("damaged_at", np.int32), ("hp", np.int16), ("marked_by orange", np.int8))

# A game in play: a copy of its state, and each array of its LEVEL where that lies. A new level is built in
# the `draft`.
_WORLD = padded_record(
    ("draft", LEVEL),
    *(span(name, LEVEL[name].base) for name in LEVEL.names or () if name != "padding"),
    *_HEAD,
    ("states", (BODY_STATE, MAX_BODIES)),
)
WORLD = with_bytes(_WORLD, draft_bytes=("draft", "boxes_span"), state_bytes=("level", "padding"))

# A shot's scratch space is a SHOT, and an array with a BALL for each ball that it fires.
_AREA = record(("left top right bottom", np.int32), ("first last", np.int16))  # A box, and a range of bodies.
BALL = record(
    ("x y vx vy spin live age", np.int64),
    ("index player radius restitution mass strength", np.int64),
    ("anchor_x anchor_y still nudged", np.int64),
    ("perch lapse rested perch_x perch_y", np.int64),
    ("held pull_x pull_y", np.int64),
    ("lowest checks_failed", np.int64),  # See `stuck.py`.
    ("passing", np.int64),  # See `passing.py`.
    ("nearby_until", np.int64),  # The clock at which movers may have made `nearby` wrong.
    ("region", _AREA),  # While its centre keeps within this, it can touch only what is `nearby`.
    ("nearby", (_AREA, MAX_NEARBY)),
    ("nearby_count", np.int16),
    ("first_in_bucket", (np.int16, BUCKETS_A_BALL)),
    ("next_in_bucket", np.int16),
)
TURN = record(
    ("rail_t aim power wait", np.int64),
    ("playing in_flight", np.int64),
    ("reward pegs_cleared orange_cleared caught pickups", np.int64),
)
_EVENT = record(("tick", np.int64), ("kind ball body x y value", np.int32))
EVENT = np.dtype((np.record, _EVENT))  # Users get these, and may pickle them.


def _shot(events: int) -> np.dtype:
    return record(
        ("start launches next_launch marks events_used", np.int64),
        ("contacts contact_limit", np.int64),  # Of the first ball, for the preview.
        ("first_contact last_contact first_age first_impact", np.int32),  # Two bodies, and its first hit.
        ("near_mover drained", np.int16),  # The two ways in which the clock can matter to a preview.
        ("at_seam", np.int32),  # A body that its ball did not meet has mattered.
        ("turns", (TURN, MAX_PLAYERS)),
        ("marked", (np.int16, MAX_BODIES)),  # In the order of their marking.
        ("events", (EVENT, events)),
    )


SHOT = _shot(events=0)
RECORDED_SHOT = _shot(events=MAX_TICK_EVENTS)

Ball: TypeAlias = Record
Body: TypeAlias = Record
Motion: TypeAlias = Record
Rules: TypeAlias = Record
Shot: TypeAlias = Record
World: TypeAlias = Record
Points: TypeAlias = tuple[int, int, int, int]  # x, y, x2, y2, as in BODY.
Box: TypeAlias = tuple[int, int, int, int]  # Left, top, right, bottom.
