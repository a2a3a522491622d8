"""`pegenv tune` edits the designer's own file."""

import json
import re
import shutil
from pathlib import Path

import pytest
import tomlkit

import pegenv
from pegenv.boards.editing import recolourable, save_edited
from pegenv.boards.tiled.tmx import as_table, parse_xml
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
        (CHANCY.replace(objective="quota", quota=400), ("--adjust", "orange"), "allowed to change: quota"),
    ],
)
def test_out_of_reach_says_how_near_and_why_and_leaves_the_file(cli, board, options, obstacle):
    board.save("mine.toml")
    before = Path("mine.toml").read_text()
    outcome = cli("tune", "mine.toml", "--win-rate", "99%", *options, *QUICK)
    assert (outcome.status, Path("mine.toml").read_text()) == (1, before)
    assert "the nearest found is" in outcome.err
    assert obstacle in outcome.err


def leave_out(path, pegs):
    board = pegenv.load_board(path)
    for at in pegs:
        board = board.replace_peg(at, never_orange=True)
    save_edited(path, board, path)
    assert pegenv.load_board(path) == board
    return path.read_text()


def test_never_orange_is_one_line_for_a_peg_or_a_whole_layout():
    expected = TOML.replace("count = 6\n", "count = 6\nnever_orange = true\n") + "never_orange = true\n"
    assert leave_out(written("mine.toml", TOML), range(7, 14)) == expected
    expected = JSON.replace('{"layout', '{"never_orange": true, "layout')
    assert leave_out(written("mine.json", JSON), range(7, 13)) == expected


SLIDE = '[pegs.motion]\nkind = "slide"\ndx = 20\n'
INLINE = 'picture = "o"\npegs = [\n  {x = 9, y = 9, mirror = true}, # a\n  {x = 99, y = 9},\n]  # b\n'


@pytest.mark.parametrize(
    ("name", "text", "peg", "kept"),
    [
        (
            "a.toml",
            TOML,
            8,
            [TOML[: TOML.index("[[")] + '# [[pegs]]\n# layout = "ring"', TOML[TOML.rindex("[[") :]],
        ),
        ("a.toml", TOML.replace("count = 6\n", f"count = 6\n{SLIDE}"), 8, ["# dx = 20", "# the corner"]),
        ("a.toml", INLINE, 2, ["# a", "{x = 99, y = 9},\n]  # b"]),
        ("a.json", JSON, 8, [JSON[: JSON.index('{"layout')], ', {"x": 60, "y": 600}]}']),
    ],
)
def test_never_orange_on_part_of_an_entry_writes_out_that_entry_alone(name, text, peg, kept):
    after = leave_out(written(name, text), [peg])
    assert after.count("never_orange") == 1
    assert all(part in after for part in kept)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", 'picture = "o##"  # mine\n'),
        (
            "a.toml",
            'picture = "ox#"  # mine\nlegend = { x = { hp = 2, motion = { kind = "slide", dx = 9 } } }\n',
        ),
        ("a.toml", 'picture = "ox#"  # mine\nlegend.x = "vault"\n'),
        ("a.toml", 'picture = "ox#"\n[legend]  # mine\nx = "vault"\n'),
        ("a.toml", 'picture = "ox#"\n[legend.x]  # mine\nhp = 2\n'),
        ("a.json", '{"name":   "mine", "picture": "o##"}'),
        ("a.json", '{"name":   "mine", "picture": "ox#", "legend": {"x": "vault"}}'),
    ],
)
def test_never_orange_in_a_picture_adds_to_the_legend(name, text):
    after = leave_out(written(name, text), [1, 2])
    assert ('"oxx"' if "o##" in text else '"oab"') in after
    letters = iter(after)
    assert all(letter in letters for letter in re.sub('"o.#"', "", text))  # Nothing else is gone.


@pytest.mark.parametrize("suffix", [".toml", ".json", ".tmx", ".tmj"])
def test_tune_leaves_a_hopeless_layout_out_of_the_deal(cli, suffix):
    floor = {"shape": "bar", "x": 250, "y": 300, "width": 500, "height": 10}
    tough = {"layout": "line", "points": [[100, 450], [400, 450]], "count": 3, "hp": 99}
    table = {"width": 500, "height": 500, "random_orange": 1, "pegs": [floor, tough]}
    if suffix == ".toml":
        text = tomlkit.dumps(table)
    elif suffix == ".json":
        text = json.dumps(table)
    else:
        text = MAP if suffix == ".tmx" else json.dumps(as_table(parse_xml(MAP, Path("mine.tmx"))))
    path = written(f"mine{suffix}", text)
    outcome = cli("tune", path, "--win-rate", 1, "--adjust", "never_orange", *QUICK)
    assert outcome.status == 0 and "never_orange: peg 1, 2, 3." in outcome.out
    assert [peg.never_orange for peg in pegenv.load_board(path).pegs] == [False, True, True, True]
    assert path.read_text().count("never_orange") == 1


MAP = """<map orientation="orthogonal" width="25" height="25" tilewidth="20" tileheight="20">
<properties><property name="random_orange" type="int" value="1"/></properties>
<objectgroup><object x="0" y="295" width="500" height="10"/>
<object x="100" y="450"><properties><property name="layout" value="line"/>
<property name="count" type="int" value="3"/><property name="hp" type="int" value="99"/></properties>
<polyline points="0,0 300,0"/></object></objectgroup></map>
"""


@pytest.fixture
def boards():
    """The first by name is the harder."""
    dealt = CHANCY.replace(pegs=[{"x": peg.x, "y": peg.y} for peg in CHANCY.pegs], random_orange=12)
    dealt.replace(balls=2).save("boards/1-hard.json")
    dealt.replace(balls=12).save("boards/2-easy.toml")
    written("boards/2-easy.toml", "# Mine.\n" + Path("boards/2-easy.toml").read_text())
    return {path: path.read_bytes() for path in Path("boards").iterdir()}


def test_a_folder_is_ordered_and_tuned_to_a_rising_curve(cli, boards):
    outcome = cli("tune", "boards", "--difficulty", "35:55", "--out", "my pack", "--games", 1000, "--json")
    rows = json.loads(outcome.out)
    assert outcome.status == 0 and re.search("""pegenv play ['"]my pack['"]$""", outcome.err)
    assert [Path(row["out"]).name for row in rows] == ["1-easy.toml", "2-hard.json"]
    rated = [pegenv.rate(row["out"], games=200, seed=4).difficulty.value for row in rows]
    assert rated == pytest.approx([35, 55], abs=4)
    assert Path(rows[0]["out"]).read_text().startswith("# Mine.\n")
    assert boards == {path: path.read_bytes() for path in Path("boards").iterdir()}
    again = cli("tune", "boards", "--difficulty", "35:55", "--out", "my pack")
    assert again.status == 2 and "--force" in again.err


def test_a_folder_with_a_board_out_of_reach_writes_nothing(cli, boards):
    SEALED.save("boards/1-hard.json")
    outcome = cli(
        "tune", "boards", "--difficulty", "35:55", "--out", "pack", "--games", 100, "--adjust", "balls"
    )
    assert outcome.status == 1 and "1-hard.json: 55 is out of reach" in outcome.err
    assert not Path("pack").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("boards --difficulty 30:60", "--out DIR"),
        ("boards --win-rate 50% --out pack", "30:60"),
        ("boards --difficulty 30 --out pack", "LOW:HIGH"),
        ("boards --difficulty 60:30 --out pack", "must rise"),
        ("boards --difficulty 30:60 --out boards --force", "itself"),
        ("boards/2-easy.toml --difficulty 30:60", "a range is for a folder"),
    ],
)
def test_a_wrong_request_for_a_folder_is_refused(cli, boards, words, message):
    outcome = cli("tune", *words.split())
    assert outcome.status == 2 and message in outcome.err
