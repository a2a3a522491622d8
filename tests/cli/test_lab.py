"""The commands that play many games: eval, rate, compare, tune, generate and map."""

import base64
import csv
import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import gymnasium as gym
import pytest
from PIL import Image

import pegenv
from pegenv.cli import main
from pegenv.difficulty.report import page as report
from pegenv.difficulty.tuning.curriculum import GradedBoard
from pegenv.evaluation.intervals import Estimate
from pegenv.game.replay import load_replay
from tests.difficulty.specimens import CHANCY, QUOTA, SEALED

QUICK = ("--games", 20)


@pytest.fixture(autouse=True)
def boards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for board in (CHANCY, QUOTA, SEALED):
        board.save(f"boards/{board.name}.toml")


def read_csv(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_eval_gives_json_a_row_a_game_and_replays(cli):
    files = ("--csv", "games.csv", "--replays", "replays", "--max-replays", 3)
    result = json.loads(
        cli("eval", "aimer", "--env", "siege", "--preset", "hard", "--noise", 1, *QUICK, "--json", *files).out
    )
    games = read_csv("games.csv")
    assert (result["env"], result["split"], result["games"], len(games)) == (
        "pegenv/Siege-v0",
        "test",
        20,
        20,
    )
    assert result["mean_score"] == sum(int(game["score"]) for game in games) / 20
    assert result["win_rate"] == sum(int(game["won"]) for game in games) / 20
    replays = [load_replay(path) for path in sorted(Path("replays").iterdir())]
    assert [replay.verify().score for replay in replays] == [int(game["score"]) for game in games[:3]]
    assert replays[2].board == pegenv.make_level("siege", int(games[2]["level"]), preset="hard")


def test_eval_prints_a_table_for_a_users_agent_on_a_users_board(cli):
    outcome = cli("eval", "tests.difficulty.specimens:Centred", "--board", "boards/sealed.toml", *QUICK)
    assert re.search(r"specimens:Centred +boards/sealed.toml +20 +0.0% \(0.0 to 79.3\)", outcome.out)
    assert "Centred: every game on a board was the same" in outcome.err
    noisy = cli(
        "eval", "tests.difficulty.specimens:Centred", "--board", "boards/sealed.toml", *QUICK, "--noise", 1
    )
    assert ("0.0% (0.0 to 16.1)" in noisy.out, noisy.err) == (True, "")


def test_eval_saves_replays_of_the_boards_that_were_played(cli):
    cli(
        "eval",
        "random",
        "--board",
        "boards",
        "--preset",
        "hard",
        "--games",
        6,
        "--csv",
        "games.csv",
        "--replays",
        "games",
    )
    replays = [load_replay(path) for path in sorted(Path("games").iterdir())]
    assert [replay.verify().score for replay in replays] == [
        int(game["score"]) for game in read_csv("games.csv")
    ]
    assert sorted((replay.board.name, replay.board.balls) for replay in replays) == sorted(
        [("chancy", 2), ("quota", 1), ("sealed", 2)] * 2
    )


def test_eval_keeps_and_reports_the_settings_of_an_id(cli, monkeypatch):
    monkeypatch.setattr("gymnasium.envs.registration.registry", ids := dict(gym.registry))
    monkeypatch.setattr("gymnasium.registry", ids)
    settings = {"preset": "hard", "split": "validation"}
    pegenv.register("mine/Own-v0", shot_noise=2, **settings)
    result = json.loads(cli("eval", "aimer", "--env", "mine/Own-v0", *QUICK, "--json").out)
    expected = pegenv.evaluate("aimer", games=20, noise=2, **settings).to_dict() | settings | {"noise": 2}
    expected |= {"env": "mine/Own-v0", "levels": "mine/Own-v0, validation"}
    assert result.items() >= expected.items()


TALKER = """
import os
from tests.difficulty.specimens import Plumb

print("imported")

class Talker(Plumb):
    def act(self, obs, envs):
        print("thinking")
        os.write(1, b"from below Python")
        return super().act(obs, envs)
"""


@pytest.mark.parametrize(
    "args",
    [
        "eval",
        "rate boards/chancy.toml --agent",
        "compare boards/chancy.toml boards/quota.toml --agent",
        "tune boards/sealed.toml --win-rate 0 --out tuned.toml --agent",
    ],
)
def test_what_an_agent_prints_stays_out_of_the_json(capfd, monkeypatch, tmp_path, args):
    Path("talker.py").write_text(TALKER)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SystemExit):
        main([*args.split(), "talker:Talker", "--games", "2", "--json"])
    del sys.modules["talker"]
    out, err = capfd.readouterr()
    assert json.loads(out)
    assert all(words in err for words in ("imported", "thinking", "from below Python"))


def test_what_an_agent_prints_at_exit_stays_out_of_the_json():
    Path("leaver.py").write_text(
        "import atexit\nfrom pegenv_agents.scripted.simple import RandomAgent\n"
        "atexit.register(print, 'goodbye')"
    )
    command = [sys.executable, "-m", "pegenv", "eval", "leaver:RandomAgent", "--games", "1", "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (json.loads(run.stdout)["games"], run.stderr) == (1, "goodbye\n")


@pytest.mark.parametrize(
    "args",
    [
        "eval random --games 1 --csv out/games.csv --replays out",
        "rate boards/chancy.toml --agent expert --games 4 --csv out/rows.csv --replays out",
        "generate --difficulty 30:60 --count 2 --out out",
    ],
)
def test_ctrl_c_waits_for_all_of_a_commands_files(cli, monkeypatch, ctrl_c, args):
    graded = GradedBoard(CHANCY, 0, Estimate(45, 44, 46))
    monkeypatch.setattr("pegenv.cli.commands.generate.grade", lambda *_: [graded, graded])
    presses = [ctrl_c]
    monkeypatch.setattr("os.fsync", lambda _: Path("out").exists() and presses and presses.pop()())
    assert (cli(*args.split()).status, len(list(Path("out").iterdir()))) == (130, 2)


def test_rate_says_what_it_reused(cli):
    args = ("--agent", "random", *QUICK, "--journal", "sweep.jsonl")
    assert cli("rate", "classic:1", *args).err == ""
    assert cli("rate", "classic:1-2", *args).err == "Reused 1 of 2 results from sweep.jsonl: classic:1.\n"
    assert cli("rate", "classic:1-2", *args, "--seed", 1).err == "Reused 0 of 2 results from sweep.jsonl.\n"


def test_rate_lists_each_board_and_agent_with_the_boards_difficulty(cli):
    rows = json.loads(cli("rate", "boards", *QUICK, "--json", "--csv", "rows.csv").out)
    assert len(rows) == 15
    assert rows[:5] == pegenv.rate(CHANCY, games=20).rows(str(Path("boards/chancy.toml")))
    assert {
        "board",
        "agent",
        "games",
        "wins",
        "win_rate",
        "ci_low",
        "ci_high",
        "mean_score",
        "difficulty",
    } < set(rows[0])
    written = read_csv("rows.csv")
    assert [float(row["win_rate"]) for row in written] == [row["win_rate"] for row in rows]
    assert json.loads(written[-1]["never_hit"]) == [1]


def test_rate_explains_one_board_and_sums_up_many(cli):
    alone = " ".join(cli("rate", "boards/sealed.toml", *QUICK).out.split())
    assert "difficulty 100.0" in alone
    assert "Never hit in 100 games: peg 1 at (400, 300)." in alone
    assert "not been checked against people" in alone
    assert re.search(r"sealed.toml +0% ±16", cli("rate", "boards", "--agent", "random", *QUICK).out)


def test_a_bad_file_is_reported_and_the_rest_are_rated(cli):
    Path("boards/broken.toml").write_text("pegs = 3")
    outcome = cli("rate", "boards", "--agent", "random", *QUICK, "--json")
    assert (outcome.status, len(json.loads(outcome.out))) == (2, 3)
    assert "broken.toml" in outcome.err


def test_each_winnable_board_gets_its_own_replay(cli):
    QUOTA.save("other/chancy.json")
    rows = json.loads(
        cli("rate", "boards", "other", "--agent", "novice", *QUICK, "--json", "--replays", "wins").out
    )
    replays = [row["replay"] and load_replay(row["replay"]) for row in rows]
    assert [replay and replay.board for replay in replays] == [CHANCY, QUOTA, None, QUOTA]
    assert all(replay.verify().won for replay in replays if replay)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for key, value in attrs if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_names_stay_text_in_a_report_that_needs_no_other_file(cli):
    name, file = "</h2><script>alert(1)</script> {{ 7 * 7 }}", "=1+1 [bold]$x$.toml"
    CHANCY.replace(name=name).save(file)
    outcome = cli("rate", file, "boards/sealed.toml", *QUICK, "--report", "report.html", "--csv", "rows.csv")
    page = Page("report.html")
    assert file in outcome.out
    assert read_csv("rows.csv")[0]["board"] == f"'{file}"
    assert name in page.text
    assert (page.tags.count("script"), page.tags.count("img")) == (1, 1 + 2 * 3)
    assert all(link.startswith(("data:", "#")) for link in page.links)
    (download,) = [link for link in page.links if link.startswith("data:application/json")]
    Path("download.json").write_bytes(base64.b64decode(download.partition(",")[2]))
    assert load_replay("download.json").verify().won


def test_the_reports_shot_map_follows_the_options(cli, monkeypatch):
    maps = []
    monkeypatch.setattr(
        report,
        "map_shots",
        lambda *args, **options: maps.append(options) or pegenv.map_shots(*args, **options),
    )
    cli(
        "rate",
        "boards/sealed.toml",
        "--agent",
        "random",
        *QUICK,
        "--report",
        "page.html",
        "--noise",
        3,
        "--seed",
        4,
        "--threads",
        1,
    )
    assert [(each["noise"], each["seed"], each["num_threads"]) for each in maps] == [(3, 4, 1)]


def test_a_report_without_the_ladder(cli):
    assert (
        cli("rate", "boards/quota.toml", "--agent", "random", *QUICK, "--report", "report.html").status == 0
    )
    assert "fall short of the quota" in Page("report.html").text


@pytest.mark.parametrize(
    ("module", "args", "extra"),
    [
        ("jinja2", ("rate", "--report", "report.html"), "report"),
        ("matplotlib", ("map", "--out", "map.png"), "report"),
        ("distributed", ("rate", "--scheduler", "nowhere://"), "cluster"),
    ],
)
def test_a_missing_extra_is_named_before_any_play(cli, monkeypatch, module, args, extra):
    monkeypatch.setitem(sys.modules, module, None)
    outcome = cli(*args, "boards/chancy.toml")
    assert (outcome.status, outcome.out) == (2, "")
    assert f".[{extra}]" in outcome.err


def test_compare_gives_a_verdict(cli):
    args = ("compare", "boards/chancy.toml", "boards/sealed.toml", *QUICK)
    assert "boards/sealed.toml is harder than boards/chancy.toml." in cli(*args).out
    result = json.loads(cli(*args, "--json").out)
    assert result["ci_low"] < result["difference"] < result["ci_high"] < 0
    assert result["difficulty_b"] == 100


def test_tune_writes_the_board_that_it_confirmed(cli):
    args = ("--win-rate", 0.6, "--agent", "novice", "--out", "tuned.toml")
    result = json.loads(cli("tune", "boards/quota.toml", *args, "--json").out)
    tuned = pegenv.load_board("tuned.toml")
    assert tuned == QUOTA.replace(**{key: new for key, (_, new) in result["changes"].items()}) != QUOTA
    assert result["win_rate"] == pegenv.rate(tuned, "novice", games=result["games"]).total.win_rate.value


def test_tune_says_when_the_target_is_out_of_reach(cli):
    outcome = cli("tune", "boards/sealed.toml", "--win-rate", 0.625, *QUICK, "--out", "tuned.toml")
    assert outcome.status == 1
    assert "62.5% is out of reach" in outcome.err
    assert not Path("tuned.toml").exists()


def test_generate_writes_boards_in_the_range(cli):
    (row,) = json.loads(cli("generate", "--difficulty", "40:50", "--count", 1, "--json").out)
    assert 40 <= row["difficulty"] <= 50
    assert row["level"] < 2**30
    assert pegenv.check_board(pegenv.load_board(row["board"])) == []


def test_map_as_text_json_csv_and_picture(cli):
    args = ("map", "boards/chancy.toml", "--rail-steps", 17, "--samples", 2)
    result = json.loads(cli(*args, "--json", "--out", "map.csv").out)
    best = result["best_exact"]
    assert (
        best["exact"]
        == max(map(max, result["exact"]))
        == max(int(row["exact"]) for row in read_csv("map.csv"))
    )
    assert pegenv.Game(CHANCY).shoot(best["rail_t"], best["aim"], best["power"]).reward == best["exact"]
    assert f"rail_t {best['rail_t']}, aim {best['aim']}" in cli(*args).out
    assert cli(*args, "--out", "map.png").status == 0
    with Image.open("map.png") as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("eval nobody", "no agent or file"),
        ("eval random --games 0", "games must"),
        ("eval random --env CartPole-v1", "no environment"),
        ("eval boards/chancy.toml", "chancy.toml"),
        ("rate missing.toml", "missing.toml"),
        ("rate classic:1 --precision 3", "3 points is 0.03"),
        ("rate classic:1 --noise -1", "noise must"),
        ("rate classic:1 --noise 1e30", "noise must"),
        ("rate classic:1 --journal boards/chancy.toml", "not a journal"),
        ("rate classic:1 --csv boards", "boards is a folder"),
        ("rate classic:1 --replays boards/chancy.toml", "chancy.toml is a file"),
        ("eval random --csv boards/chancy.toml/games.csv", "chancy.toml is a file"),
        ("compare boards classic:1", "name one"),
        ("tune classic:1 --win-rate 0.4 --out tuned.png", ".toml or .json"),
        ("tune classic:1 --win-rate 0.4", "give --out"),
        ("tune boards/chancy.toml", "give one target"),
        ("tune boards/chancy.toml --win-rate 0.4 --difficulty 40", "give one target"),
        ("tune boards/chancy.toml --win-rate half", "0.5 or 50%"),
        ("tune boards/chancy.toml --win-rate 140%", "from 0 to 1"),
        ("tune boards/chancy.toml --difficulty 140", "from 0 to 100"),
        ("tune boards/chancy.toml --difficulty 40 --agent novice", "--agent has no effect"),
        ("tune boards/chancy.toml --win-rate 0.4 --preset hard", "cannot be edited in place"),
        ("tune boards/chancy.toml --win-rate 0.4 --adjust random_orange", "no random_orange"),
        ("generate --difficulty hard", "LOW:HIGH"),
        ("generate --difficulty 30:60 --out boards", "already holds boards"),
        ("map classic:1 --out map.gif", ".png, .svg or .csv"),
        ("map classic:1 --out boards/chancy.toml/map.csv", "chancy.toml is a file"),
        ("show classic:0-1 --out boards/chancy.toml/sheet.png", "chancy.toml is a file"),
        ("map classic:1 --power 2", "power must"),
        ("eval search:shots=2,shots=4", "given twice"),
        ("eval random --board boards --split train", "--split has no effect"),
        ("eval random --env campaign --split train", "--split has no effect"),
        ("eval random --max-replays 3", "--max-replays has no effect"),
        ("rate boards --stretch 1.2", "--stretch has no effect"),
        ("check boards --stretch 1.2", "--stretch has no effect"),
        ("show boards --stretch 1.2", "--stretch has no effect"),
        ("export boards/chancy.toml wide.toml --stretch 1.2", "--stretch has no effect"),
        ("show boards --width 100", "--width has no effect"),
        ("show boards --out sheet.png --tone-split 1", "--tone-split has no effect"),
        ("watch random --out game.gif --cutoff 0", "--cutoff has no effect"),
        ("replay game.json --out game.png", ".gif or .mp4"),
        ("replay game.json --verify --gamma 1", "--gamma has no effect with --verify"),
        ("replay game.json --verify --speed 2", "--speed has no effect"),
        ("play classic:1 --progress mine.json", "--progress has no effect"),
    ],
)
def test_a_mistake_is_one_message(cli, args, message):
    outcome = cli(*args.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
