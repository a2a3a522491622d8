"""The kernel's data: what a board is, how far its game has come, and a shot's scratch space."""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from .constants import MAX_AGE

MAX_BODIES = 512
MAX_FIXTURES = 64
MAX_PLAYERS = 3
MAX_BALLS = 512  # In flight at once.
MAX_QUOTA = 10**9
MAX_TICK_EVENTS = 8192
PAGE = 64  # Bodies whose boxes are tested together.
GRID_SIDE = 32  # Cells along each axis of the ball grid, which wraps around.
STRIDE = 16  # Ticks that the fast path looks ahead at a time.
SEATS = 16  # Shots that a thread flies side by side: the floats in the widest vector.
ALL_SEATS = (1 << SEATS) - 1  # As a bit set.
CACHE_LINE = 64  # Bytes.


class Side(IntEnum):
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


class Shape(IntEnum):
    CIRCLE = 0
    BAR = 1
    CAPSULE = 2


class Kind(IntEnum):
    """What a body is: pegs, then solid fixtures (movers last), then those that are not solid."""

    FRAGILE = 0
    NORMAL = 1
    STURDY = 2
    SHOP = 3
    GATE = 4
    VAULT = 5
    BLOCK = 6
    BARREL = 7
    GARGOYLE = 8
    COG = 9
    DRAWBRIDGE = 10
    PORTCULLIS = 11
    CART = 12
    CALTROP = 13
    HOLE = 14
    PICKUP = 15


PEG_HP = np.array([1, 1, 3, 2, 6, 12])  # By kind.
PEG_BASE_VALUE = np.array([10, 10, 15, 25, 50, 150])


class Event(IntEnum):
    """What a recording holds. The comments give the event's `value`."""

    POSITION = 0  # The ball's spin.
    HIT = 1  # The speed into the surface.
    DAMAGE = 2  # The hp left.
    MARK = 3
    WALL = 4
    CLASH = 5  # The other ball.
    SHATTER = 6  # The coins paid.
    SWALLOW = 7  # The coins paid.
    KICK = 8
    COLLECT = 9
    NUDGE = 10
    DRAIN = 11
    CATCH = 12
    CRUSH = 13
    SPIKE = 14
    BLOW_UP = 15
    EXPIRE = 16
    CLEAR = 17  # The peg's value.


def record(*groups: tuple[str, Any]) -> np.dtype:
    """A record type from (space-separated field names, their type) pairs."""
    fields = [(name, kind) for names, kind in groups for name in names.split()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def lined_up(*groups: tuple[str, Any]) -> np.dtype:
    """A `record` of whole cache lines. With its vectors first, none of them straddles two."""
    return record(*groups, ("padding", (np.uint8, -record(*groups).itemsize % CACHE_LINE)))


# Fixed for the length of a game.
CANNON = record(("side radius launch_speed restitution punch mass", np.int64))
RULES = record(
    ("width height max_speed wall_restitution grip bucket_width bucket_speed", np.int64),
    ("drain gravity_x gravity_y up_x up_y", np.int64),
    ("balls free_balls volley arc", np.int64),
    ("quota", np.int64),  # NO_QUOTA for the objective `clear`.
    ("bodies fixtures players box_shift", np.int64),
    ("other_bodies", np.int64),  # How many are not round: see BOXES.
    ("cannons", (CANNON, MAX_PLAYERS)),
)
NO_QUOTA = -1
# A circle has its centre in both points, a bar its low and high corner, a capsule its ends.
# `form` is its Shape: numpy keeps the name `shape` for itself.
BODY = record(("x y x2 y2 radius", np.int32), ("kind form orange money", np.int8))
# Fixtures are the first bodies, and each has one of these at the same index.
FIXTURE = record(
    ("coins kick_x kick_y", np.int32),
    ("dx dy orbit turn period phase", np.int32),  # `turn` is in degrees: a cog's ±360, a drawbridge's swing.
    ("left top right bottom", np.int32),  # All that it ever covers.
)

# Changed by play.
PLAYER = record(("score coins", np.int64), ("balls_left free_balls streak won", np.int32))
PROGRESS = record(("clock orange_left pickups_left clean over", np.int64), ("players", (PLAYER, MAX_PLAYERS)))
WEAR = record(("damaged_at", np.int32), ("hp", np.int16), ("marked_by gone", np.int8))
# `is_round` marks the circles that stand still and stop a ball, which the fast path knows best.
BOXES = record(("left top right bottom is_round", (np.uint8, PAGE)))

HEAD = record(("rules", RULES), ("progress", PROGRESS))
WORLD = lined_up(
    ("boxes", (BOXES, MAX_BODIES // PAGE)),
    ("rules", RULES),
    ("progress", PROGRESS),
    ("wear", (WEAR, MAX_BODIES)),
    ("bodies", (BODY, MAX_BODIES)),
    ("fixtures", (FIXTURE, MAX_FIXTURES)),
)

# Scratch space for one shot.
BALL = record(
    ("x y vx vy spin live age", np.int64),
    ("index player radius restitution mass strength", np.int64),
    ("anchor_x anchor_y still nudged", np.int64),
    ("perch lapse rested seat_x seat_y", np.int64),
    ("held pull_x pull_y", np.int64),
    ("next_in_cell", np.int64),
)
TURN = record(
    ("rail_t aim power", np.int64),
    ("playing in_flight", np.int64),
    ("reward pegs_cleared orange_cleared caught pickups", np.int64),
)
EVENT = record(("tick", np.int64), ("kind ball body x y value", np.int32))
FLIGHT = lined_up(
    ("contacts contact_limit first_contact", np.int64),  # Of the first ball, for the preview.
    ("start balls_used marks recording events_used", np.int64),
    ("turns", (TURN, MAX_PLAYERS)),
    ("trail", (np.int32, (MAX_AGE, 2))),  # Where the first ball was after each tick.
    ("marked", (np.int16, MAX_BODIES)),
    ("balls", (BALL, MAX_BALLS)),
    ("events", (EVENT, MAX_TICK_EVENTS)),
    ("first_in_cell", (np.int16, GRID_SIDE * GRID_SIDE)),
    ("taken sketch", (np.int64, 16)),  # For laying out a siege level: a bit a cell, by row.
)
# The fast path's: a lane for each seat, or in MEETINGS for each seat and body near it.
_LANES = (np.float32, SEATS)
POINT = record(("x y inverse", _LANES))  # `inverse` is 1 over the squared length of the step to the next.
GROUP = record(("bodies", np.uint64), ("seat first", np.int32))  # A bit for each body from the `first`.
QUEUE = record(("waiting", np.int64), ("groups", (GROUP, SEATS * MAX_BODIES // PAGE + 1)))
MEETINGS = record(("seat body x y x2 y2 radius", (np.int32, SEATS)), ("ticks", _LANES))
FLOCK = lined_up(
    ("x y vx vy age", _LANES),
    ("anchor_x anchor_y anchor_age stalls_after", _LANES),  # The ball has been still since `anchor_age`.
    ("radius restitution gravity_x gravity_y max_speed per_cell", _LANES),
    ("left_edge top_edge right_edge bottom_edge", _LANES),  # The centre is free within these.
    ("first_peg", _LANES),  # Round bodies from this index on give a plain bounce.
    ("quiet suspect peg_x peg_y reach impact", _LANES),  # The next eventful tick. `reach` is 0 with no peg.
    ("left top right bottom", (np.uint8, SEATS)),  # The coarse box around the course.
    ("course", (POINT, STRIDE + 1)),
    ("meetings", MEETINGS),
    ("rounds others", QUEUE),
    ("flying perched", np.int64),  # Bit sets of seats.
)
# A thread's workbench is an array of these. They share the first one's flock.
SEAT = lined_up(
    ("world", WORLD),
    ("flight", FLIGHT),
    ("flock", FLOCK),
    ("board job", np.int64),  # The row that was loaded, and the entry's own note of what for.
)

RESULT = record(
    ("reward ticks pegs_cleared caught balls_left streak coins orange_cleared pickups score", np.int64),
    ("terminated won", np.bool_),
)
PREVIEW = record(("ticks body pickups", np.int64), ("orange", np.bool_))

# Names for annotations: a type checker cannot see into a record.
Ball: TypeAlias = Any
Body: TypeAlias = Any
Flight: TypeAlias = Any
Flock: TypeAlias = Any
Rules: TypeAlias = Any
World: TypeAlias = Any
Record: TypeAlias = Any
Array: TypeAlias = np.ndarray
