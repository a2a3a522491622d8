"""Editing a board's pegs takes a short cut, which must end where reading the whole board again does."""

import copy
import pickle

import pytest

import pegenv

PLAIN = pegenv.Board.from_dict({"picture": "o##"})
TILTED = PLAIN.replace(
    pegs=[*PLAIN.pegs, {"shape": "bar", "x": 99, "y": 99, "width": 40, "height": 9, "angle": 9}]
)
DEALT = PLAIN.replace(random_orange=2)
WHEEL = {"kind": "orbit", "x": 450, "y": 400, "period": 900}


def outcome(make):
    try:
        board = make()
    except pegenv.BoardError as error:
        return str(error)
    return board, board.format, pegenv.Game(board).hash()


@pytest.mark.parametrize("board", [PLAIN, TILTED, DEALT], ids=["plain", "tilted", "dealt"])
@pytest.mark.parametrize("index", [0, -1])
@pytest.mark.parametrize(
    "changes",
    [
        {"x": 123.456}, {"x": 901}, {"orange": False}, {"orange": True}, {"angle": 0}, {"motion": WHEEL},
        {"never_orange": True}, {"hp": 0}, {"kind": "vault", "hp": 7}, {"colour": "red"}, {"mirror": "x"},
    ],
    ids=str,
)  # fmt: skip
def test_an_edit_gives_what_a_file_would(board, index, changes):
    table, index = board.to_dict(), index % len(board.pegs)
    table["pegs"][index] = {key: value for key, value in board.pegs[index] if value is not None} | changes
    expected = outcome(lambda: pegenv.Board.from_dict(table))
    assert outcome(lambda: board.replace_peg(index, **changes)) == expected
    assert outcome(lambda: board.replace(pegs=table["pegs"])) == expected


def test_what_a_peg_remembers_does_not_follow_it_into_a_copy():
    moved = PLAIN.replace(pegs=[PLAIN.pegs[0].model_copy(update={"x": 50.0})], balls=3)
    assert pegenv.Game(moved).poses()[0, 0] == 5000
    for twin in (copy.deepcopy(TILTED), pickle.loads(pickle.dumps(TILTED))):
        assert outcome(lambda twin=twin: twin) == outcome(lambda: TILTED)


def test_there_must_be_such_a_peg():
    with pytest.raises(ValueError, match="from 0 to 2, not 3"):
        PLAIN.replace_peg(3, x=1)
