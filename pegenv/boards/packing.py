"""Between a `Board`, in pixels, and the kernel's world, in sub-units."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pegenv.boards.board import Board
from pegenv.boards.bodies import FIXTURE_DEFAULTS, Body, Fixture, Peg
from pegenv.boards.settings import Settings
from pegenv.boards.units import sub_units
from pegenv.kernel.entries import start_and_save
from pegenv.kernel.rules.building import set_gravity
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.records import Array, Record
from pegenv.kernel.rules.state import NO_QUOTA, Rules, Shape, Side, World
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.storage import load_board, row_size

_LENGTHS = ("width", "height", "max_speed", "bucket_width", "bucket_speed")
_COUNTS = ("wall_restitution", "grip", "balls", "free_balls", "volley")
_FIXTURE_LENGTHS = ("kick_x", "kick_y", "dx", "dy", "orbit")
_FIXTURE_COUNTS = ("coins", "period", "phase")


def pack(board: Board, balls: Sequence[str] = ()) -> Array:
    """The row of a new game. `balls` gives each player's kind; by default one player has the board's."""
    workspace = own_workspace()
    put_board(workspace[0].slots[0].world, board, balls)
    row = np.zeros(row_size(len(board.bodies), len(board.fixtures)), np.uint8)
    start_and_save(workspace, row)
    return row


def put_board(world: World, board: Board, balls: Sequence[str] = ()) -> None:
    put_settings(world.rules, board, balls)
    bodies, fixtures = board.bodies, board.fixtures
    world.rules.bodies, world.rules.fixtures = len(bodies), len(fixtures)
    world.bodies[: len(bodies)] = [_body_record(body) for body in bodies]
    world.states["hp"][len(fixtures) : len(bodies)] = [peg.hp for peg in board.pegs]
    for record, fixture in zip(world.fixtures, fixtures, strict=False):
        _put_fixture(record, fixture)


def put_settings(rules: Rules, settings: Settings, balls: Sequence[str] = ()) -> None:
    for key in _LENGTHS:
        rules[key] = sub_units(getattr(settings, key))
    for key in (*_COUNTS, "arc"):
        rules[key] = getattr(settings, key)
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


def _body_record(body: Body) -> tuple[int, ...]:
    (x, y), (x2, y2) = ((sub_units(x), sub_units(y)) for x, y in (body.ends[0], body.ends[-1]))
    half_x, half_y = sub_units(body.width or 0) // 2, sub_units(body.height or 0) // 2
    geometry = (x - half_x, y - half_y, x2 + half_x, y2 + half_y, sub_units(body.radius or 0))
    worth = (body.orange, body.money) if isinstance(body, Peg) else (0, 0)
    return (*geometry, Kind[body.kind.upper()], Shape[body.shape.upper()], *worth)


def _put_fixture(record: Record, fixture: Fixture) -> None:
    for key in _FIXTURE_LENGTHS:
        record[key] = sub_units(getattr(fixture, key) or 0)
    for key in _FIXTURE_COUNTS:
        record[key] = getattr(fixture, key) or 0
    record.turn = (360 if fixture.clockwise else -360) if fixture.orbit else fixture.swing or 0


def world_of(row: Array) -> World:
    """A row, spread out in this thread's workspace."""
    slot = own_workspace()[0].slots[0]
    load_board(slot, row)
    return slot.world


def unpack(world: World, **labels: Any) -> Board:
    """The board of a generated world on which no shot has been played. `labels` are its name and biome."""
    rules = world.rules
    table = {key: int(rules[key]) / PIXEL for key in _LENGTHS} | {key: int(rules[key]) for key in _COUNTS}
    bodies = [_body_entry(*body) for body in world.bodies[: rules.bodies].tolist()]
    fixtures, pegs = bodies[: rules.fixtures], bodies[rules.fixtures :]
    for entry, record in zip(fixtures, world.fixtures, strict=False):
        entry |= _fixture_keys(entry["kind"], record)
    for entry, hp in zip(pegs, world.states["hp"][rules.fixtures :].tolist(), strict=False):
        entry["hp"] = hp
    objective = {} if rules.quota == NO_QUOTA else {"objective": "quota", "quota": int(rules.quota)}
    # Generators keep the default sides, gravity, arc and ball.
    return Board.from_dict({**labels, **table, **objective, "pegs": pegs, "fixtures": fixtures})


def _body_entry(
    x: int, y: int, x2: int, y2: int, radius: int, kind: int, shape: int, *worth: int
) -> dict[str, Any]:
    if shape == Shape.BAR:
        lengths = {"x": (x + x2) // 2, "y": (y + y2) // 2, "width": x2 - x, "height": y2 - y}
    else:
        lengths = {"x": x, "y": y, "radius": radius} | (
            {"x2": x2, "y2": y2} if shape == Shape.CAPSULE else {}
        )
    entry = {"kind": Kind(kind).name.lower(), "shape": Shape(shape).name.lower()}
    peg_keys = {"orange": bool(worth[0]), "money": worth[1]} if Kind(kind).traits.is_peg else {}
    return {**entry, **peg_keys, **{key: length / PIXEL for key, length in lengths.items()}}


def _fixture_keys(kind: str, record: Record) -> dict[str, Any]:
    keys = {key: int(record[key]) / PIXEL for key in _FIXTURE_LENGTHS}
    keys |= {key: int(record[key]) for key in _FIXTURE_COUNTS}
    keys |= {"clockwise": bool(record.turn > 0), "swing": int(record.turn)}
    return {key: value for key, value in keys.items() if key in FIXTURE_DEFAULTS[kind]}
