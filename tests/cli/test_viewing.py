import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pegenv
from pegenv.cli.commands.play import advise
from pegenv.evaluation.agent import load_agent
from pegenv.game.replay import Replay, load_replay
from pegenv.viewer.app import Viewer
from pegenv.viewer.progress import Progress, load_progress


@pytest.fixture(autouse=True)
def offscreen(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("pegenv.cli.commands.play.default_path", lambda folder: tmp_path / "campaign.json")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def board():
    board = pegenv.Board.from_dict(
        {"name": "trio", "picture": "o#o", "balls": 1, "height": 400, "free_balls": 0}
    )
    board.save("trio.toml")
    return board


@pytest.fixture
def first_frame(monkeypatch):
    """Makes the window close after one frame, and lists the modes that it showed."""
    modes, frame = [], Viewer.frame

    def only_frame(viewer, seconds):
        frame(viewer, seconds)
        modes.append(viewer.mode)
        viewer.quit()

    monkeypatch.setattr(Viewer, "frame", only_frame)
    return modes


def test_watch_saves_the_game_that_it_shows_and_reports(cli, board):
    watched = cli("watch", "search", "trio.toml", "--speed", 50, "--noise", 1, "--replays", "kept")
    replay = load_replay("kept/trio-1.json")
    assert (replay.board, replay.player) == (board, "search")
    assert watched.status == 0 and f"score {replay.verify().score:,}, 1 shot\n" in watched.out


def test_watch_in_a_pipe_is_plain_text_and_follows_its_seed(cli, board):
    first, again, other = (
        cli("watch", "random", "trio.toml", "--ascii", "--seed", seed).out for seed in (1, 1, 2)
    )
    assert first == again != other
    assert "\x1b" not in first and first.count("\n") > 10


def test_replay_verifies_shows_and_exports(cli, board, first_frame):
    Replay.of(board, [(32768, 0, 65536)]).save("game.json")
    verdict = cli("replay", "game.json", "--verify")
    assert verdict.out == "game.json: verified: lost, score 10, 1 shot\n" and not first_frame
    assert cli("replay", "game.json").status == 0 and first_frame[0].scene.board == board
    assert cli("replay", "game.json", "--out", "game.gif").status == 0
    with Image.open("game.gif") as film:
        assert film.n_frames > 10


def test_replay_names_the_shot_that_differs_and_exports_nothing(cli, board):
    Replay(board, Replay.of(board, [(0, 0, 0)]).shots, (7,)).save("game.json")
    outcome = cli("replay", "game.json", "--out", "game.gif")
    assert outcome.status == 2 and "game.json: shot 1 of 1 differs" in outcome.err
    assert not Path("game.gif").exists()


def test_without_pygame_a_replay_is_still_verified(cli, board, monkeypatch):
    Replay.of(board, []).save("game.json")
    monkeypatch.setitem(sys.modules, "pygame", None)
    verdict, played = cli("replay", "game.json"), cli("play")
    assert verdict.status == 0 and "verified: unfinished" in verdict.out and ".[viewer]" in verdict.err
    assert played.status == 2 and ".[viewer]" in played.err


def test_play_opens_the_campaign_a_level_or_the_sandbox(cli, board, first_frame):
    for arguments in (["--preset", "hard"], ["campaign:9"], ["trio.toml", "--sandbox"]):
        assert cli("play", *arguments).status == 0
    first = f"1. {pegenv.make_level('campaign', 1).name} (Warlord)"
    assert [mode.title for mode in first_frame] == [first, "campaign:9", "Sandbox: trio.toml"]
    assert load_progress(Path("campaign.json")) == Progress(preset="hard")


def test_play_opens_a_folder_as_a_campaign(cli, board, first_frame):
    board.save("pack/1.toml")
    assert cli("play", "pack", "--progress", "mine.json", "--seed", 3).status == 0
    assert first_frame[0].title == f"{board.name} (1 of 1)"
    assert "keep it elsewhere" in cli("play", "pack", "--progress", "pack/mine.json").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["play", "missing.toml"], "missing.toml"),
        (["play", "campaign:49"], "48"),
        (["play", "--hint", "exprt"], "expert"),
        (["play", "--preset", "hard"], "your campaign is on easy"),
        (["play", "trio.toml", "--preset", "hard"], "generated levels"),
        (["play", "--progress", "trio.toml"], "move it away"),
        (["watch", "random", "--speed", "nan"], "--speed"),
        (["watch", "random", "--gamma", "0"], "gamma"),
        (["watch", "random", "classic:0-3", "--out", "a.gif"], "one board"),
        (["watch", "random", "trio.toml", "--out", "a.png"], ".gif"),
        (["replay", "trio.toml"], "not a replay"),
        (["replay", "a.json", "--ascii", "--verify"], "only one of"),
    ],
)
def test_a_mistake_is_one_message(cli, board, first_frame, arguments, message):
    Progress(preset="easy").save(Path("campaign.json"))
    outcome = cli(*arguments)
    assert outcome.status == 2 and message in outcome.err and not first_frame


def test_a_hint_is_for_the_game_as_it_stands_in_the_agents_own_modes():
    class Corner:
        env_kwargs = {"action_mode": "bins", "obs_mode": "image"}  # noqa: RUF012

        def act(self, obs, envs):
            self.saw = (obs.shape, envs.game(0).hash())
            return np.array([[47, 0, 3]])

    so_far, agent = Replay.of(pegenv.make_level("siege", 2), [(12345, 7, 54321)] * 2), Corner()
    assert advise(agent, so_far) == (65536, -so_far.board.arc, 65536, 0)
    assert agent.saw == ((1, 64, 48, 3), so_far.hashes[-1])
    game = so_far.verify()
    assert game.shoot(*advise(load_agent("expert"), so_far)).reward > 0
