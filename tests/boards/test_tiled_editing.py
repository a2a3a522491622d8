"""An edited map differs from the designer's text only in the values that moved."""

import json
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pegenv.boards import load_board
from pegenv.boards.editing import save_edited
from pegenv.boards.tiled import edited
from pegenv.boards.tiled.editing import peg_groups
from tests.boards.test_tiled import SAMPLES, SUFFIXES

pytestmark = pytest.mark.filterwarnings("ignore::pegenv.support.errors.BoardWarning")

SIZE = {"width": 45, "height": 60, "tilewidth": 20, "tileheight": 20}
GAPS = ["", " ", "\n", "\n\t", "\n\n   ", '<!-- <object id="1" type="peg"/> é -->', "<?note <a> ?>"]
PROLOGS = [
    "",
    '<?xml version="1.0"?>\n',
    "<?xml version='1.0' standalone='yes' ?><!DOCTYPE map SYSTEM 'a>b'>",
]
COLOURS = st.lists(st.booleans(), min_size=3, max_size=3).filter(any)
VALUES = st.tuples(st.integers(1, 1000), COLOURS)
QUICK = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def xml_map(chance, balls, colours):
    """The layout depends on `chance` alone."""

    def element(tag, *children, **attributes):
        pairs = chance.sample(list(attributes.items()), len(attributes))
        styles = [' {}="{}"', " {}='{}'", '\n    {} = "{}"']
        start = (
            tag + "".join(chance.choice(styles).format(*pair) for pair in pairs) + chance.choice(["", " "])
        )
        inside = "".join(chance.choice(GAPS) + child for child in children)
        return f"<{start}>{inside}</{tag}>" if inside or chance.random() < 0.3 else f"<{start}/>"

    def holding(**attributes):
        return element("properties", element("property", **attributes))

    first, second, third = colours
    objects = [
        element("object", element("point"), id=1, x="100.50", y=300, type="orange" if first else "peg"),
        element("object", holding(name="Orange", value=str(second).lower()), id=1, x=200, y=300),
        element("object", x=300, y="3e2", name="a > b &#38; /> c", **{"class": "orange" if third else "peg"}),
    ]
    setting = chance.choice(
        [
            holding(name="balls", type=chance.choice(["int", "float", "string"]), value=balls),
            f'<properties><property name="Balls">{balls}</property></properties>',
        ]
    )
    note = '<properties><property name="note"><![CDATA[<object x="1"/>]]></property></properties>'
    layers = element("imagelayer"), element("group", element("objectgroup", note, *objects))
    root = element("map", setting, *layers, **SIZE)
    return chance.choice(PROLOGS) + chance.choice(GAPS) + root + chance.choice(GAPS)


def json_map(chance, balls, colours):
    def table(**keys):
        return dict(chance.sample(list(keys.items()), len(keys)))

    first, second, third = colours
    objects = [
        table(id=1, x=100.5, y=300, point=True, type="orange" if first else "peg"),
        table(id=1, x=200, y=300, properties=[table(name="Orange", type="bool", value=second)]),
        table(x=300, y=300, name='é "{', **{"class": "orange" if third else "peg"}),
    ]
    kind, value = chance.choice([("int", balls), ("float", balls), ("string", str(balls))])
    layers = [
        table(type="imagelayer"),
        table(type="group", layers=[table(type="objectgroup", objects=objects)]),
    ]
    root = table(layers=layers, properties=[table(name="balls", type=kind, value=value, mine=1)], **SIZE)
    style = {"indent": chance.choice([None, 0, 3, "\t"]), "ensure_ascii": chance.random() < 0.5}
    text = json.dumps(root, separators=chance.choice([(",", ":"), (" , ", " : ")]), **style)
    return chance.choice(["", "\n "]) + text.replace("100.5", "1.0050e2") + chance.choice(["", "\n\n"])


def changed(board, balls, colours):
    pegs = [
        peg.model_copy(update={"orange": orange}) for peg, orange in zip(board.pegs, colours, strict=True)
    ]
    return board.replace(balls=balls, pegs=pegs)


@pytest.mark.parametrize(("suffix", "write"), [(".tmx", xml_map), (".tmj", json_map)])
@QUICK
@given(st.randoms(use_true_random=True), VALUES, VALUES, st.sampled_from(["\n", "\r\n"]))
def test_only_the_values_that_moved_differ(tmp_path_factory, suffix, write, chance, old, new, line_end):
    path, state = tmp_path_factory.mktemp("maps") / f"mine{suffix}", chance.getstate()
    path.write_text(write(chance, *old), "utf-8", newline=line_end)
    save_edited(path, changed(load_board(path), *new), path)
    chance.setstate(state)
    assert path.read_bytes() == write(chance, *new).replace("\n", line_end).encode()


@pytest.mark.parametrize(("suffix", "write"), [(".tmx", xml_map), (".tmj", json_map)])
@QUICK
@given(st.randoms(use_true_random=True), VALUES)
def test_a_new_property_takes_nothing_away(tmp_path_factory, suffix, write, chance, values):
    path = tmp_path_factory.mktemp("maps") / f"mine{suffix}"
    path.write_text(before := write(chance, *values), "utf-8")
    board = load_board(path)
    wanted = board.replace(grip=9, pegs=[peg.model_copy(update={"hp": 2}) for peg in board.pegs])
    path.write_text(after := edited(path, wanted), "utf-8")
    remaining = iter(after)
    assert load_board(path) == wanted and all(character in remaining for character in before)


def test_new_xml_is_indented_as_its_neighbours_are(tmp_path):
    text = """<map width="45" height="60" tilewidth="20" tileheight="20"> <!-- the last level -->{}
\t<objectgroup>
\t\t<object type="sturdy" x="300" y="300"{}
\t\t<object type="orange" x="400" y="300"/>
\t</objectgroup>
</map>"""
    (path := tmp_path / "mine.tmx").write_text(text.format("", "/>"))
    assert edited(path, changed(load_board(path), 4, [True, True])) == text.format(
        '\n\t<properties>\n\t\t<property name="balls" type="int" value="4"/>\n\t</properties>',
        '>\n\t\t\t<properties>\n\t\t\t\t<property name="orange" type="bool" value="true"/>'
        "\n\t\t\t</properties>\n\t\t</object>",
    )


@SUFFIXES
@pytest.mark.parametrize("folder", ["maps/new/newer", "elsewhere", "link/new"])
def test_in_a_new_folder_only_the_links_differ(tmp_path, suffix, folder):
    path = shutil.copytree(SAMPLES, tmp_path / "maps") / f"shapes{suffix}"
    if folder.startswith("link"):
        (tmp_path / "far/away").mkdir(parents=True)
        try:
            (tmp_path / "link").symlink_to(tmp_path / "far/away")
        except OSError:
            pytest.skip("needs symbolic links")
    save_edited(path, board := load_board(path), target := tmp_path / folder / path.name)
    assert load_board(target) == board
    assert re.sub(r"(\.\./)+(maps/)?", "", target.read_text()) == path.read_text()


def test_a_file_property_is_a_link_too(tmp_path):
    keys = '<properties><property name="music" type="file" value="a.ogg"/></properties>'
    size = " ".join(f'{key}="{value}"' for key, value in SIZE.items())
    layer = f'<objectgroup>{keys}<object type="orange" x="300" y="300"/></objectgroup>'
    (path := tmp_path / "mine.tmx").write_text(f'<map {size}><tileset source=":/auto.tsx"/>{layer}</map>')
    text = edited(path, load_board(path), tmp_path / "new" / "mine.tmx")
    assert text == path.read_text().replace("a.ogg", "../a.ogg")


def test_the_shapes_of_one_tile_are_not_changed_singly(tmp_path):
    shapes = {"objects": [{"width": 9, "height": 9}, {"x": 20, "width": 9, "height": 9}]}
    art = {"tilewidth": 40, "tileheight": 40, "tiles": [{"id": 0, "objectgroup": shapes}]}
    objects = [{"gid": 1, "x": 300, "y": 300}, {"type": "orange", "x": 500, "y": 300}]
    root = SIZE | {"tilesets": [art], "layers": [{"type": "objectgroup", "objects": objects}]}
    (path := tmp_path / "mine.tmj").write_text(json.dumps(root))
    assert peg_groups(path) == [range(2, 3)]
