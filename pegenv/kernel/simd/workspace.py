"""A thread's workspace: a slot for each shot that it has in play, and the batch of their balls."""

import threading
from typing import TypeAlias

import numpy as np

from ..compiler import inlined
from ..compiler.vectors import best_width
from ..rules.shot import ball_count
from ..state.records import Array, Record, aligned_zeros, padded_record, record
from ..state.world import BALL, MAX_BODIES, MAX_PLAYERS, MAX_VOLLEY, SHOT, WORLD

LANES = best_width()
ALL_LANES = (1 << LANES) - 1  # As a bit set.
STRIDE = 16  # The most ticks in a round.
MAX_CANDIDATES = 4  # A ball that may touch more bodies in one tick is left to the rules.

_FLOATS, _INTEGERS = (np.float32, LANES), (np.int32, LANES)
_MAX_PAIRS = LANES * (MAX_BODIES + 1)  # With room for a vector's worth past the last.

_POINT = padded_record(("x y", _FLOATS))
_SHAPES = padded_record(("x y x2 y2 radius form index hp", _INTEGERS))
_PAIRS = padded_record(("pairs", (np.int32, _MAX_PAIRS)), ("count", np.int64))  # See `broad_phase.py`.
_PLACEMENTS = padded_record(("cos sin x y", _FLOATS))  # See `movers.py`.
_PLACEMENT = record(("cos sin x y restart", np.float32), ("motion", np.int32))
_GROUP = record(("bodies", np.uint64), ("first", np.int64))  # The pairs of one ball with one page's bodies.

BALL_BATCH = padded_record(
    ("x y vx vy spin age", _FLOATS),
    ("anchor_x anchor_y anchor_age stalls_after", _FLOATS),  # The ball has been still since `anchor_age`.
    ("deadline", _FLOATS),  # An age at which the rules must have a look.
    ("radius restitution grip gravity_x gravity_y max_speed fixtures per_cell", _FLOATS),
    ("drag_age drag_rate", _FLOATS),  # The rate as a share of RATE_ONE.
    ("left_edge top_edge right_edge bottom_edge", _FLOATS),  # The centre is free within these.
    ("next_mate mates", _FLOATS),  # A shot's flying balls form a ring of so many lanes.
    ("slot ball", _INTEGERS),  # Whose ball it is, and which of that slot's.
    ("pages", _INTEGERS),  # How many its board has.
    ("roll_x roll_y", _FLOATS),  # See `rolling.py`.
    # For one round.
    ("quiet", _FLOATS),  # The ticks before the one in which something may happen.
    ("margin", _FLOATS),  # Beyond the ball's radius, within which a body counts as near.
    ("path", (_POINT, STRIDE + 1)),
    ("left top right bottom", (np.uint8, LANES)),  # The cells around the path.
    ("near", _SHAPES),  # A lane for each pair in hand.
    ("near_tick", _FLOATS),
    ("near_restart", _FLOATS),  # For a mover, the ticks before it jumps back to its start.
    ("near_placements", _PLACEMENTS),
    ("placements", (_PLACEMENT, LANES)),  # Of the motion that each lane in `near_movers` last met.
    ("surface_x surface_y", _FLOATS),  # The velocity of the mover that a ball touches.
    ("touched impact", _FLOATS),  # The body of the last tick's contact, and the speed into it.
    ("candidate_count", _INTEGERS),
    ("candidates", (_SHAPES, MAX_CANDIDATES + 1)),  # Every ball's first, every ball's second, and so on.
    ("circles others", _PAIRS),
    ("circle_groups other_groups", (_GROUP, _MAX_PAIRS // 2)),
    ("streams", (record(("at end", np.int64)), 3)),  # Addresses. See `fetching.py`.
    ("born", (np.int64, LANES)),  # The board's clock at age 0.
    # Bit sets of lanes. One that is neither flying nor free is kept for a ball that has yet to appear.
    ("flying free perched previewing rolling", np.int64),
    ("near_movers", np.int64),  # In this round.
    ("passing clearing", np.int64),  # Their balls pass through conveyors; their boards free stuck balls.
    ("among_bounces", np.int64),  # Their boards have bodies with a bounce of their own.
    ("among_seams", np.int64),  # Those of `among_others` that play by the rule for seams.
    ("among_others", np.int64),  # Their boards have more than circles that stand still.
)
SLOT = padded_record(
    ("world", WORLD),
    ("shot", SHOT),
    ("balls", (BALL, LANES)),
    ("lanes", np.int64),  # A bit set, with a lane for each ball that is yet to die, in the balls' order.
    ("board job", np.int64),  # The row that was loaded, and the entry's own note of what for.
    ("taken sketch", (np.int64, 16)),  # For laying out a siege level: a bit a cell, by row.
)
WORKSPACE = padded_record(
    ("batch", BALL_BATCH),
    ("slots", (SLOT, LANES)),
    ("many_balls", (BALL, MAX_PLAYERS * MAX_VOLLEY)),  # For a shot that is played by the rules alone.
    ("busy finished waiting", np.int64),  # Bit sets of slots. A fired shot is `waiting` for lanes.
)

BallBatch: TypeAlias = Record
Slot: TypeAlias = Record
Workspace: TypeAlias = Record

_of_thread = threading.local()


def new_workspace() -> Array:
    """An array of one, as entries take it."""
    return aligned_zeros(WORKSPACE.itemsize).view(WORKSPACE)


def own_workspace() -> Array:
    """The calling thread's. What is in it lasts until that thread's next kernel call."""
    try:
        return _of_thread.workspace
    except AttributeError:
        _of_thread.workspace = new_workspace()
        return _of_thread.workspace


@inlined
def balls_of(space: Workspace, slot: Slot) -> Array:
    count = ball_count(slot.world.rules)
    return slot.balls[:count] if count <= LANES else space.many_balls[:count]
