"""No command writes over what it reads or a user's work, or two things to one file."""

import shutil
import sys
from pathlib import Path

import pytest

import pegenv
from tests.difficulty.specimens import CHANCY

FORMATS = Path(__file__).parents[1] / "data/formats/v1"
AGENT = """
from pathlib import Path
from tests.difficulty.specimens import Plumb

WEIGHTS = Path("weights.json").read_text()
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("mine.toml", "boards/one.toml", "games/game-0.replay.json", "wins/mine.replay.json"):
        CHANCY.save(name)
    shutil.copy(FORMATS / "replay.json", "game.gif")
    shutil.copy(FORMATS / "journal.jsonl", "journal")
    shutil.copytree(FORMATS / "run", "run")
    Path("weighty.py").write_text(AGENT)
    Path("weights.json").write_text("[1]")
    for name in ("link.csv", "link.png", "link.gif"):
        Path(name).symlink_to("mine.toml")
    Path("alias").symlink_to("boards")
    Path("dangling").symlink_to("new")
    Path("hard.csv").hardlink_to("mine.toml")
    yield
    sys.modules.pop("weighty", None)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("rate mine.toml --csv mine.toml", "--csv would write over mine.toml"),
        ("rate mine.toml --csv missing/../mine.toml", "over mine.toml"),
        ("rate mine.toml --csv link.csv", "over mine.toml"),
        ("rate mine.toml --csv hard.csv", "over mine.toml"),
        ("rate boards --report alias/one.toml", "--report would write over boards"),
        ("rate mine.toml wins --replays wins", "--replays would write over wins"),
        ("rate mine.toml --journal journal --csv ./journal", "--csv and --journal would both"),
        ("rate mine.toml --journal new --report dangling", "--report and --journal would both"),
        ("rate mine.toml --csv new --replays new", "would both"),
        ("rate mine.toml --csv new/mine.replay.json --replays new", "would both"),
        ("rate mine.toml --csv new --report new/page.html", "needs a folder where --csv writes a file"),
        ("rate mine.toml --agent run --csv run/agent.npz", "over run"),
        ("eval run --csv run/progress.csv", "over run"),
        ("eval weighty:Plumb --csv weighty.py", "weighty.py, which this command reads"),
        ("eval weighty:Plumb --csv weights.json", "weights.json exists already"),
        ("eval random --board boards --csv boards/one.toml", "over boards"),
        ("eval random --board games --games 2 --replays games", "over games"),
        ("tune mine.toml --win-rate 0.5 --agent run --out run/recipe.toml", "over run"),
        ("export mine.toml mine.toml", "over mine.toml"),
        ("map mine.toml --out link.csv", "over mine.toml"),
        ("show mine.toml --out link.png", "over mine.toml"),
        ("watch random mine.toml --out link.gif", "over mine.toml"),
        ("watch random mine.toml --out new.gif --replays new.gif", "would both"),
        ("replay game.gif --out game.gif", "over game.gif"),
        ("export arcade:4 mine.toml", "mine.toml exists already; give another name, or --force"),
        ("export mine.toml mine.toml --force", "over mine.toml"),
        ("tune classic:1 --win-rate 0.5 --out mine.toml", "--force"),
        ("tune boards/one.toml --win-rate 0.5 --out mine.toml", "--force"),
        ("tune mine.toml --preset hard --win-rate 0.5 --out mine.toml", "--force"),
        ("generate --difficulty 30:60 --out boards", "--force"),
        ("eval random --games 2 --replays games", "game-0.replay.json exists already"),
        ("eval random --csv mine.toml", "--force"),
        ("rate mine.toml --replays wins", "mine.replay.json exists already"),
        ("rate classic:1 --csv games/game-0.replay.json", "--force"),
        ("rate classic:1 --report mine.toml", "--force"),
        ("show classic:1 --out link.png", "link.png exists already; give another name\n"),
        ("play --progress new --replays new", "would both"),
    ],
)
def test_a_clash_is_refused_and_nothing_is_written(cli, args, message):
    before = contents()
    outcome = cli(*args.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert contents() == before


def test_results_may_lie_beside_inputs_and_replace_earlier_results(cli):
    args = "rate boards --agent random --games 2 --csv boards/rows.csv --journal out/journal.json"
    assert [cli(*args.split()).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("args", "file"),
    [
        ("export arcade:4 mine.toml", "mine.toml"),
        ("eval random --games 2 --replays games", "games/game-0.replay.json"),
        ("rate mine.toml --agent casual --games 50 --replays wins", "wins/mine.replay.json"),
        ("tune boards/one.toml --win-rate 0.9 --agent casual --games 300 --out mine.toml", "mine.toml"),
    ],
)
def test_force_replaces_a_board_or_a_replay(cli, args, file):
    before = Path(file).read_bytes()
    assert cli(*args.split(), "--force").status == 0
    assert Path(file).read_bytes() != before


def test_tune_may_edit_its_board(cli):
    args = "tune mine.toml --win-rate 0.9 --agent casual --adjust balls --games 300 --out mine.toml"
    assert cli(*args.split()).status == 0
    assert pegenv.load_board("mine.toml").balls > CHANCY.balls


def test_no_command_writes_over_a_maps_template(cli, tmp_path):
    maps = shutil.copytree(FORMATS.parents[1] / "tiled", tmp_path / "maps")
    template = (maps / "brick.tx").read_bytes()
    status, _, err = cli("rate", maps / "shapes.tmx", "--csv", maps / "brick.tx")
    assert status == 2 and "would write over" in err and (maps / "brick.tx").read_bytes() == template
