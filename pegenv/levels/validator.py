"""What makes a board that can be played a poor one: pegs out of reach, and places that destroy balls."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, Peg
from pegenv.boards.settings import FINDINGS
from pegenv.kernel.rules.constants import EXPIRE_AFTER, ORANGE_VALUE, PIXEL
from pegenv.kernel.rules.events import Event
from pegenv.kernel.state.records import Array
from pegenv.levels.reach import out_of_touch, walled_off, wanted
from pegenv.levels.survey import Survey, survey
from pegenv.support.errors import UserError, quote

MIN_PEGS = 30
MIN_ORANGE_PEGS = 5
MAX_QUOTA_PERCENT = 62  # of the coins that the board could pay
NAMED_IN_A_GROUP = 3
WIDEST_ARC_RANK = 7
MANY_TARGETS = 0.1  # The share that a cannon must be unable to turn to.
FEWEST_BALLS = 3  # Under so many lost in one way are bad luck.
# Carts and portcullises up to so many pixels across are hazards by design, and may take this share of balls.
HAZARD_SIZE, HAZARDS_TOLL = 100, 0.15
PLACE_RADIUS = 80 * PIXEL  # Balls that end this near each other end at one place.

# Each way to lose a ball: the share of balls that makes it a finding, what becomes of them, and the mend.
_LOSSES = {
    "muzzle": (0.0, "end as they leave the cannon", "keep the cannon's rail clear, or narrow rail_range"),
    "crush": (0.0, "are crushed", "leave a ball room there, or none to get in"),
    "platform": (0.03, "come to rest and are blown up", "tilt it by over 10 degrees, or shorten it"),
    "pocket": (0.02, "get stuck", "open a way out"),
    "timeout": (0.03, "run out of time", "give them a quicker way down, or raise ball_life"),
}


class Finding(NamedTuple):
    kind: str  # One of FINDINGS.
    text: str
    bodies: tuple[int, ...] = ()  # Indices into `board.bodies`.
    place: tuple[float, float] | None = None  # In pixels, for what is not at a body.
    mend: str = ""


def check_board(board: Board) -> list[str]:
    """What makes a board a poor one. It can be played all the same.

    Returns:
        A sentence for each kind of finding that the board does not waive, the worst first. It starts with the
        kind, and names the worst few cases.

    Raises:
        ValueError: `board` is not a `Board`.
    """
    if not isinstance(board, Board):
        raise UserError(f"check_board needs a Board, not {quote(board)}; see load_board and make_level")
    return grouped(findings_of(board))


def findings_of(board: Board) -> list[Finding]:
    """Every case by itself, the worst first."""
    openings = survey(board.model_copy(update={"balls": 1, "free_balls": 0}), waits=False)
    games = survey(board)
    found = [*_too_few_pegs(board), *_quota_too_high(board), *_out_of_reach(board, games)]
    for kind in _LOSSES:
        found += _losses(board, kind, {"first shots": openings.endings, "shots": games.endings})
    kept = (finding for finding in found if finding.kind not in board.waive)
    return sorted(kept, key=lambda finding: FINDINGS.index(finding.kind))


def grouped(findings: list[Finding]) -> list[str]:
    return [_sentence(list(alike)) for _, alike in groupby(findings, attrgetter("kind"))]


def _sentence(alike: list[Finding]) -> str:
    parts = [finding.text for finding in alike[:NAMED_IN_A_GROUP]]
    if more := len(alike) - len(parts):
        parts.append(f"and {more:,} more")
    mends = dict.fromkeys(finding.mend for finding in alike if finding.mend)
    return f"{alike[0].kind}: {'; '.join([*parts, *mends])}"


def payable_coins(board: Board) -> int:
    """All pegs and barrels, and the best hole once a ball."""
    pegs = sum(peg.value for peg in board.pegs) + ORANGE_VALUE * board.random_orange
    barrels = sum(fixture.coins or 0 for fixture in board.fixtures if fixture.kind == "barrel")
    best_hole = max((fixture.coins or 0 for fixture in board.fixtures if fixture.kind == "hole"), default=0)
    return pegs + barrels + best_hole * board.balls


def highest_quota(board: Board) -> int:
    return payable_coins(board) * MAX_QUOTA_PERCENT // 100


def _too_few_pegs(board: Board) -> Iterator[Finding]:
    orange = sum(peg.orange for peg in board.pegs) + board.random_orange
    if len(board.pegs) < MIN_PEGS:
        yield Finding("too few pegs", f"{len(board.pegs)}, where a board should have at least {MIN_PEGS}")
    if orange < MIN_ORANGE_PEGS:
        text = f"{orange}, where a board should have at least {MIN_ORANGE_PEGS}"
        yield Finding("too few orange pegs", text)


def _quota_too_high(board: Board) -> Iterator[Finding]:
    payable, highest = payable_coins(board), highest_quota(board)
    if board.objective == "quota" and board.quota > highest:
        text = f"{board.quota} is above {MAX_QUOTA_PERCENT}% of the {payable} coins that the board could pay"
        yield Finding("quota too high", text, mend=f"make it at most {highest}")


def _out_of_reach(board: Board, games: Survey) -> Iterator[Finding]:
    sealed, missed = walled_off(board), _off_every_path(board, board.arc_rank)
    for index in sealed:
        yield _unreachable(board, index, "is walled off", "open a way in")
    if missed and board.arc_rank < WIDEST_ARC_RANK:
        aside = sorted(missed - _off_every_path(board, WIDEST_ARC_RANK) - set(sealed))
        if len(aside) >= MANY_TARGETS * len(wanted(board)):
            text = f"it turns {board.arc} degrees to either side, too little for {len(aside)} of the "
            text += f"{len(wanted(board))} targets, such as {_name(board, aside[0])}"
            yield Finding("cannon", text, tuple(aside), mend=f"raise arc_rank, up to {WIDEST_ARC_RANK}")
            missed -= set(aside)
    if missed:
        for index in sorted(missed.intersection(out_of_touch(board, games.places)) - set(sealed)):
            what = f"is beyond the cannon's range, and none of {len(games.endings):,} balls bounced to it"
            yield _unreachable(board, index, what, "move it nearer")


def _off_every_path(board: Board, arc_rank: int) -> set[int]:
    """The targets that no shot would pass if nothing stood in its way but portals and bumpers."""
    relays = tuple(each for each in board.fixtures if each.kind == "portal" or each.is_bumper)
    bare = board.model_copy(update={"pegs": (), "fixtures": relays, "random_orange": 0, "arc_rank": arc_rank})
    return set(out_of_touch(board, survey(bare).places))


def _unreachable(board: Board, index: int, what: str, mend: str) -> Finding:
    body, name = board.bodies[index], _name(board, index)
    if isinstance(body, Peg) and not body.orange:
        text = f"{name} may be dealt orange and {what}"
        return Finding("unreachable", text, (index,), mend=f"{mend}, or set never_orange")
    return Finding("unreachable", f"{'orange ' * isinstance(body, Peg)}{name} {what}", (index,), mend=mend)


def _losses(board: Board, kind: str, samples: dict[str, Array]) -> Iterator[Finding]:
    """The places where balls are lost in one way, by the sample that loses the greater share."""
    found = {name: _lost_by(board, kind, endings) for name, endings in samples.items()}
    name = max(found, key=lambda name: len(found[name]) / max(1, len(samples[name])))
    lost, played, (often, fate, mend) = found[name], len(samples[name]), _LOSSES[kind]
    if len(lost) < max(FEWEST_BALLS, often * played):
        return
    if kind == "timeout":
        yield Finding(kind, f"{len(lost) / played:.0%} of {name} {fate}", mend=mend)
        return
    if kind == "pocket" and board.stuck == "end":
        mend += ', or if pegs hold them, set stuck = "clear"'
    for group in _by_place(lost, len(board.fixtures), least=max(1, len(lost) // 20)):
        x, y, body = round(group[0]["x"] / PIXEL), round(group[0]["y"] / PIXEL), int(group[0]["body"])
        text = f"{len(group) / played:.1%} of {name} {fate} near ({x}, {y})"
        bodies = (body,) if body >= 0 else ()
        yield Finding(kind, ", by ".join([text, *(_name(board, i) for i in bodies)]), bodies, (x, y), mend)


def _lost_by(board: Board, kind: str, endings: Array) -> Array:
    cause, at_once = endings["cause"], (endings["age"] == 1) & (endings["body"] >= 0)
    at_rest = endings["still"] >= EXPIRE_AFTER
    across = "width" if board.drain in ("north", "south") else "height"
    hazards = [
        index
        for index, fixture in enumerate(board.fixtures)
        if fixture.kind in ("cart", "portcullis") and getattr(fixture, across) <= HAZARD_SIZE
    ]
    carried = (cause == Event.BLOW_UP) & np.isin(endings["body"], hazards)
    by_design = carried & (carried.sum() < HAZARDS_TOLL * len(endings))
    ways = {
        "muzzle": at_once,
        "crush": (cause == Event.CRUSH) & ~at_once,
        "platform": (cause == Event.BLOW_UP) & ~by_design,
        "pocket": (cause == Event.EXPIRE) & at_rest,
        "timeout": (cause == Event.EXPIRE) & ~at_rest,
    }
    return endings[ways[kind]]


def _by_place(lost: Array, fixtures: int, least: int) -> Iterator[Array]:
    """The largest group, and then those of at least so many. Each starts with the ball at its heart."""
    places, bodies = lost["x"] + 1j * lost["y"], lost["body"]
    on_one_fixture = (bodies[:, None] == bodies) & (bodies >= 0) & (bodies < fixtures)
    together, is_first = (abs(places[:, None] - places) < PLACE_RADIUS) | on_one_fixture, True
    while (sizes := together.sum(axis=1)).max() >= least or is_first:
        members = np.flatnonzero(together[heart := sizes.argmax()])
        yield lost[sorted(members, key=lambda member: member != heart)]
        together[members] = together[:, members] = is_first = False


def _name(board: Board, which: int) -> str:
    index = which - len(board.fixtures)
    body = board.pegs[index] if index >= 0 else board.fixtures[which]
    name = f"peg {index}" if isinstance(body, Peg) else f"fixture {which} ({body.kind})"
    return f"{name} at ({body.x:g}, {body.y:g})"
