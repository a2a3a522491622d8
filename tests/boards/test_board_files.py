import json
import re
import runpy
import tomllib
from pathlib import Path

import pytest

from pegenv.boards import Board, load_board
from pegenv.support.errors import BoardError

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests/data/formats/v1"


def test_the_stored_samples_of_format_1_still_open():
    board = load_board(STORED / "board.toml")
    assert board == load_board(STORED / "board.json")
    assert (board.name, board.quota, len(board.pegs), len(board.fixtures)) == ("Château d'If", 900, 17, 13)
    assert (board.pegs[4].value, board.pegs[9].x, board.ball_spec().mass) == (115, 673.33, 3)
    picture = load_board(STORED / "picture.txt")
    assert [(peg.x, peg.y) for peg in picture.pegs if peg.orange] == [(450, 280), (578, 344)]


@pytest.mark.parametrize("suffix", [".toml", ".json", ".TOML"])
@pytest.mark.parametrize(
    "changes", [{}, {"name": 'a "b"\\\n\x1b\x7f[c] 日本 \u2028'}, {"pegs": []}, {"name": ""}]
)
def test_saving_is_lossless(tmp_path, suffix, changes):
    board = load_board(STORED / "board.toml").replace(**changes)
    path = tmp_path / "mes niveaux" / f"été 1{suffix}"
    board.save(path)
    assert load_board(path) == board


def test_a_saved_toml_board_takes_another_peg_at_its_end(tmp_path):
    path = tmp_path / "board.toml"
    load_board(STORED / "board.toml").save(path)
    with path.open("a") as file:
        file.write("\n[[pegs]]\nx = 12\ny = 34\n")
    assert load_board(path).pegs[17].ends == ((12, 34),)


@pytest.mark.parametrize("name", ["board.toml", "board.json", "picture.txt"])
def test_a_board_saved_by_notepad_is_the_same_board(tmp_path, name):
    lines = (STORED / name).read_text(encoding="utf-8").splitlines()
    (tmp_path / name).write_bytes("".join(f"\t{line}  \r\n\r\n" for line in lines).encode("utf-16"))
    assert load_board(tmp_path / name) == load_board(STORED / name)


def test_a_board_is_named_after_its_file_and_may_point_to_its_schema(tmp_path):
    path = tmp_path / "île au trésor.json"
    path.write_text('{"$schema": "board.schema.json", "picture": "o"}')
    assert load_board(str(path)).name == "île au trésor"


def test_errors_name_the_file_on_every_line(tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text('picture = "o"\nballs = 0\nvolley = 0')
    with pytest.raises(BoardError) as refusal:
        load_board(path)
    assert str(refusal.value).splitlines() == [
        f"{path}: {key}: must be at least 1, not 0" for key in ("balls", "volley")
    ]


@pytest.mark.parametrize(
    ("name", "message"), [("absent.toml", "No such file"), ("board.yaml", "ends in .toml")]
)
def test_a_file_that_cannot_be_read_is_a_board_error(tmp_path, name, message):
    with pytest.raises(BoardError, match=f"{name}: .*{message}"):
        load_board(tmp_path / name)


def test_a_board_is_not_saved_in_a_form_that_would_lose_something(tmp_path):
    with pytest.raises(BoardError, match=r"saved as \.toml or \.json"):
        load_board(STORED / "board.toml").save(tmp_path / "board.txt")
    assert not list(tmp_path.iterdir())


def test_the_published_schema_is_up_to_date():
    """If not, run scripts/board_schema.py. It fails on a key that docs/boards.md leaves out."""
    board_schema = runpy.run_path(str(ROOT / "scripts/board_schema.py"))["board_schema"]
    assert json.loads((ROOT / "docs/board.schema.json").read_text()) == board_schema()


def test_the_manuals_entries_load():
    entries = re.findall(
        r"```toml\n(.*?)```", (ROOT / "docs/boards.md").read_text(encoding="utf-8"), re.DOTALL
    )
    board = Board.from_dict(tomllib.loads("\n".join(entries)))
    assert (len(board.pegs), len(board.fixtures), board.ball_spec("heavy").mass) == (54, 7, 4)
