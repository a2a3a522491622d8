from itertools import pairwise

import pytest

from pegenv.boards import Board
from pegenv.support.errors import BoardError

PICTURE = "..o..\n#...#\n"


def drawn(picture, **keys):
    return Board.from_dict({"picture": picture, **keys}).pegs


def test_a_picture_is_centred_and_its_pegs_come_first():
    pegs = drawn(PICTURE, width=1001, pegs=[{"x": 5, "y": 6}])
    places = [(peg.x, peg.y, peg.orange) for peg in pegs]
    assert places == [(500.5, 280, True), (372.5, 344, False), (628.5, 344, False), (5, 6, False)]


@pytest.mark.parametrize(
    "picture",
    [
        "..O..\n#...#",
        "..o\n#...#",
        ["..o..", "#...#"],
        "\n\n..o..\n  \n#...#\n\n",
        "    ..o..\n    #...#\n  ",
        "\t..o..\n    #...#",
        "..o..  \t\r\n#...# \r\n",
        "\xa0..o..\n #…#",
    ],
)
def test_a_picture_reads_alike_however_it_was_typed(picture):
    assert drawn(picture) == drawn(PICTURE)


def test_a_legend_gives_kinds_and_may_redefine_the_usual_characters():
    legend = {"s": "Sturdy", "o": {"kind": "gate", "orange": True, "radius": 9}}
    styles = [(peg.kind, peg.hp, peg.orange, peg.radius) for peg in drawn("s#O", legend=legend)]
    assert styles == [("sturdy", 3, False, 14), ("normal", 1, False, 14), ("gate", 6, True, 9)]


@pytest.mark.parametrize(
    ("picture", "keys", "message"),
    [
        ("..o..\n\n#.x.#", {}, "line 3, column 3: unknown character 'x'"),
        ("o # #", {}, "line 1, column 2: a space inside a row"),
        ("  o\n#####", {}, "line 2: it is not indented like line 1"),
        (" \n", {}, "picture: it is empty"),
        ("o" * 16, {}, "line 1, column 1: the peg falls off .* more width"),
        ("o\n" * 16, {}, "line 16, column 1: the peg falls off .* more height"),
        (("o" * 60 + "\n") * 10_000, {"width": 4096, "height": 4096}, "more than the limit of 512"),
        ("o", {"legend": {"ab": "gate"}}, "legend.ab: a legend's key is one character"),
        ("o", {"legend": {"$": {"mony": 1}}}, r"legend\['\$'\].mony: unknown key; did you mean 'money'"),
        ("o", {"pegs": [{"x": 5, "y": 2000}]}, r"pegs\[0\]: the point"),
        (None, {}, "needs 'pegs' or a 'picture'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_picture_is_refused_with_its_line(picture, keys, message):
    with pytest.raises(BoardError, match=message):
        drawn(picture, **keys)


def rail(points, **keys):
    return Board.from_dict({"pegs": [{"shape": "rail", "points": points, "orange": True, **keys}]}).pegs


def joints(pegs):
    assert all(one.ends[1] == next_one.ends[0] for one, next_one in pairwise(pegs))
    return [pegs[0].ends[0], *(peg.ends[1] for peg in pegs)]


def test_two_points_make_a_line_and_three_a_parabola():
    assert joints(rail([[0, 0], [100, 40]])) == [(25 * i, 10 * i) for i in range(5)]
    parabola = joints(rail([[0, 160], [400, 0], [800, 160]]))
    assert parabola == [(x, (x - 400) ** 2 / 1000) for x in range(0, 801, 100)]


def test_a_rail_passes_through_its_points_and_mirrors_exactly():
    points = [(100, 500), (230.37, 610), (400, 480.5), (411, 300), (700, 333)]
    curve = joints(rail(points, pieces=7))
    assert curve[::7] == points
    mirrored = joints(rail([(900 - x, y) for x, y in points], pieces=7))
    assert [(round(900 - x, 2), y) for x, y in mirrored] == curve


def test_a_rail_is_of_pegs_or_of_blocks():
    entry = {"shape": "Rail", "points": [[0, 0], [90, 0]], "pieces": 3, "radius": 5}
    keys = {"pegs": [entry | {"kind": "gate", "orange": True}], "fixtures": [entry | {"kind": "block"}]}
    board = Board.from_dict(keys)
    assert [(peg.shape, peg.radius, peg.hp) for peg in board.pegs] == [("capsule", 5, 6)] * 3
    assert [(block.kind, block.x2) for block in board.fixtures] == [("block", x) for x in (30, 60, 90)]


@pytest.mark.parametrize(
    ("points", "keys", "message"),
    [
        ([[1, 1]], {}, r"pegs\[0\].points: a rail needs at least two"),
        ([[1, 1], [2]], {}, r"pegs\[0\].points\[1\]\[1\]: missing"),
        ([[1, 1], [1, 1]], {}, r"pegs\[0\], a piece of the rail: .* same point"),
        ([[0, 300], [0, 100], [400, 100]], {}, r"pegs\[0\]: the point .* is off the board"),
        ([[1, 1], [90, 1]], {"peices": 2}, "did you mean 'pieces'"),
        ([[1, 1], [90, 1]], {"x": 2}, r"pegs\[0\].x: unknown key; it belongs to another kind of entry"),
        ([[10 * i, 100] for i in range(64)], {"pieces": 64}, "more than the limit of 512"),
    ],
)
def test_a_bad_rail_is_refused_by_its_entry(points, keys, message):
    with pytest.raises(BoardError, match=message):
        rail(points, **keys)
