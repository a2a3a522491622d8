"""`vary`: settings that are drawn for each game. A draw is a pure function of the game's seed, `deal`."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from pegenv.boards import Board
from pegenv.boards.settings import BallSpec, Settings
from pegenv.boards.units import MAX_LENGTH
from pegenv.kernel.compiler import compiled, entry, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.building import set_gravity
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.random import between, draw
from pegenv.kernel.state.records import Array, Record, record
from pegenv.kernel.state.world import Rules
from pegenv.levels.stretch import UNSTRETCHED
from pegenv.support.errors import UserError, quote, suggest
from pegenv.support.tables import plain, validate

Ranges: TypeAlias = dict[str, tuple[float, float]]

# Each setting, with the kernel's units in one of its own. Its place picks its draw, so a new one goes last.
UNITS = {
    "stretch": UNSTRETCHED, "gravity_accel": PIXEL, "balls": 1, "free_balls": 1, "volley": 1,
    "max_speed": PIXEL, "wall_restitution": 1, "grip": 1, "bucket_width": PIXEL, "bucket_speed": PIXEL,
    "launch_speed": PIXEL, "restitution": 1,
}  # fmt: skip
(
    STRETCH, _GRAVITY, _BALLS, _FREE_BALLS, _VOLLEY, _MAX_SPEED, _WALL_RESTITUTION, _GRIP, _BUCKET_WIDTH,
    _BUCKET_SPEED, _LAUNCH_SPEED, _RESTITUTION,
) = range(len(UNITS))  # fmt: skip
VARIATION = record(("chosen", np.int64), ("low high", (np.int32, len(UNITS))))  # `chosen` is a bit set.
_STREAM = -2  # Of a game's seed. The orange pegs are dealt from 0 up.


def read_ranges(given: Any) -> Ranges | None:
    """The keyword `vary`, checked. One number stands for a range with both ends there."""
    if given is None:
        return None
    if not isinstance(given, Mapping):
        raise UserError(f"must be a dict such as {{'gravity_accel': (0.18, 0.28)}}, not {quote(given)}")
    return {key: _read_range(key, plain(ends)) for key, ends in given.items()} or None


def _read_range(key: str, ends: Any) -> tuple[float, float]:
    if key not in UNITS:
        raise UserError(f"{quote(key)} cannot be varied; {suggest(key, UNITS)}")
    if isinstance(ends, list | tuple) and len(ends) != 2:
        raise UserError(f"{key}: give one number or a pair (low, high), not {len(ends)} numbers")
    low, high = (_read_end(key, end) for end in (ends if isinstance(ends, list | tuple) else (ends, ends)))
    if low > high:
        raise UserError(f"{key}: it runs backward; write ({high:g}, {low:g})")
    return low, high


def _read_end(key: str, end: Any) -> float:
    if key in BallSpec.model_fields:
        return getattr(validate(BallSpec, {key: end}), key)
    if key != "stretch":
        return getattr(validate(Settings, {"width": MAX_LENGTH, key: end}), key)
    if isinstance(end, bool) or not isinstance(end, Real) or not 1 <= float(end) <= 1.5:
        raise UserError(f"stretch: must be from 1.0 to 1.5, not {quote(end)}")
    return round(float(end) * UNSTRETCHED) / UNSTRETCHED


def variation_of(ranges: Ranges) -> Array:
    """An array of one VARIATION."""
    variation = np.zeros(1, VARIATION)
    for number, (key, unit) in enumerate(UNITS.items()):
        if key in ranges:
            variation["chosen"] |= 1 << number
            variation["low"][0, number], variation["high"][0, number] = (round(unit * x) for x in ranges[key])
    return variation


def refuse_wide_bucket(ranges: Ranges, board: Settings) -> None:
    drain_length = board.width if board.drain in ("north", "south") else board.height
    if ranges.get("bucket_width", (0, 0))[1] > drain_length:
        raise UserError(f"vary: bucket_width: must be at most {drain_length}, the length of a board's drain")


@inlined
def drawn(variation: Record, deal: int, setting: int, otherwise: int) -> int:
    if not variation.chosen >> setting & 1:
        return otherwise
    return between(draw(deal, _STREAM), setting, wide(variation.low[setting]), wide(variation.high[setting]))


@compiled
def vary_rules(rules: Rules, variation: Record, deal: int) -> None:
    """Before `start_game`. The stretch is the generator's to apply."""
    if variation.chosen >> _GRAVITY & 1:
        set_gravity(rules, rules.drain, drawn(variation, deal, _GRAVITY, 0))
    rules.balls = drawn(variation, deal, _BALLS, rules.balls)
    rules.free_balls = drawn(variation, deal, _FREE_BALLS, rules.free_balls)
    rules.volley = drawn(variation, deal, _VOLLEY, rules.volley)
    rules.max_speed = drawn(variation, deal, _MAX_SPEED, rules.max_speed)
    rules.wall_restitution = drawn(variation, deal, _WALL_RESTITUTION, rules.wall_restitution)
    rules.grip = drawn(variation, deal, _GRIP, rules.grip)
    rules.bucket_width = drawn(variation, deal, _BUCKET_WIDTH, rules.bucket_width)
    rules.bucket_speed = drawn(variation, deal, _BUCKET_SPEED, rules.bucket_speed)
    for player in range(rules.players):
        cannon = rules.cannons[player]
        cannon.launch_speed = drawn(variation, deal, _LAUNCH_SPEED, cannon.launch_speed)
        cannon.restitution = drawn(variation, deal, _RESTITUTION, cannon.restitution)


@entry
def _fill_drawn(variation: Array, counters: Array, setting: int, out: Array) -> None:
    for board in range(len(out)):
        out[board] = drawn(variation[0], counters[board].deal, setting, 0)


def drawn_settings(ranges: Ranges, variation: Array, counters: Array) -> dict[str, Array]:
    """What the games with these COUNTERS drew, in a board file's units."""
    settings: dict[str, Array] = {}
    for number, (key, unit) in enumerate(UNITS.items()):
        if key in ranges:
            _fill_drawn(variation, counters, number, values := np.empty(len(counters), np.int64))
            settings[key] = values if unit == 1 else values / unit
    if "stretch" in settings:
        settings["stretch"][counters["level"] < 0] = 1  # A designer's board is never stretched.
    return settings


def varied(board: Board, settings: Mapping[str, Any]) -> Board:
    """The board under one game's drawn settings, which it must have been stretched by already."""
    changes = {key: value for key, value in settings.items() if key in Settings.model_fields}
    if ball := {key: value for key, value in settings.items() if key in BallSpec.model_fields}:
        changes["ball_kinds"] = {kind: dict(spec) | ball for kind, spec in board.ball_kinds}
    return board.replace(**changes) if changes else board
