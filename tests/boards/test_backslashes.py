import pytest

from pegenv.boards import load_board
from pegenv.support.errors import BoardError

LEGEND = "\n[legend]\n'\\' = 'sturdy'\n"
BASIC, LITERAL = '"' * 3, "'" * 3


def board(tmp_path, picture, quotes, rest=LEGEND):
    (path := tmp_path / "board.toml").write_text(f"# not a row \\\npicture = {quotes}{picture}{quotes}{rest}")
    return load_board(path)


@pytest.mark.parametrize(
    ("picture", "rest", "line"),
    [
        ("\no#\\\n#o#\n", LEGEND, 3),
        ("\no#\\ \t\n#o#\n", LEGEND, 3),
        ("\no#\\\n#o#\n", "", 3),
        ("\no##\n#o\\\n", LEGEND, 4),
        ("\no\\\\\\\n#o#\n", LEGEND, 3),
        ("\n\\o#\n", LEGEND, 3),
    ],
)
def test_a_backslash_that_toml_would_swallow_is_refused(tmp_path, picture, rest, line):
    with pytest.raises(BoardError, match=f"board.toml: .*line {line}.*between {LITERAL} instead"):
        board(tmp_path, picture, BASIC, rest)


@pytest.mark.parametrize(
    ("picture", "quotes", "rest", "pegs"),
    [
        ("\no#\\\n#o\\\n", LITERAL, LEGEND, 6),
        ("\no#\\\\\n#o\\\\\n", BASIC, LEGEND, 6),
        ("\\\no#.\n#o.\\\n", BASIC, "", 4),
        ("\no#.\n#o.\n", BASIC, f"\nname = {BASIC}long \\\n name{BASIC}", 4),
    ],
)
def test_other_backslashes_leave_the_rows_as_drawn(tmp_path, picture, quotes, rest, pegs):
    loaded = board(tmp_path, picture, quotes, rest)
    assert (len(loaded.pegs), len({peg.y for peg in loaded.pegs})) == (pegs, 2)
