"""`pegenv tune` edits the designer's own file."""

import json
import re
import shutil
from pathlib import Path

import pytest

import pegenv
from pegenv.boards.editing import recolourable, save_edited
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CHANCY, DATA, SEALED

QUICK = ("--games", 300, "--agent", "novice")
TOML = """\
# A small board.
width  = 500   # px
height = 700
balls  = 9     # generous
picture = '''
o#.#o
.#o#.
'''

# The wreath.
[[pegs]]
layout = "ring"
x = 250
y = 520
r = 70
count = 6

[[pegs]]  # the corner
x = 60
y = 600
"""
JSON = """{ "height": 700,
\t"picture": ["o#.#o", ".#o#."], "balls" : 9,
\t"pegs": [{"layout": "ring", "x": 250, "y": 520, "r": 70, "count": 6}, {"x": 60, "y": 600}]}
"""
CORNER = 13


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).write_bytes(text.encode())
    return Path(name)


def edit(path, made_orange=(), **settings):
    board = pegenv.load_board(path)
    pegs = [
        peg.model_copy(update={"orange": True}) if at in made_orange else peg
        for at, peg in enumerate(board.pegs)
    ]
    save_edited(path, board := board.replace(pegs=pegs, **settings), path)
    assert pegenv.load_board(path) == board
    return path.read_bytes().decode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_toml_keeps_its_comments_picture_and_layout(newline):
    expected = TOML.replace("= 9", "= 4").replace("o#.#o", "oo.#o") + "orange = true\n"
    path = written("mine.toml", TOML.replace("\n", newline))
    assert edit(path, [1, CORNER], balls=4) == expected.replace("\n", newline)


def test_a_new_key_goes_under_the_opening_comment():
    expected = TOML.replace("width", "random_orange = 2\nwidth")
    assert edit(written("mine.toml", TOML), random_orange=2) == expected


def test_json_keeps_its_spacing():
    expected = (
        JSON.replace(": 9", ": 4").replace("o#.#o", "oo.#o").replace('{"x": 60', '{"orange": true, "x": 60')
    )
    assert edit(written("mine.json", JSON), [1, CORNER], balls=4) == expected


def test_a_peg_of_a_layout_is_never_changed_singly():
    path = written("mine.toml", TOML)
    assert sorted(recolourable(path)) == [*range(7), CORNER]
    with pytest.raises(UserError, match="nothing was written"):
        edit(path, [8])
    assert path.read_text() == TOML


def test_a_win_rate_in_percent_changes_one_line(cli):
    path = written("mine.toml", TOML)
    balls = pegenv.load_board(path).replace(balls=3)
    target = pegenv.rate(balls, "novice", games=1000).total.win_rate.value
    assert cli("tune", path, "--win-rate", f"{target:.0%}", "--adjust", "balls", *QUICK).status == 0
    assert path.read_text() == TOML.replace("= 9", "= 3")


@pytest.mark.filterwarnings("ignore:.*as it is hidden")
@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
def test_a_tiled_map_changes_only_in_its_property(cli, suffix):
    path = Path(shutil.copytree(DATA / "tiled", "maps"), "shapes").with_suffix(suffix)
    before, board = path.read_text(), pegenv.load_board(path)
    target = pegenv.rate(board.replace(balls=1), "novice", games=1000).total.win_rate.value
    assert cli("tune", path, "--win-rate", target, "--adjust", "balls", *QUICK).status == 0
    assert pegenv.load_board(path) == board.replace(balls=1)
    assert path.read_text() == re.sub(r'("balls",?\s+"?type"?\W+int\W+value\W+)7', r"\g<1>1", before)


def test_a_difficulty_is_met_by_random_orange(cli):
    path = written("mine.toml", "random_orange = 2  # dealt anew\n" + TOML.replace("= 9", "= 4"))
    result = json.loads(cli("tune", path, "--difficulty", 50, "--adjust", "random_orange", "--json").out)
    assert (result["reached"], list(result["changes"])) == (True, ["random_orange"])
    assert path.read_text().startswith(
        f"random_orange = {result['changes']['random_orange'][1]}  # dealt anew\n"
    )


@pytest.mark.parametrize(
    ("board", "options", "obstacle"),
    [
        (SEALED, (), "no ball can touch peg 1"),
        (CHANCY, ("--adjust", "balls", "--max-balls", 3), "still too hard with 3 balls"),
        (CHANCY, ("--adjust", "orange"), "balls was not allowed to change"),
        (CHANCY.replace(objective="quota", quota=400), ("--adjust", "orange"), "quota was not allowed"),
    ],
)
def test_out_of_reach_says_how_near_and_why_and_leaves_the_file(cli, board, options, obstacle):
    board.save("mine.toml")
    before = Path("mine.toml").read_text()
    outcome = cli("tune", "mine.toml", "--win-rate", "99%", *options, *QUICK)
    assert (outcome.status, Path("mine.toml").read_text()) == (1, before)
    assert "the nearest found is" in outcome.err
    assert obstacle in outcome.err
