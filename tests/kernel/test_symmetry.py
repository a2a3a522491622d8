"""A mirrored or rotated board plays the mirrored or rotated game, bit for bit."""

import pytest

from pegenv import Board, Game
from pegenv.kernel.rules.events import Event
from tests.agreement import assert_same_path, fields_of, of_kind
from tests.nasty import Dice, core_board, drawn_board, full_board
from tests.reference import SIDES


class Mirror:
    """Swaps east and west."""

    def __init__(self, board):
        self.board = board

    def vector(self, x, y):
        return -x, y

    def point(self, x, y, scale=1):
        return self.board.width * scale - x, y

    def size(self, width, height):
        return width, height

    def side(self, side):
        return SIDES[-SIDES.index(side)]

    def reverses(self, side):
        """Whether a side's `along` comes to run the other way."""
        return side in ("north", "south")

    def angle(self, degrees):
        return -degrees

    def cog(self, cog):
        return {"clockwise": not cog.clockwise, "phase": (cog.phase + cog.period // 2) % cog.period}


class Rotation:
    """A quarter turn clockwise."""

    def __init__(self, board):
        self.board = board

    def vector(self, x, y):
        return -y, x

    def point(self, x, y, scale=1):
        return self.board.height * scale - y, x

    def size(self, width, height):
        return height, width

    def side(self, side):
        return SIDES[SIDES.index(side) - 3]

    def reverses(self, side):
        return side in ("east", "west")

    def angle(self, degrees):
        return degrees

    def cog(self, cog):
        return {"phase": (cog.phase + cog.period // 4 * (1 if cog.clockwise else 3)) % cog.period}


def with_pairs_moved(entry, move):
    pairs = {"x y": move.point, "x2 y2": move.point, "width height": move.size}
    for names, function in (pairs | {"dx dy": move.vector, "kick_x kick_y": move.vector}).items():
        first, second = names.split()
        if first in entry:
            entry[first], entry[second] = function(entry[first], entry[second])
    return entry


def body_image(body, move):
    entry = with_pairs_moved(body.model_dump(exclude_none=True), move)
    if body.shape == "bar":
        entry["angle"] = move.angle(body.angle)
        if body.width == body.height and isinstance(move, Rotation):  # Swapping its sides does not turn it.
            entry["angle"] += 90 if body.angle < 0 else -90
    if body.motion:
        entry["motion"] = with_pairs_moved(entry["motion"], move)
        if body.motion.kind == "orbit":
            entry["motion"]["clockwise"] ^= move.angle(1) < 0
    if body.kind == "drawbridge":
        entry["swing"] = move.angle(body.swing)
    return entry | move.cog(body) if body.kind == "cog" else entry


def board_image(board, move):
    width, height = move.size(board.width, board.height)
    return board.replace(
        width=width,
        height=height,
        drain=move.side(board.drain),
        launch_side=move.side(board.launch_side),
        bucket_speed=-board.bucket_speed if move.reverses(board.drain) else board.bucket_speed,
        pegs=[body_image(peg, move) for peg in board.pegs],
        fixtures=[body_image(fixture, move) for fixture in board.fixtures],
    )


def symmetric_board(table, move):
    """Without what the rules except: a mirrored volley, a cog's odd period, and a part of the rail."""
    fixtures = [
        each for each in table.get("fixtures", []) if each["kind"] != "cog" or each["period"] % 4 == 0
    ]
    rail = {"rail_range": [0.5, 0.5]} if table.get("rail_range", [0, 1]) != [0, 1] else {}
    return Board.from_dict(table | {"fixtures": fixtures} | rail | ({"volley": 1} if move is Mirror else {}))


def is_nudged_on_the_centre_line(game, shot):
    nudges, board = of_kind(game.record(*shot), Event.NUDGE), game.board
    along, side = ("x", board.width) if board.drain in ("north", "south") else ("y", board.height)
    return (nudges[along] == side * 50).any()


@pytest.mark.parametrize("make", [core_board, full_board, drawn_board])
@pytest.mark.parametrize("symmetry", [Mirror, Rotation])
def test_the_image_of_a_board_plays_the_image_of_its_game(symmetry, make):
    compared = 0
    for seed in range(50):
        board, dice = symmetric_board(make(seed, balls=8), symmetry), Dice(seed)
        move = symmetry(board)
        game, image = Game(board), Game(board_image(board, move))
        while not game.terminated:
            rail_t, aim, power = shot = dice.shot(board.aim_limit)
            if is_nudged_on_the_centre_line(game, shot):
                continue
            twin = 65536 - rail_t if move.reverses(board.launch_side) else rail_t, move.angle(aim), power
            path = [move.point(x, y, scale=100) for x, y in game.trace(*shot).tolist()]
            assert_same_path(image.trace(*twin), path, f"the image of {shot} on board {seed}")
            assert fields_of(image.shoot(*twin)) == fields_of(game.shoot(*shot))
            compared += 1
    assert compared > 250
