import json

import pytest
from PIL import Image, ImageChops

import pegenv
from pegenv.render.pictures import board_picture


def test_one_board_is_a_picture(cli, tmp_path):
    assert cli("show", "classic:7", "--out", tmp_path / "seven.PNG", "--width", "200").status == 0
    with Image.open(tmp_path / "seven.PNG") as picture:
        assert picture.tobytes() == board_picture(pegenv.make_level("classic", 7), 200).tobytes()


def test_many_boards_are_a_contact_sheet_in_order(cli, tmp_path):
    assert cli("show", "classic:0-4", "--out", tmp_path / "sheet.png", "--width", "100").status == 0
    last = board_picture(pegenv.make_level("classic", 4), 100)
    with Image.open(tmp_path / "sheet.png") as sheet:
        assert sheet.size == (340, 338)
        left, bottom = 120 + (100 - last.width) // 2, 306
        assert sheet.crop((left, bottom - last.height, left + last.width, bottom)).tobytes() == last.tobytes()


def test_without_a_file_it_prints_plain_text_to_a_pipe(cli, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("LINES", "52")
    result = cli("show", "classic:7", "--ramp", "x")
    *picture, status = result.out.splitlines()
    assert (len(picture), set("".join(picture))) == (49, set(" xO"))
    assert "balls 10" in status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["classic:7", "--out", "seven.jpg"], "must end in .png"),
        (["classic:0-400", "--out", "sheet.png"], "at most 400 boards"),
        (["classic:7", "--numbers"], "--numbers has no effect without --out"),
        (["classic:7", "--gamma", "0"], "gamma must be from 0.5 to 4"),
    ],
)
def test_what_cannot_be_drawn_is_refused(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = cli("show", *arguments)
    assert result.status == 2
    assert message in result.err
    assert not list(tmp_path.iterdir())


@pytest.fixture
def flawed(tmp_path):
    pegs = [{"x": 300, "y": 700, "orange": True}]
    cage = {"layout": "outline", "points": [[300, 600], [360, 740], [240, 740]], "radius": 5}
    picture = "ooooo#####\n##########\n##########"
    pegenv.Board.from_dict({"picture": picture, "pegs": pegs, "fixtures": [cage]}).save(
        tmp_path / "flawed.json"
    )
    return tmp_path / "flawed.json"


def test_findings_are_marked_where_they_are_and_numbers_are_on_the_pegs(cli, flawed, tmp_path):
    def changed_by(*options):
        out = cli("show", flawed, "--out", tmp_path / "shown.png", *options).out
        with Image.open(tmp_path / "shown.png") as picture:
            return out, ImageChops.difference(
                picture, board_picture(pegenv.load_board(flawed), 948)
            ).getbbox()

    out, box = changed_by("--findings")
    assert "unreachable: orange peg 30 at (300, 700) is walled off" in out
    assert box == pytest.approx((294, 694, 353, 752), abs=3)
    out, box = changed_by("--numbers")
    assert out == "" and box[1] < 320 and box[3] == pytest.approx(770, abs=4)


def test_findings_in_the_terminal_and_from_check(cli, flawed):
    out = cli("show", flawed, "--findings").out
    assert "!" in out and out.endswith("is walled off; open a way in\n")
    assert "--findings" in cli("check", flawed).err
    (case,) = json.loads(cli("check", flawed, "--json").out)[0]["cases"]
    assert (case["kind"], case["bodies"]) == ("unreachable", [33])


def test_the_seed_deals_what_show_draws_and_watch_plays(cli, flawed, tmp_path):
    board = pegenv.load_board(flawed).replace(random_orange=10, balls=2)
    board.save(flawed)
    assert cli("show", flawed, "--seed", 1).out != cli("show", flawed, "--seed", 2).out
    assert cli("watch", "aimer", flawed, "--ascii", "--seed", 2, "--replays", tmp_path / "kept").status == 0
    assert pegenv.load_replay(tmp_path / "kept/board-1.json").board == pegenv.Game(board, seed=2).board
