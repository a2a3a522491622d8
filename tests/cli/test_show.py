import pytest
from PIL import Image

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
        (["classic:7", "--gamma", "0"], "gamma must be a number from 0.5 to 4"),
    ],
)
def test_what_cannot_be_drawn_is_refused(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = cli("show", *arguments)
    assert result.status == 2
    assert message in result.err
    assert not list(tmp_path.iterdir())
