"""A game's progress as named arrays, and its hash. Neither depends on how the kernel lays out memory."""

import hashlib
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from pegenv.boards.packing import world_of
from pegenv.kernel.rules.constants import BALL_LIFE, COOLDOWN, ONE, PHYSICS
from pegenv.kernel.rules.kinds import TRAITS
from pegenv.kernel.state.storage import (
    Rows,
)
from pegenv.kernel.state.world import MOTION, NO_MOTION
from pegenv.support.errors import UserError

FORMAT = 3

_BOARD_FIELDS = ("clock", "orange_left", "pickups_left", "clean", "over")
_PLAYER_FIELDS = ("score", "coins", "balls_left", "free_balls", "streak", "won")
_BODY_FIELDS = ("hp", "damaged_at", "marked_by")

_HASHED_RULES = (
    "width", "height", "drain", "gravity_x", "gravity_y", "max_speed", "wall_restitution", "grip",
    "bucket_width", "bucket_speed", "volley", "arc", "quota", "players", "fixtures", "bodies",
)  # fmt: skip
_HASHED_CANNON = ("side", "radius", "launch_speed", "restitution", "punch", "mass")
_HASHED_BODY = ("kind", "form", "x", "y", "x2", "y2", "radius", "orange", "money")
_HASHED_FIXTURE = ("coins", "kick_x", "kick_y")
_HASHED_MOTION = ("dx", "dy", "orbit", "turn", "period", "phase")
# These count only where one is not at its default, so that a board of format 1 keeps its hash.
_HASHED_EXTRAS = {
    "rail_low": 0, "rail_span": ONE, "power_low": 0, "power_span": ONE, "aim_steps": 1, "clears_stuck": 0,
    "random_orange": 0,
}  # fmt: skip


def export_progress(rows: Rows) -> dict[str, Any]:
    """All that play has changed, an array element for each row."""
    head, states = rows.heads, rows.body_states()
    players = head["progress"]["players"][:, : head["rules"]["players"].max()]
    return {
        "format": FORMAT,
        "physics": head["rules"]["physics"].astype(np.int64),
        **{field: head["progress"][field].astype(np.int64) for field in _BOARD_FIELDS},
        **{field: players[field].copy() for field in (*_PLAYER_FIELDS, "earned")},
        **{field: states[field].copy() for field in _BODY_FIELDS},
        "gone": (~rows.bodies_present()).astype(np.int8),
    }


def refuse_other_format(state: Any) -> None:
    found = state.get("format") if isinstance(state, Mapping) else None
    if isinstance(found, np.ndarray) and found.ndim == 0:  # As numpy.load gives a number back.
        found = found.item()
    if not isinstance(found, Integral) or int(found) < 1:
        raise UserError("this is not a saved state; pass what get_state returned")
    if int(found) > FORMAT:
        raise UserError(f"this state has format {found}; upgrade pegenv, which reads up to {FORMAT}")


def import_progress(rows: Rows, state: Mapping[str, Any]) -> None:
    """Puts exported progress on rows that hold new games of the same boards."""
    progress, physics = rows.heads["progress"], state["physics"] if state["format"] > 2 else 1
    if not np.isin(physics, range(1, PHYSICS + 1)).all():
        raise UserError(f"its physics is none of the versions 1 to {PHYSICS}")
    rows.heads["rules"]["physics"] = physics
    for field in _BOARD_FIELDS:
        progress[field] = state[field]
    players, fields = progress["players"], _PLAYER_FIELDS + ("earned",) * int(state["format"] > 2)
    for field in fields:
        players[field][:, : np.shape(state[field])[1]] = state[field]
    out_of_balls = ~(players["balls_left"] > 0).any(axis=1)
    counters = [progress[field] for field in _BOARD_FIELDS] + [players[field] for field in fields]
    if any((counter < 0).any() for counter in counters) or (out_of_balls > progress["over"]).any():
        raise UserError("its counters are impossible")
    states = rows.body_states()
    for field in _BODY_FIELDS:
        states[field] = state[field]
    rows.set_bodies(states, np.broadcast_to(np.equal(state["gone"], 0), states.shape))


def hash_game(rows: Rows) -> int:
    """Of the only game in `rows`."""
    world, present = world_of(rows), rows.bodies_present()[0]
    rules, progress, bodies, fixtures = world.rules, world.progress, world.bodies, world.fixtures
    states = world.states[: rules.bodies]
    cooldown = np.maximum(0, states["damaged_at"] + COOLDOWN - progress.clock)
    movers = np.flatnonzero(world.motion_of != NO_MOTION)
    has_own_path = TRAITS["moves"][bodies["kind"][movers]]
    own_paths, with_motion = np.zeros(rules.fixtures, MOTION), movers[~has_own_path]
    own_paths[movers[has_own_path]] = world.motions[world.motion_of[movers[has_own_path]]]
    columns = [
        [rules[field] for field in _HASHED_RULES],
        *(rules.cannons[field][: rules.players] for field in _HASHED_CANNON),
        *((states if field == "orange" else bodies)[field] for field in _HASHED_BODY),
        *(fixtures[field] for field in _HASHED_FIXTURE),
        *(own_paths[field] for field in _HASHED_MOTION),
        [progress.clock],
        *(progress.players[field][: rules.players] for field in _PLAYER_FIELDS),
        present,
        states["hp"] * present,
        cooldown * present,
    ]
    if len(with_motion) or any(rules[field] != default for field, default in _HASHED_EXTRAS.items()):
        motions = world.motions[world.motion_of[with_motion]]
        columns += [
            [rules[field] for field in _HASHED_EXTRAS],
            np.flatnonzero(bodies["never_orange"] * rules.random_orange),
            with_motion,
        ]
        columns += [motions[field] for field in ("path", "x", "y", *_HASHED_MOTION)]
    if rules.ball_life != BALL_LIFE or rules.score_balls or rules.bounces:
        earned = progress.players["earned"][: rules.players]
        columns += [[rules.ball_life, rules.score_balls], world.score_balls, earned, world.bounces]
    numbers = np.concatenate(columns).astype("<i8")
    return int.from_bytes(hashlib.blake2b(numbers.tobytes(), digest_size=8).digest(), "little")
