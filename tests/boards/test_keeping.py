"""After `tune`, a designer's file differs only in the values that moved."""

import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pegenv
from pegenv.difficulty.tuning import tune as tuning
from pegenv.evaluation.intervals import Estimate
from tests.cli.conftest import cli  # noqa: F401
from tests.test_files import ENCODINGS

MAPS = Path(__file__).parents[1] / "data/tiled"
BOARD = pegenv.Board.from_dict({"name": "b", "picture": "#o#o#o#"})
NOTES = st.sampled_from(["", "\n", "# Café\n", "\n  # [[pegs]]\n", "# balls = 3\n\n"])
ENDS = st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1, max_size=5) | st.just(["\r"])


def tuned(path, flipped=(), **changes):
    """What `tune` returns when it has settled on these changes."""
    board, figure = pegenv.load_board(path), Estimate(0.5, 0.4, 0.6)
    pegs = [
        peg.model_copy(update={"orange": peg.orange != (at in flipped)}) for at, peg in enumerate(board.pegs)
    ]
    return tuning.Tuning(board, board.replace(pegs=pegs, **changes), 0.5, figure, figure, source=path)


def saved(text, mark, encoding, ends):
    """Line ends go round `ends`. A line with a + is new, and is left out of the round."""
    lines, number = text.split("\n"), 0
    for at in range(len(lines) - 1):
        lines[at], number = lines[at].lstrip("+") + ends[number % len(ends)], number + (lines[at][:1] != "+")
    return (mark + "".join(lines)).encode(encoding)


@st.composite
def toml_files(draw):
    """Text in which «old|new» marks what is to move, and the pegs that change colour."""
    equals = st.sampled_from(["=", " = ", "\t=  "])
    remark = st.sampled_from(["", "  # 20 é", " "])
    keys = [
        "ball_kinds.heavy.mass = 3",
        draw(st.sampled_from(["balls", '"balls"', "  balls"])) + f"{draw(equals)}«20|7»",
        "ball_kinds.normal.punch = 20",
        draw(st.sampled_from(["picture = '''\no«#|o»\n#o'''", 'picture = [\n "o«#|o»",\n"#o"]'])),
        "name = '''\n[[pegs]]\n'''",
    ]
    text = "".join(f"{draw(NOTES)}{key}{draw(remark)}\n" for key in draw(st.permutations(keys)))
    flipped, peg = [1], 4
    for at in range(draw(st.integers(0, 6))):
        kind = draw(st.sampled_from(["pegs", "fixtures"]))
        text += f"{draw(NOTES)}[[{kind}]]{draw(remark)}\nx{draw(equals)}{100 + 90 * at}\ny = 700\n"
        if kind == "fixtures":
            text += 'kind = "block"\n'
            continue
        colour = draw(st.sampled_from(["", "true", "«true|false»", "«false|true»", "new"]))
        text += "«|+orange = true\n»" if colour == "new" else colour and f"orange = {colour}{draw(remark)}\n"
        flipped, peg = flipped + [peg] * (colour not in ("", "true")), peg + 1
        if draw(st.booleans()):
            text += '[pegs.motion]\nkind = "slide"\ndx = 20\nperiod = 200\n'
    return ".toml", text + draw(st.sampled_from(["", "# end", "\n\n"])), flipped


@st.composite
def json_files(draw):
    text = (
        '~{~"name":"Café 20",~"balls"~:~«20|7»~,"picture":[~"o«#|o»",~"#o"],~'
        '"pegs":[{"x":20.0,~"y":7e2},~{"x":400,"orange":~«true|false»~,"y":700}]~}~'
    )
    return ".json", re.sub("~", lambda _: draw(st.sampled_from(["", " ", "\n", "\n\n\t"])), text), [1, 5]


@settings(max_examples=120, deadline=None, derandomize=True)
@given(toml_files() | json_files(), st.sampled_from(ENCODINGS), ENDS)
def test_only_the_values_that_moved_differ(tmp_path_factory, file, encoding, ends):
    suffix, text, flipped = file
    before, after = (
        saved(re.sub(r"«(.*?)\|([^»]*)»", side, text), *encoding, ends) for side in (r"\1", r"\2")
    )
    (path := tmp_path_factory.getbasetemp() / f"kept{suffix}").write_bytes(before)
    tuned(path, flipped, balls=7).save(path)
    if "+" in text and len(set(ends)) > 1:  # A new line may end either way.
        new_line = "(?<=y = 700)(\r?\n)orange = true\r?\n"
        written, after = (
            re.sub(new_line, r"\1", each.decode(encoding[1])) for each in (path.read_bytes(), after)
        )
        assert written == after and pegenv.load_board(path).balls == 7
    else:
        assert path.read_bytes() == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pegs = [{x=9,y=9,orange=false}, # a\n {x=99,y=9,orange=true}]", ("false", "true")),
        ("[[pegs]]\nx=9\ny=9\n\n# b\n[[pegs]]\nx=99\ny=9\norange=true", ("9\n\n", "9\norange = true\n\n")),
        ("random_orange=1\n[[pegs]]\nx=9\ny=9\n[[pegs]]\nx=99\ny=9\n\x1a", ("=9\n[", "=9\norange = true\n[")),
    ],
)
def test_a_colour_goes_into_its_own_entry(tmp_path, before, after):
    (path := tmp_path / "b.toml").write_bytes(before.encode())
    tuned(path, [0]).save(path)
    assert path.read_bytes().decode() == before.replace(*after)


@pytest.mark.parametrize("opening", ["", "#:schema board.schema.json\n", "# Mine.\n\n"])
def test_a_new_key_stays_clear_of_comments(tmp_path, opening):
    body = "# The target.\n[[pegs]]\nx = 9\ny = 9\norange = true\n"
    (path := tmp_path / "b.toml").write_text(opening + body)
    tuned(path, balls=7).save(path)
    assert path.read_text() == f"{opening}balls = 7\n{body}"


@pytest.mark.filterwarnings("ignore:.*as it is hidden")
@pytest.mark.parametrize("name", ["shapes.tmx", "shapes.tmj"])
@pytest.mark.parametrize("encoding", [("\ufeff", "utf-8"), ("\ufeff", "utf-16-be")])
def test_a_map_keeps_its_encoding_and_line_ends(tmp_path, name, encoding):
    path = Path(shutil.copytree(MAPS, tmp_path / "maps"), name)
    text, ends = path.read_text("utf-8"), ["\r\n", "\n", "\n"]
    path.write_bytes(saved(text, *encoding, ends))
    tuned(path, balls=1).save(path)
    expected = re.sub(r'("balls",?\s+"?type"?\W+int\W+value\W+)7', r"\g<1>1", text)
    assert path.read_bytes() == saved(expected, *encoding, ends)


def test_a_picture_with_an_ellipsis_is_recoloured_in_place(tmp_path):
    (path := tmp_path / "b.toml").write_text("picture = 'o…#'\n", "utf-8")
    tuned(path, [1]).save(path)
    assert path.read_text("utf-8") == "picture = 'o…o'\n"


def test_a_picture_is_copied_as_it_was_saved(tmp_path):
    (path := tmp_path / "b.txt").write_bytes("o#\r\n#o\r\n".encode("utf-16"))
    tuned(path, [1]).save(tmp_path / "b.toml")
    assert (tmp_path / "b.toml").read_bytes() == "picture = '''\r\noo\r\n#o\r\n'''\r\n".encode("utf-16")


@pytest.mark.skipif(os.name != "posix", reason="needs owners and modes")
@pytest.mark.parametrize("link", [Path.hardlink_to, Path.symlink_to])
@pytest.mark.parametrize("balls", [1, 100])
def test_links_owner_and_mode_stay(tmp_path, link, balls):
    BOARD.save(path := tmp_path / "b.toml")
    link(other := tmp_path / "other.toml", path)
    if not os.geteuid():
        os.chown(path, 1234, 5678)
    path.chmod(0o640)
    before = path.stat()
    tuned(other, balls=balls).save(other)
    assert path.samefile(other) and pegenv.load_board(path) == BOARD.replace(balls=balls)
    for key in ("st_uid", "st_gid", "st_mode", "st_nlink"):
        assert getattr(path.stat(), key) == getattr(before, key)


@pytest.mark.parametrize("suffix", [".toml", ".json", ".tmx", ".tmj"])
@pytest.mark.parametrize("edit", [{"balls": 12}, {"grip": 9}, {"gravity_accel": 0.3}, {"random_orange": 1}])
def test_a_board_that_was_edited_meanwhile_is_left_alone(tmp_path, suffix, edit):
    BOARD.save(path := tmp_path / f"b{suffix}")
    result = tuned(path, balls=3)
    BOARD.replace(**edit).save(path)
    with pytest.raises(ValueError, match="has changed since it was read"):
        result.save(path)
    assert pegenv.load_board(path) == BOARD.replace(**edit)


def test_a_comment_that_was_added_meanwhile_stays_and_saving_twice_is_harmless(tmp_path):
    (path := tmp_path / "b.toml").write_text("balls = 9\npicture = 'o'\n")
    result = tuned(path, balls=3)
    path.write_text("# New.\nballs = 9\npicture = 'o'\n")
    result.save(path)
    result.save(path)
    assert path.read_text() == "# New.\nballs = 3\npicture = 'o'\n"


@pytest.mark.parametrize("cause", ["b.toml is read-only", "boards is read-only", "no place for settings"])
def test_what_cannot_be_saved_is_refused_before_any_game(cli, tmp_path, monkeypatch, cause):  # noqa: F811
    BOARD.save(path := tmp_path / "boards" / "b.toml")
    if "b.toml" in cause:
        path.chmod(0o444)
    elif "boards" in cause:  # A mode would not stop root.
        monkeypatch.setattr(os, "access", lambda place, _: Path(place).name != "boards")
    else:
        (path := path.with_suffix(".txt")).write_text("o#o")
    monkeypatch.setattr(tuning, "tune", lambda *_, **__: pytest.fail("games were played"))
    outcome = cli("tune", path, "--win-rate", 0.5)
    assert outcome.status == 2 and cause in outcome.err


def test_a_file_that_appears_at_out_while_it_plays_is_left_alone(cli, tmp_path, monkeypatch):  # noqa: F811
    BOARD.save(path := tmp_path / "b.toml")
    out = tmp_path / "out.toml"
    monkeypatch.setattr(tuning, "tune", lambda *_, **__: out.write_text("# Mine.") and tuned(path, balls=3))
    assert cli("tune", path, "--win-rate", 0.5, "--out", out).status == 2
    assert out.read_text() == "# Mine."
