"""Between a `Board`, in pixels, and the kernel's world, in sub-units."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from pegenv.boards.board import Board
from pegenv.boards.bodies import FIXTURE_DEFAULTS, Fixture
from pegenv.boards.motion import MOTION_KEYS
from pegenv.boards.records import PACKED, records_of
from pegenv.boards.settings import Settings
from pegenv.boards.units import sub_units
from pegenv.kernel.entries import deal_in_first_slot, load_in_first_slot, start_and_save
from pegenv.kernel.rules.building import set_ball_life, set_gravity
from pegenv.kernel.rules.constants import ONE, PIXEL
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import Path
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array, Record
from pegenv.kernel.state.storage import COUNTED, Counts, Rows, row_sizes
from pegenv.kernel.state.world import (
    BODY,
    HEAD,
    NO_BOUNCE,
    NO_MOTION,
    NO_QUOTA,
    RULES,
    Rules,
    Shape,
    Side,
    World,
)

_LENGTHS = ("width", "height", "max_speed", "bucket_width", "bucket_speed")
_COUNTS = (
    "wall_restitution",
    "grip",
    "balls",
    "free_balls",
    "volley",
    "aim_steps",
    "random_orange",
    "physics",
)
_PLAYED = [key for key in Settings.model_fields if key not in ("format", "name", "biome", "waive")]
_SETTINGS_OF = operator.attrgetter(*_PLAYED)
# Numpy copies plain bytes whole, and records field by field.
_BODY_BYTES, _RULES_END = np.dtype((np.void, BODY.itemsize)), HEAD["level"].itemsize + RULES.itemsize


def pack(board: Board, balls: Sequence[str] = ()) -> Rows:
    """A new game. `balls` gives each player's kind; by default one player has the board's."""
    workspace = own_workspace()
    rows = Rows.blank(1, row_sizes(*put_board(workspace["slots"]["world"][0, 0], board, balls)))
    start_and_save(workspace, rows.games)
    return rows


def dealt(board: Board, seed: int) -> Board:
    """The board with its `random_orange` pegs drawn. `seed` is 64 bits, signed or not."""
    if not board.random_orange:
        return board
    workspace = own_workspace()
    world = workspace[0].slots[0].world
    put_board(world, board)
    deal_in_first_slot(workspace, (seed + 2**63) % 2**64 - 2**63)
    colours = world.states["orange"][len(board.fixtures) :].astype(bool).tolist()
    pegs = [
        peg.model_copy(update={"orange": orange}) for peg, orange in zip(board.pegs, colours, strict=False)
    ]
    return board.replace(pegs=pegs, random_orange=0)


def put_board(world: World, board: Board, balls: Sequence[str] = ()) -> Counts:
    """Into a world's state and its draft."""
    packed, motion_records = zip(*records_of(board.bodies), strict=True) if board.bodies else ((), ())
    bodies, count, fixtures = np.frombuffer(b"".join(packed), PACKED), len(packed), len(board.fixtures)
    draft, movers_end = world.draft, 0
    motions: dict[tuple[int, ...], int] = {}
    draft.bodies.view(_BODY_BYTES)[:count] = bodies["body"]
    states = world.states[:count]
    states["hp"], states["orange"] = bodies["hp"], bodies["orange"]
    if fixtures:
        draft.fixtures[:fixtures] = [_fixture_record(fixture) for fixture in board.fixtures]
    draft.motion_of[:count] = NO_MOTION
    if any(motion_records):
        numbers = [motions.setdefault(each, len(motions)) if each else NO_MOTION for each in motion_records]
        draft.motion_of[:count], draft.motions[: len(motions)] = numbers, list(motions)
        movers_end = count - next(back for back, each in enumerate(reversed(motion_records)) if each)
    if bounces := count * (bodies["bounce"].tolist().count(NO_BOUNCE) < count):
        draft.bounces[:count] = bodies["bounce"]
    if scores := len(board.score_balls):
        draft.score_balls[:scores] = board.score_balls
    counts = count, fixtures, movers_end, len(motions), bounces, scores
    known = all(isinstance(kind, str) for kind in balls)  # Anything else is refused, and may not hash.
    state_start = _state_start if known else _state_start.__wrapped__
    world.state_bytes[:_RULES_END] = state_start(_SETTINGS_OF(board), tuple(balls), counts)
    return counts


@functools.lru_cache(256)
def _state_start(settings: tuple[Any, ...], balls: tuple[str, ...], counts: Counts) -> Array:
    """The bytes of a state, as far as the end of its rules. `settings` are the values of `_PLAYED`."""
    start = np.zeros(_RULES_END, np.uint8)
    rules = start[-RULES.itemsize :].view(RULES)
    put_settings(rules[0], Settings.model_construct(**dict(zip(_PLAYED, settings, strict=True))), balls)
    rules[list(COUNTED)] = counts
    return start


def put_settings(rules: Rules, settings: Settings, balls: Sequence[str] = ()) -> None:
    for key in _LENGTHS:
        rules[key] = sub_units(getattr(settings, key))
    for key in _COUNTS:
        rules[key] = getattr(settings, key)
    for knob, shares in (("rail", settings.rail_range), ("power", settings.power_range)):
        low, high = (round(ONE * share) for share in shares)
        rules[f"{knob}_low"], rules[f"{knob}_span"] = low, high - low
    rules.arc, rules.clears_stuck = settings.aim_limit, settings.stuck == "clear"
    set_ball_life(rules, settings.ball_life)
    rules.quota = settings.quota if settings.objective == "quota" else NO_QUOTA
    drain, first = Side[settings.drain.upper()], Side[settings.launch_side.upper()]
    set_gravity(rules, drain, sub_units(settings.gravity_accel))
    sides = [first, *(side for turn in (1, 2, 3) if (side := (first + turn) % 4) != drain)]
    kinds = balls or [settings.ball]
    rules.players = len(kinds)
    for player, kind in enumerate(kinds):
        rules.cannons[player] = (sides[player], *ball_columns(settings, kind))


def ball_columns(settings: Settings, kind: str) -> tuple[int, ...]:
    """A kind of ball, as the fields of a CANNON record after its side."""
    ball = settings.ball_spec(kind)
    return sub_units(ball.radius), sub_units(ball.launch_speed), ball.restitution, ball.punch, ball.mass


def _fixture_record(fixture: Fixture) -> tuple[int, ...]:
    x, y = fixture.kick_x or fixture.to_x, fixture.kick_y or fixture.to_y
    return fixture.coins or 0, sub_units(x or 0), sub_units(y or 0)


def world_of(rows: Rows, number: int = 0) -> World:
    """A game in this thread's workspace, until the next kernel call and while the caller holds `rows`."""
    load_in_first_slot(own_workspace(), rows.games, number)
    return own_workspace()[0].slots[0].world


def unpack(world: World, **labels: Any) -> Board:
    """The board of a generated world on which no shot has been played. `labels` are its name and biome."""
    rules = world.rules
    table = {key: int(rules[key]) / PIXEL for key in _LENGTHS} | {key: int(rules[key]) for key in _COUNTS}
    ranges = {
        f"{knob}_range": (rules[f"{knob}_low"] / ONE, (rules[f"{knob}_low"] + rules[f"{knob}_span"]) / ONE)
        for knob in ("rail", "power")
    }
    cannon = {"arc_rank": -(-(rules.arc // rules.aim_steps - Settings().arc) // 7), **ranges}
    bodies = [_body_entry(*body) for body in world.bodies[: rules.bodies].tolist()]
    fixtures, pegs = bodies[: rules.fixtures], bodies[rules.fixtures :]
    for entry, record in zip(fixtures, world.fixtures, strict=False):
        keys = {"coins": int(record.coins), "kick_x": record.kick_x / PIXEL, "kick_y": record.kick_y / PIXEL}
        entry |= _among(keys, FIXTURE_DEFAULTS[entry["kind"]])
    for entry, (_, hp, _, orange) in zip(
        pegs, world.states[rules.fixtures : rules.bodies].tolist(), strict=True
    ):
        entry["hp"], entry["orange"] = hp, bool(orange)
    for entry, number in zip(bodies, world.motion_of[: rules.movers_end].tolist(), strict=False):
        entry |= {} if number == NO_MOTION else _motion_keys(entry["kind"], world.motions[number])
    objective = {} if rules.quota == NO_QUOTA else {"objective": "quota", "quota": int(rules.quota)}
    stuck = {"stuck": "clear" if rules.clears_stuck else "end"}
    # Generators keep the default sides, gravity and ball, and tilt no bar.
    return Board.from_dict(labels | table | cannon | objective | stuck | {"pegs": pegs, "fixtures": fixtures})


def _body_entry(
    x: int, y: int, x2: int, y2: int, radius: int, kind: int, shape: int, _: int, money: int
) -> dict[str, Any]:
    if shape == Shape.BAR:
        lengths = {"x": (x + x2) // 2, "y": (y + y2) // 2, "width": x2 - x, "height": y2 - y}
    else:
        lengths = {"x": x, "y": y, "radius": radius} | (
            {"x2": x2, "y2": y2} if shape == Shape.CAPSULE else {}
        )
    entry = {"kind": Kind(kind).name.lower(), "shape": Shape(shape).name.lower()}
    peg_keys = {"money": money} if Kind(kind).traits.is_peg else {}
    return {**entry, **peg_keys, **{key: length / PIXEL for key, length in lengths.items()}}


def _motion_keys(kind: str, record: Record) -> dict[str, Any]:
    keys: dict[str, Any] = {key: int(record[key]) / PIXEL for key in ("x", "y", "dx", "dy", "orbit")}
    keys |= {"clockwise": bool(record.turn > 0), "swing": int(record.turn)}
    cycle = {"period": int(record.period), "phase": int(record.phase)}
    if Kind[kind.upper()].traits.moves:
        return _among(keys, FIXTURE_DEFAULTS[kind]) | cycle
    path = Path(record.path).name.lower()
    return {"motion": {"kind": path, **_among(keys, MOTION_KEYS[path]), **cycle}}


def _among(keys: dict[str, Any], wanted: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key in wanted}
