import json
from pathlib import Path

import pytest

import pegenv
from pegenv.boards import board_files
from pegenv.cli.sources import board_labels
from pegenv.support.errors import UserError

EXAMPLES = Path(__file__).parents[2] / "configs/boards"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("boards").mkdir()
    Path("boards/2.txt").write_text((EXAMPLES / "heart.txt").read_text())
    Path("boards/10.txt").write_text("o#")
    Path("boards/._2.txt").write_bytes(b"\0\5\26\7")
    Path("boards/notes.md").write_text("not a board")
    return "boards"


def test_a_folder_is_its_boards_in_natural_order(folder):
    assert board_labels([folder, "Classic:8-9"]) == [
        "boards/2.txt",
        "boards/10.txt",
        "classic:8",
        "classic:9",
    ]
    assert board_labels(["campaign"]) == [f"campaign:{number}" for number in range(1, 49)]


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("clasic:3", "did you mean 'classic'"),
        ("classic", "generated levels are written classic:7"),
        ("classic:-1", "generated levels are written classic:7"),
        ("", "is no file or folder"),
        ("classic:9-3", "write classic:3-9"),
        ("classic:0-99999999999999", "more than the limit of 10,000 boards"),
    ],
)
def test_a_bad_board_argument_is_explained(argument, message):
    with pytest.raises(UserError, match=message):
        board_labels([argument])


def test_check_passes_the_examples_and_generated_levels(cli):
    status, out, _ = cli("check", EXAMPLES, "classic:0-2")
    assert (status, out.count(": ok\n")) == (0, len(board_files(EXAMPLES)) + 3)


def test_check_has_status_1_for_findings(cli, folder):
    status, out, _ = cli("check", folder)
    assert status == 1
    assert out.startswith("boards/2.txt: ok\nboards/10.txt: 2 findings\n  too few orange pegs: 1,")


def test_check_reports_a_broken_board_and_the_others_too(cli, folder):
    Path("boards/1.toml").write_text("bals = 3")
    status, out, err = cli("check", folder, "--json")
    message = "boards/1.toml: bals: unknown key; did you mean 'balls'?"
    assert (status, err) == (2, f"error: {message}\n")
    assert [(row["error"], len(row["findings"])) for row in json.loads(out)] == [
        (message, 0),
        (None, 0),
        (None, 2),
    ]


def test_a_files_name_is_shown_and_not_obeyed(cli, folder):
    Path("[red]:smile:\x1b[2J.txt").write_text("o")
    Path("\x1b[2J.txt").write_text("x")
    _, out, err = cli("check", ".")
    assert out.startswith(r"[red]:smile:\x1b[2J.txt: 2 findings")
    assert err.startswith(r"error: \x1b[2J.txt: picture")


def test_export_writes_the_level(cli, tmp_path):
    path = tmp_path / "level.toml"
    assert cli("export", "siege:7", path, "--preset", "Hard", "--stretch", 1.25).status == 0
    assert pegenv.load_board(path) == pegenv.make_level("siege", 7, preset="hard", stretch=1.25).replace(
        physics=2
    )


def test_a_preset_applies_to_a_designers_board_too(cli, tmp_path):
    cli("export", EXAMPLES / "ferry.toml", tmp_path / "hard.json", "--preset", "hard")
    hard = pegenv.load_board(tmp_path / "hard.json")
    assert (hard.balls, hard.quota) == (9, 1770)


@pytest.mark.parametrize(
    ("board", "file", "message"),
    [
        ("boards", "out.toml", "boards is 2 boards; name one"),
        ("campaign:49", "out.toml", "48"),
        ("boards/2.txt", "out.png", "saved as .toml or .json"),
        ("boards/2.txt", "boards/2.txt/out.toml", "boards/2.txt/out.toml: Not a directory"),
    ],
)
def test_a_failed_export_is_one_message_and_writes_nothing(cli, folder, board, file, message):
    status, out, err = cli("export", board, file)
    assert (status, out, err.count("\n"), Path(file).exists()) == (2, "", 1, False)
    assert message in err
