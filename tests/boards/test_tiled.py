"""Tiled's maps. Tiled 1.8.2 saved the samples, and scripts/check_tiled.py compares them with its pictures."""

import json
import random
import re
import runpy
import shutil
import warnings
from pathlib import Path

import pytest

import pegenv
from pegenv.boards import Board, load_board
from pegenv.boards.tiled import edited
from pegenv.support.errors import BoardError, BoardWarning, UserError
from tests import nasty

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/data/tiled"
PROJECT = ROOT / "configs/tiled"
SUFFIXES = pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
ORANGE = '<object id="99" type="orange" x="800" y="800"><point/></object>'
BOX = 'x="100" y="200" width="80" height="20"'
DISC = 'x="100" y="200" width="80" height="80"'

pytestmark = pytest.mark.filterwarnings("ignore::pegenv.support.errors.BoardWarning")


def properties(**keys):
    each = (f'<property name="{key.replace("__", ".")}" value="{value}"/>' for key, value in keys.items())
    return f"<properties>{''.join(each)}</properties>"


def thing(attributes, inside="", **keys):
    return f'<object id="1" {attributes}>{properties(**keys)}{inside}</object>'


@pytest.fixture
def drawn(tmp_path):
    """Write a map of some objects and an orange peg."""

    def write(objects="", before=""):
        size = 'orientation="orthogonal" width="45" height="60" tilewidth="20" tileheight="20"'
        layer = f'<objectgroup name="pegs">{objects}{ORANGE}</objectgroup>'
        (tmp_path / "mine.tmx").write_text(f"<map {size}>{before}{layer}</map>")
        return tmp_path / "mine.tmx"

    return write


@pytest.fixture
def samples(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "maps")


@SUFFIXES
def test_rotation_groups_offsets_templates_tiles_and_hidden_layers(suffix):
    with pytest.warns(
        BoardWarning, match="object 6 in layer 'plain', layer 'drafts': left out, as it is hidden"
    ):
        board = load_board(SAMPLES / f"shapes{suffix}")
    bar = {"shape": "bar", "height": 20}
    pegs = [
        {"x": 55, "y": 55, "radius": 15, "orange": True},
        {"x": 185, "y": 55, "radius": 15},
        {"kind": "sturdy", "x": 329.64, "y": 68.66, "width": 80, "angle": 30, **bar},
        {"shape": "capsule", "x": 440, "y": 60, "x2": 460, "y2": 110, "radius": 6},
        {"kind": "gate", "x": 310, "y": 230, "width": 60, "angle": 90, **bar},
        {"kind": "shop", "hp": 4, "money": 1, "x": 136.5, "y": 335, "width": 44, **bar},
        {"orange": True, "hp": 4, "money": 3, "x": 324.5, "y": 295, "width": 60, "angle": -90, **bar},
    ]
    wall = {"layout": "outline", "points": [[60, 160], [140, 160], [100, 220]], "radius": 20}
    settings = {"name": "shapes", "width": 600, "height": 600, "balls": 7}
    assert board == Board.from_dict(settings | {"pegs": pegs, "fixtures": [wall]})


@pytest.mark.parametrize(
    ("objects", "entry"),
    [
        (
            thing(BOX, "<capsule/>"),
            {"shape": "capsule", "x": 110, "y": 210, "x2": 170, "y2": 210, "radius": 10},
        ),
        (
            thing(f'{BOX} rotation="90"', "<capsule/>"),
            {"shape": "capsule", "x": 90, "y": 210, "x2": 90, "y2": 270, "radius": 10},
        ),
        (thing(DISC, "<capsule/>"), {"x": 140, "y": 240, "radius": 40}),
        (
            thing('class="Vault" x="5" y="6"', "<point/>", radius=9),
            {"kind": "vault", "x": 5, "y": 6, "radius": 9},
        ),
        (
            thing(f'{DISC} rotation="90"', "<ellipse/>", layout="ring", count=3),
            {"layout": "ring", "x": 60, "y": 240, "r": 40, "start": 90, "count": 3},
        ),
        (thing(DISC, layout="lattice"), {"layout": "lattice", "points": [[100, 200], [180, 280]]}),
        (
            thing('x="100" y="200"', '<polyline points="0,0 50,0 50,70"/>', shape="circle", count=4),
            {"layout": "line", "points": [[100, 200], [150, 200], [150, 270]], "count": 4},
        ),
        (
            thing('x="5" y="6"', "<point/>", motion="{ kind = 'slide', dx = 80 }", motion__period=300),
            {"x": 5, "y": 6, "motion": {"kind": "slide", "dx": 80, "period": 300}},
        ),
        (
            thing('x="5" y="6"', "<point/>", motion__kind="orbit", motion__dx=0),
            {"x": 5, "y": 6, "motion": {"kind": "orbit", "x": 5, "y": 6}},
        ),
    ],
)
def test_what_each_object_becomes(drawn, objects, entry):
    assert (
        load_board(drawn(objects)).pegs[:-1]
        == Board.from_dict({"pegs": [entry | {"orange": False}], "random_orange": 1}).pegs
    )


def test_a_layer_hands_its_properties_down_and_its_orbit_moves_with_it(drawn):
    keys = properties(hp=5, motion__kind="orbit", motion__x=100, motion__y=100)
    objects = thing('x="110" y="100"', "<point/>") + thing('type="block" x="90" y="100"', "<point/>")
    board = load_board(
        drawn(before=f'<group offsetx="30">{keys}<objectgroup>{objects}</objectgroup></group>')
    )
    assert (board.pegs[0].hp, board.pegs[0].x, board.pegs[0].motion.x) == (5, 140, 130)
    assert board.fixtures[0].motion == board.pegs[0].motion and board.pegs[1].motion is None


@pytest.mark.parametrize(
    ("objects", "before", "note"),
    [
        (thing(BOX, "<text>Hello</text>"), "", "object 1 in layer 'pegs': left out, as it is text"),
        ("", '<imagelayer name="sky"/>', "layer 'sky': left out, as tile and image layers are backdrop"),
        ("", '<layer name="floor"><data>0,3</data></layer>', "layer 'floor': left out"),
        ("", '<objectgroup name="far" parallaxx="0.5"/>', "layer 'far': its parallax is left out"),
        ("", f'<objectgroup name="a">{properties(sound=1)}</objectgroup>', "property 'sound' is left out"),
        (thing('width="30" height="28"', "<ellipse/>"), "", "30 by 28 px, and is played as a circle"),
    ],
)
def test_what_is_left_out_is_reported(drawn, objects, before, note):
    with pytest.warns(BoardWarning, match=note):
        load_board(drawn(objects, before))


@pytest.mark.parametrize(
    ("objects", "before", "message"),
    [
        (
            thing(f'name="egg" {BOX}', "<ellipse/>"),
            "",
            "object 1 'egg' in layer 'pegs': it is an oval, 80 by 20",
        ),
        (thing(f'type="ornage" {BOX}'), "", "object 1 .*did you mean 'orange'"),
        (thing(BOX, hp=0), "", "object 1 in layer 'pegs': hp: must be at least 1"),
        (thing(BOX, balls=3), "", "object 1 .*'balls'; give it to the map"),
        (thing(BOX, x=3), "", "object 1 .*what is drawn decides its 'x'"),
        (thing(f'type="barrel" {BOX}'), "", "object 1 .*draw it as an ellipse or a point"),
        (thing('x="-50" y="5"', "<point/>"), "", "object 1 .*off the board.*or resize the map"),
        (thing('x="nan" y="5"', "<point/>"), "", "object 1 .*x: must be a finite number"),
        (thing('template="lost.tx"'), "", "object 1 .*lost.tx is missing"),
        (thing('template="."'), "", "object 1 .*is missing"),
        (thing('template="mine.tmx"'), "", "object 1 .*mine.tmx: object: missing"),
        ("", properties(bals=3), "the map: .*did you mean 'balls'"),
        ("", properties(format=4), "upgrade pegenv"),
        pytest.param("", "<group>" * 5000 + "</group>" * 5000, "nested more than 16 deep", id="deep"),
        pytest.param(thing(BOX) * 513, "", "more than the limit of 512", id="crowded"),
        pytest.param("", " " * 2**20, "larger than the limit", id="large"),
    ],
)
def test_a_fault_names_the_object_and_the_mend(drawn, objects, before, message):
    with pytest.raises(BoardError, match=f"mine.tmx: .*{message}"):
        load_board(drawn(objects, before))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["shapes.tmx", "brick.tx", "crate.tsx"])
def test_entities_are_refused_in_every_file(samples, name, encoding):
    text = (samples / name).read_text().replace("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>')
    (samples / name).write_text(text, encoding=encoding)
    with pytest.raises(BoardError, match=f"{name}: it declares XML entities"):
        load_board(samples / "shapes.tmx")


def test_templates_cannot_nest_or_add_up_without_limit(drawn, tmp_path):
    (tmp_path / "loop.tx").write_text('<template><object template="loop.tx"/></template>')
    with pytest.raises(BoardError, match="has a template of its own"):
        load_board(drawn(thing('template="loop.tx"')))
    for number in range(3):
        (tmp_path / f"{number}.tx").write_text(f"<template><object/>{' ' * 800_000}</template>")
    with pytest.raises(BoardError, match="templates and tilesets are over the limit"):
        load_board(drawn("".join(thing(f'template="{number}.tx"') for number in range(3))))


def test_a_map_named_json_is_told_from_a_board(samples):
    with pytest.raises(BoardError, match=r"a map from Tiled; end its name with \.tmj"):
        load_board((samples / "shapes.tmj").rename(samples / "shapes.json"))


def test_any_value_in_any_place_loads_or_is_refused(samples):
    junk = [None, True, "", "bar", "a\0", "\ud800", [], {}, [[]], [{}], {"x": 1}, -1, 0.5, 1e308, 2**70]
    chance, text, loaded = random.Random(0), (samples / "shapes.tmj").read_text(), 0
    for _ in range(400):
        tables = []
        root = json.loads(text, object_hook=lambda table, tables=tables: tables.append(table) or table)
        table = chance.choice(tables)
        table[chance.choice(list(table))] = chance.choice(junk)
        (samples / "odd.tmj").write_text(json.dumps(root))
        try:
            loaded += len(load_board(samples / "odd.tmj").pegs) > 0
        except BoardError as error:
            assert "odd.tmj" in str(error)
    assert 50 < loaded < 350


@SUFFIXES
def test_any_board_is_saved_without_loss_in_the_six_digits_that_tiled_keeps(tmp_path, suffix):
    makers = (nasty.full_board, nasty.drawn_board, nasty.brick_board)
    boards = [Board.from_dict(make(seed)) for make in makers for seed in range(6)]
    boards += [pegenv.make_level(family, 3) for family in ("classic", "siege", "arcade")]
    names = ["", "12", "none", '"a"', " <b> & \n\0é😀", '{"id": 1}', "<!ENTITY"]
    boards += [boards[0].replace(name=name, waive=["overlap", "narrow gap"]) for name in names]
    path = tmp_path / f"board{suffix}"
    for board in boards:
        board.save(path)
        text = re.sub(
            r"\d+\.\d+", lambda n: n[0] if float(n[0]) < 1 else f"{float(n[0]):g}", path.read_text("utf-8")
        )
        path.write_text(text, "utf-8")
        with warnings.catch_warnings(action="error"):
            assert load_board(path) == board


def test_a_map_is_a_board_wherever_one_is_named():
    board = PROJECT / "carousel.tmx"
    assert len(load_board(board).pegs) == 56 and not pegenv.check_board(load_board(board))
    assert (
        pegenv.evaluate("random", games=4, board=str(board)).win_rate
        == pegenv.evaluate("random", games=4, board=load_board(board)).win_rate
    )


@SUFFIXES
def test_an_edit_changes_only_what_it_must(samples, suffix):
    path = samples / f"shapes{suffix}"
    board = load_board(path)
    pegs = [peg.model_copy(update={"orange": number in (1, 2, 5)}) for number, peg in enumerate(board.pegs)]
    wanted = board.replace(balls=4, random_orange=2, pegs=pegs)
    elsewhere = samples.parent / f"tuned{suffix}"
    elsewhere.write_text(text := edited(path, wanted, elsewhere))
    assert load_board(elsewhere) == wanted
    assert "drafts" in text and "maps/brick.tx" in text and "maps/crate.tsx" in text


def test_an_edit_keeps_comments_and_layouts_and_refuses_what_it_cannot_say(drawn):
    path = drawn(thing(DISC, "<ellipse/>", layout="ring", count=3), "<!-- mine -->")
    board = load_board(path)
    text = edited(path, board.replace(balls=4))
    assert "<!-- mine -->" in text and 'value="ring"' in text and text.count("<property ") == 3
    pegs = [board.pegs[0].model_copy(update={"orange": True}), *board.pegs[1:]]
    with pytest.raises(UserError, match="more than the map's properties can say"):
        edited(path, board.replace(pegs=pegs))


def test_the_shipped_project_is_up_to_date():
    """If not, run scripts/tiled_project.py."""
    for name, text in runpy.run_path(str(ROOT / "scripts/tiled_project.py"))["project_files"]().items():
        assert (PROJECT / name).read_text() == text


def test_the_defaults_that_the_project_shows_are_those_that_are_played(drawn):
    shapes = {"drawbridge": '<polyline points="0,0 50,0"/>', "cart": "", "portcullis": ""}
    types = json.loads((PROJECT / "pegenv.tiled-project").read_text())["propertyTypes"]
    classes = {each["name"]: each["members"] for each in types if each["type"] == "class"}
    for each in json.loads(
        (PROJECT / "objecttypes.json").read_text()
    ):  # Tiled would replace a class for both.
        assert [kept["useAs"] for kept in types if kept["name"] == each["name"]] == [["layer"]]
    shown = {name: {each["name"]: each["value"] for each in members} for name, members in classes.items()}
    assert load_board(drawn(before=properties(**shown.pop("board")))) == load_board(drawn())
    assert len(shown) == 19
    for name, keys in shown.items():
        bare = (f'type="{name}" {DISC}', shapes.get(name, "<ellipse/>"))
        needed = {"to_x": 5, "to_y": 5} if name == "portal" else {}
        with_defaults = load_board(drawn(thing(*bare, **keys | needed)))
        assert with_defaults == load_board(drawn(thing(*bare, **needed))), name


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")
def test_tiled_keeps_a_board_and_draws_it_in_the_same_place(tmp_path):
    script = runpy.run_path(str(ROOT / "scripts/check_tiled.py"))
    board, path = pegenv.make_level("siege", 7), tmp_path / "siege.tmx"
    board.save(path)
    assert script["comes_back"](path, tmp_path) and script["wrong_pixels"](path, board, tmp_path) == 0
    moved = board.replace(pegs=[peg.model_copy(update={"x": peg.x + 3}) for peg in board.pegs])
    assert script["wrong_pixels"](path, moved, tmp_path) > 0


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")
def test_tiled_paints_tiles_where_their_bodies_are(tmp_path):
    script = runpy.run_path(str(ROOT / "scripts/check_tiled.py"))
    board = load_board(path := script["tile_map"](tmp_path))
    assert len(board.pegs) == 42 and script["comes_back"](path, tmp_path)
    assert script["wrong_pixels"](path, board, tmp_path) == 0
    moved = board.replace(pegs=[peg.model_copy(update={"x": peg.x + 3}) for peg in board.pegs])
    assert script["wrong_pixels"](path, moved, tmp_path) > 0


@SUFFIXES
def test_the_keys_of_format_3_are_saved_and_kept_by_an_edit(tmp_path, suffix):
    board, path = load_board(ROOT / "configs/boards/clockwork.toml"), tmp_path / f"clock{suffix}"
    board.save(path)
    assert load_board(path) == board
    wanted = board.replace(balls=4, ball_life=2000)
    path.write_text(edited(path, wanted))
    assert load_board(path) == wanted


def test_a_swing_turns_about_its_object_and_an_exit_moves_with_its_layer(drawn):
    swing = thing(BOX, motion__kind="swing", motion__swing=20, bounce=300)
    portal = thing('type="portal" x="300" y="300"', "<point/>", to_x=500, to_y=100)
    layer = f'<objectgroup offsetx="10" offsety="20">{portal}</objectgroup>'
    board = load_board(drawn(swing, properties(score_balls="25000, 75000") + layer))
    motion, (portal,) = board.pegs[0].motion, board.fixtures
    assert (motion.x, motion.y, motion.swing, board.pegs[0].bounce) == (140, 210, 20, 300)
    assert (portal.x, portal.y, portal.to_x, portal.to_y) == (310, 320, 510, 120)
    assert board.score_balls == (25000, 75000)
