"""What wins on a board, and what the things on it are."""

from collections.abc import Iterator
from functools import partial

from pegenv.boards import Board
from pegenv.boards.bodies import FIXTURE_DEFAULTS, PEG_HP
from pegenv.kernel.rules.constants import MONEY_VALUE, ORANGE_VALUE
from pegenv.kernel.rules.kinds import Kind
from pegenv.render.art import fixtures, pegs, props
from pegenv.render.art.pen import Sprite
from pegenv.render.art.solids import Form
from pegenv.render.palette import palette_of
from pegenv.render.scene import has_pickups

SCALE = 0.95
FORMS = {"circle": Form(0, 0, 14), "bar": Form(20, 9, 0), "capsule": Form(16, 0, 6)}


def goal_of(board: Board) -> str:
    if board.objective == "clear":
        return "Clear every orange peg"
    goal = f"Earn {board.quota:,} coins" + " and every pickup" * has_pickups(board)
    return goal + ", or clear the orange pegs" * any(peg.orange for peg in board.pegs)


def legend_of(board: Board) -> Iterator[tuple[Sprite, str]]:
    """A picture and a line for each kind of thing that the board has."""
    palette = palette_of(board)
    peg = partial(pegs.peg, palette, SCALE, FORMS["circle"])
    if any(each.orange for each in board.pegs):
        yield peg(pegs.PegLook(orange=True)), f"Orange: {ORANGE_VALUE} coins more. Clear them all to win"
    for kind in PEG_HP:
        if hps := sorted({each.hp for each in board.pegs if each.kind == kind}):
            hp = f"{hps[0]} to {hps[-1]}" if len(hps) > 1 else hps[0]
            coins = Kind[kind.upper()].traits.value
            yield peg(pegs.PegLook(kind=kind)), f"{kind.capitalize()} peg: {hp} hp, {coins} coins"
    if any(each.money for each in board.pegs):
        yield peg(pegs.PegLook(money=2)), f"Each coin on a peg: {MONEY_VALUE} coins more"
    yield peg(pegs.PegLook(marked=True)), "Lit: out of hp. It clears when the shot ends"
    for kind, defaults in FIXTURE_DEFAULTS.items():
        if any(each.kind == kind for each in board.fixtures):
            sprite = fixtures.fixture(palette, SCALE, FORMS[defaults.get("shape", "bar")], kind, 0)
            yield sprite, f"{kind.capitalize()}: {fixtures.LOOKS[kind].caption}"
    bounces = {body.is_bumper for body in board.bodies if body.bounce is not None}
    for is_bumper in sorted(bounces, reverse=True):
        text = "Red rim: a bumper, which speeds the ball up" if is_bumper else "Dark rim: a bounce of its own"
        yield fixtures.cushion(palette, SCALE, FORMS["circle"], is_bumper), text
    if board.score_balls:
        scores = " and at ".join(f"{score:,}" for score in sorted(board.score_balls))
        yield props.ball(palette, SCALE, 10, board.ball), f"A shot wins a ball back at {scores}"
    if board.bucket_width:
        prize = "you get the ball back, while free balls last" if board.free_balls else "it scores"
        yield props.bucket(palette, 0.7 * SCALE, 60, 270), f"Bucket: {prize}"
