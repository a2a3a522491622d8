"""What an object takes from its tile, its tileset, its template and the project."""

import json
import shutil
from pathlib import Path

import pytest

from pegenv.boards import Board, load_board
from pegenv.boards.tiled import edited, linked_files
from pegenv.boards.tiled.classes import members_of
from pegenv.boards.tiled.properties import as_properties
from pegenv.support.errors import BoardError, BoardWarning, UserError
from tests.boards.test_tiled import PROJECT, SUFFIXES, drawn, properties, thing  # noqa: F401

# ruff: noqa: F811
pytestmark = pytest.mark.filterwarnings("ignore::pegenv.support.errors.BoardWarning")

AT = 'x="300" y="300"'
DISC = '<object x="0" y="0" width="20" height="20"><ellipse/></object>'
WHEEL = properties(motion__kind="orbit", motion__x=400, motion__y=400, motion__period=2400)


def tileset(inside="", attributes=""):
    return f'<tileset firstgid="1" name="art" tilewidth="40" tileheight="40" {attributes}>{inside}</tileset>'


def colliding(*shapes):
    return f'<tile id="0"><objectgroup>{"".join(shapes)}</objectgroup></tile>'


def tile(width=40, height=40, gid=1, more=""):
    return thing(f'gid="{gid}" {AT} width="{width}" height="{height}" {more}')


def bar(x, y, width, height, **keys):
    return {"shape": "bar", "x": x, "y": y, "width": width, "height": height, **keys}


def pegs(*entries):
    return Board.from_dict({"pegs": list(entries), "random_orange": 1}).pegs


def custom(name, use=("object",), /, **members):
    return {"type": "class", "name": name, "useAs": list(use), "members": as_properties(members)}


def write_project(folder, *types, name="game", **keys):
    (path := folder / f"{name}.tiled-project").write_text(json.dumps({"propertyTypes": types} | keys))
    return path


def write_json_map(folder, objects, **keys):
    orange = {"type": "orange", "x": 800, "y": 800, "point": True}
    size = {"type": "map", "width": 45, "height": 60, "tilewidth": 20, "tileheight": 20}
    layers = [{"type": "objectgroup", "objects": [*objects, orange]}]
    (path := folder / "mine.tmj").write_text(json.dumps(size | {"layers": layers} | keys))
    return path


SMALL = '<tile id="0" {}><image source="a.png" width="20" height="10"/></tile>'


@pytest.mark.parametrize(
    ("objects", "before", "entries"),
    [
        (thing(AT), "", [bar(300, 300, 20, 20)]),
        (thing(AT, "<ellipse/>"), "", [{"x": 300, "y": 300, "radius": 10}]),
        (tile(80, 80), tileset(colliding(DISC)), [{"x": 320, "y": 240, "radius": 20}]),
        (tile(gid=1 + 2**31), tileset(colliding(DISC)), [{"x": 330, "y": 270, "radius": 10}]),
        (tile(gid=1 + 2**30), tileset(colliding(DISC)), [{"x": 310, "y": 290, "radius": 10}]),
        (tile(more='rotation="90"'), tileset(colliding(DISC)), [{"x": 330, "y": 310, "radius": 10}]),
        (
            tile(80, 40),
            tileset(colliding('<object x="5" y="10"><polyline points="0,0 30,20"/></object>')),
            [{"shape": "capsule", "x": 310, "y": 270, "x2": 370, "y2": 290}],
        ),
        (
            tile(gid=1 + 2**31),
            tileset(colliding('<object x="20" y="20" rotation="30"/>')),
            [bar(320, 280, 20, 20, angle=-30)],
        ),
        (
            tile(),
            tileset(colliding(DISC, thing('type="vault" y="30" width="40" height="10"', hp=9))),
            [{"x": 310, "y": 270, "radius": 10}, bar(320, 295, 40, 10, kind="vault", hp=9)],
        ),
        (tile(0, 0), tileset(SMALL.format("")), [bar(310, 295, 20, 10)]),
        (tile(0, 0), tileset(SMALL.format('x="4" width="8" height="6"')), [bar(304, 297, 8, 6)]),
        (tile(40, 40), tileset('<tileoffset x="5" y="5"/>' + SMALL.format("")), [bar(330, 300, 40, 40)]),
        (
            tile(160, 80),
            tileset('<tileoffset x="5" y="0"/>', 'fillmode="preserve-aspect-fit"'),
            [bar(390, 260, 80, 80)],
        ),
        (
            tile(),
            tileset(properties(hp=4, artist="[me"), 'class="shop"'),
            [bar(320, 280, 40, 40, kind="shop", hp=4)],
        ),
        (
            tile(),
            tileset(f'{properties(hp=4)}<tile id="0">{properties(hp=5)}</tile>'),
            [bar(320, 280, 40, 40, hp=5)],
        ),
    ],
)
def test_what_is_shown_is_played(drawn, objects, before, entries):
    assert load_board(drawn(objects, before)).pegs[:-1] == pegs(*entries)


@pytest.mark.parametrize(
    ("objects", "before", "cause"),
    [
        (tile(), "", "no tileset has its tile"),
        (tile(), '<tileset firstgid="1" source="lost.tsx"/>', "lost.tsx is missing"),
        (tile(80, 40, gid=1 + 2**29), tileset(), "flipped diagonally"),
        (tile(80, 40), tileset(colliding(DISC)), "oval"),
        (tile(80, 40), tileset(colliding('<object width="9" height="9" rotation="30"/>')), "skews"),
        (tile(), tileset('<grid orientation="isometric"/>' + colliding(DISC)), "isometric"),
        (tile(), tileset(colliding('<object template="a.tx"/>')), "collision shape .* template"),
        (tile(0, 0), tileset('<tile id="0"><image source="a.png"/></tile>'), "width and height"),
        (
            thing(AT).replace("<properties>", '<properties><property name="hp" type="object" value="3"/>'),
            "",
            "hp: .*link",
        ),
    ],
)
def test_what_cannot_be_played_is_refused(drawn, objects, before, cause):
    with pytest.raises(BoardError, match=f"object 1 .*{cause}"):
        load_board(drawn(objects, before))


def test_a_json_tileset_and_list(tmp_path):
    shapes = {"objects": [{"width": 10, "height": 10, "ellipse": True}]}
    tiles = [{"id": 0, "image": "a.png", "imagewidth": 20, "imageheight": 10, "objectgroup": shapes}]
    art = {"type": "tileset", "tilewidth": 99, "tileheight": 99, "properties": as_properties({"hp": 4})}
    (tmp_path / "art.tsj").write_text(json.dumps(art | {"tiles": tiles}))
    path = write_json_map(
        tmp_path,
        [{"gid": 1, "x": 300, "y": 300, "width": 40, "height": 20}],
        tilesets=[{"firstgid": 1, "source": "art.tsj"}],
        properties=[{"name": "rail_range", "type": "list", "value": [{"type": "float", "value": 0.5}] * 2}],
    )
    assert load_board(path).pegs[:-1] == pegs({"x": 310, "y": 290, "radius": 10, "hp": 4})
    assert load_board(path).rail_range == (0.5, 0.5)


def test_xml_lists_and_values_that_are_left_blank(drawn):
    listed = '<property name="{}" type="list">{}</property>'.format
    keys = listed("power_range", '<item type="float" value="0.25"/><item type="int" value="1"/>')
    keys += listed("waive", '<item value="overlap"/><item value="narrow gap"/>')
    board = load_board(
        drawn(before=f'<properties>{keys}<property name="free_balls" type="int"/></properties>')
    )
    assert (board.power_range, board.waive, board.free_balls) == ((0.25, 1), ("overlap", "narrow gap"), 0)


def test_an_object_replaces_its_templates_whole_property_and_both_sides_or_neither(drawn, tmp_path):
    slide = thing('width="60" height="10"', motion="{ kind = 'slide', dx = 80 }")
    (tmp_path / "a.tx").write_text(f"<template>{slide}</template>")
    objects = thing(f'template="a.tx" {AT} width="30"', motion="{ kind = 'slide', dy = 50 }")
    objects += thing(f'template="a.tx" {AT} width="30" height="20"', motion="none")
    assert load_board(drawn(objects)).pegs[:-1] == pegs(
        bar(330, 305, 60, 10, motion={"kind": "slide", "dy": 50}), bar(315, 310, 30, 20)
    )


def test_a_layers_text_for_another_program_is_not_read(drawn):
    with pytest.warns(BoardWarning, match="'todo' is left out"):
        assert len(load_board(drawn(properties(todo="[later] {more}"))).pegs) == 1


def test_the_defaults_of_the_projects_classes(drawn, tmp_path):
    project = write_project(
        tmp_path,
        custom("sturdy", hp=7, radius=9, sound="[tick", motion={"kind": None, "period": 600}),
        custom("sturdy", ["layer"], hp=2),
        custom("rich", ["layer"], money=2),
        custom("level", ["map"], balls=4),
    )
    objects = thing(f'type="sturdy" {AT}', "<point/>") + thing(
        f'type="sturdy" {AT}', hp=5, motion__kind="slide", motion__dx=9
    )
    path = drawn(objects, f'<objectgroup class="rich">{thing(AT, "<point/>")}</objectgroup>')
    path.write_text(path.read_text().replace("<map ", '<map class="level" '))
    board = load_board(path)
    assert board.balls == 4 and linked_files(path) == [project.resolve()]
    assert board.pegs[:-1] == pegs(
        {"x": 300, "y": 300, "money": 2},
        {"kind": "sturdy", "x": 300, "y": 300, "hp": 7, "radius": 9},
        bar(300, 300, 20, 20, kind="sturdy", hp=5, motion={"kind": "slide", "dx": 9, "period": 600}),
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("types.json", '[{"name": "sturdy", "properties": [{"name": "hp", "type": "int", "value": 8}]}]'),
        (
            "types.xml",
            '<objecttypes><objecttype name="sturdy">'
            '<property name="hp" default="8"/></objecttype></objecttypes>',
        ),
    ],
)
def test_old_object_types_replace_a_class_and_take_it_from_layers(drawn, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    write_project(tmp_path, custom("sturdy", ["object", "layer"], hp=7, money=1), objectTypesFile=name)
    layer = f'<objectgroup class="sturdy">{thing(AT)}</objectgroup>'
    board = load_board(drawn(thing(f'type="sturdy" {AT}'), layer))
    assert [(peg.hp, peg.money) for peg in board.pegs[:-1]] == [(3, 0), (8, 0)]


def test_a_property_of_a_class_or_an_enum(tmp_path):
    path_class = custom("path", ["property"], kind="", x=0.0, y=0.0, dx=70.0, period=500)
    path_class["members"][0] = {"name": "kind", "type": "int", "propertyType": "way", "value": 1}
    way = {"type": "enum", "name": "way", "storageType": "int", "values": ["orbit", "slide"]}
    flags = way | {"name": "flags", "valuesAsFlags": True, "values": ["overlap", "pocket", "muzzle"]}
    write_project(tmp_path, path_class, way, flags)
    motion = {"name": "motion", "type": "class", "propertytype": "path", "value": {"period": 300}}
    waive = {"name": "waive", "type": "int", "propertytype": "flags", "value": 5}
    board = load_board(
        write_json_map(tmp_path, [{"x": 300, "y": 300, "properties": [motion]}], properties=[waive])
    )
    assert board.pegs[0].motion.to_dict() == {"kind": "slide", "dx": 70, "period": 300}
    assert set(board.waive) == {"overlap", "muzzle"}


def test_a_class_that_holds_itself_is_refused(tmp_path):
    members = [{"name": name, "type": "class", "propertyType": "loop", "value": {}} for name in "abc"]
    write_project(tmp_path, {"name": "loop", "members": members})
    with pytest.raises(BoardError, match="nested more than"):
        load_board(write_json_map(tmp_path, [{"properties": members}]))


def test_which_project_counts(drawn, tmp_path):
    (folder := tmp_path / "maps" / "easy").mkdir(parents=True)
    path = Path(shutil.move(drawn(thing(f'type="sturdy" {AT}')), folder))
    for folders, hp in ((["art"], 3), (["maps"], 7), (["."], 7)):
        write_project(tmp_path, custom("sturdy", hp=7), folders=folders)
        assert load_board(path).pegs[0].hp == hp
    write_project(folder, custom("sturdy", hp=8))
    assert load_board(path).pegs[0].hp == 8
    with pytest.raises(UserError, match="other defaults there"):
        edited(path, load_board(path), tmp_path / "mine.tmx")
    write_project(folder, custom("sturdy", hp=9), name="other")
    with pytest.raises(BoardError, match=r"other\.tiled-project differ on 'sturdy'"):
        load_board(path)
    (folder / "other.tiled-project").write_text("{")
    with pytest.raises(BoardError, match=r"other\.tiled-project: not valid JSON"):
        load_board(path)


@SUFFIXES
def test_a_board_is_saved_and_recoloured_whole_in_a_project_with_other_defaults(tmp_path, suffix):
    moving = {"kind": "slide", "dx": 40.0}
    write_project(
        tmp_path,
        custom("peg", hp=7, mirror="x"),
        custom("orange", orange=True, money=3, motion=moving),
        custom("board", ["map"], balls=4, waive=["overlap"], name="other"),
    )
    board = Board.from_dict({"picture": "#o#"})
    board.save(path := tmp_path / f"board{suffix}")
    assert load_board(path) == board
    wanted = board.replace(pegs=[peg.model_copy(update={"orange": not peg.orange}) for peg in board.pegs])
    path.write_text(edited(path, wanted))
    assert load_board(path) == wanted


def test_the_shipped_project_changes_no_map(drawn, tmp_path):
    objects = thing(f'type="peg" {AT}') + thing(f'type="vault" {AT}') + thing(f'type="block" {AT}')
    path = drawn(before=f'<group>{WHEEL}<objectgroup class="sturdy">{objects}</objectgroup></group>')
    alone = load_board(path)
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    assert load_board(path) == alone and [peg.hp for peg in alone.pegs] == [3, 12, 1]


def test_an_export_that_resolves_classes_is_refused_only_where_it_hides_a_layers_key(drawn):
    shown = {each["name"]: each["value"] for each in as_properties(members_of("peg"))}
    resolved = thing(f'type="peg" {AT}', **shown | {"money": 2})
    assert load_board(drawn(resolved)).pegs[:-1] == pegs(bar(300, 300, 20, 20, money=2))
    with pytest.raises(BoardError, match=r"layer's 'motion.kind' .*without Resolve Object Types"):
        load_board(drawn(WHEEL + resolved))
    assert load_board(drawn(WHEEL + thing(AT, motion__kind="none"))).pegs[0].motion is None


@pytest.mark.parametrize("kind", ["orbit", "slide", "conveyor", "ellipse", "swing"])
def test_a_class_lists_the_keys_of_every_motion_and_each_takes_its_own(drawn, kind):
    own = {"slide": {"dx": 9}, "conveyor": {"dx": 9}, "ellipse": {"rx": 9}}.get(kind, {"x": 300, "y": 290})
    motion = members_of("peg")["motion"] | own | {"kind": kind}
    shown = {each["name"]: each["value"] for each in as_properties({"motion": motion})}
    expected = pegs(bar(300, 300, 20, 20, motion=own | {"kind": kind}))
    assert load_board(drawn(thing(AT, **{k: str(v).lower() for k, v in shown.items()}))).pegs[:-1] == expected


def test_an_export_that_resolved_the_classes_of_format_2_is_still_known(drawn):
    newer = ("bounce", "motion.ease", "motion.rx", "motion.ry", "motion.swing")
    shown = {each["name"]: each["value"] for each in as_properties(members_of("peg"))}
    with pytest.raises(BoardError, match="without Resolve Object Types"):
        load_board(drawn(WHEEL + thing(f'type="peg" {AT}', **{k: shown[k] for k in shown if k not in newer})))
