from pathlib import Path
from types import SimpleNamespace

import pytest

import pegenv
from pegenv.levels.presets import Preset
from pegenv.render.banner import Banner
from pegenv.support.errors import UserError
from pegenv.viewer.campaign_mode import CampaignMode
from pegenv.viewer.playlist import Campaign, FolderCampaign, GeneratedLevel
from pegenv.viewer.progress import Progress, default_path, load_progress

SAMPLE = Path(__file__).parents[1] / "data/formats/v1/campaign.json"
BANNER = Banner("teal", "anchor")


def ended(won, score=100):
    return SimpleNamespace(won=won, score=score)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data/campaign.json"


@pytest.fixture
def begun(path):
    Progress().restarted(Preset.EASY).with_banner(BANNER).save(path)
    return path


def start(viewer, path):
    viewer.mode = CampaignMode(viewer, Campaign(path), adviser=None)
    viewer.frame(0)
    return viewer.mode


def test_the_stored_sample_opens():
    progress = load_progress(SAMPLE)
    assert (progress.preset, progress.level, progress.banner) == ("hard", 3, BANNER)
    assert progress.won == {1: 21040, 2: 18355}


def test_only_a_win_opens_the_next_level(begun):
    campaign = Campaign(begun)
    campaign.finish(ended(won=False))
    assert not campaign.has_next
    campaign.finish(ended(won=True, score=900))
    campaign.finish(ended(won=True, score=500))
    assert campaign.has_next and not campaign.progress.is_open(3)
    assert (Campaign(begun).number, load_progress(begun).won) == (2, {1: 900})


def test_nothing_follows_the_last_level(begun):
    campaign = Campaign(begun)
    campaign.jump(48)
    campaign.finish(ended(won=True))
    assert not campaign.has_next and Campaign(begun).number == 48


def test_two_windows_keep_each_others_wins(begun):
    first, second = Campaign(begun), Campaign(begun)
    second.jump(9)
    first.finish(ended(won=True))
    second.finish(ended(won=True))
    assert list(load_progress(begun).won) == [1, 9]


@pytest.mark.parametrize("preset", [Preset.EASY, Preset.HARD])
def test_a_window_that_begins_later_keeps_the_wins_of_the_first(path, preset):
    first, second = Campaign(path), Campaign(path)
    first.begin(Preset.EASY)
    first.finish(ended(won=True))
    second.begin(preset)
    second.jump(9)
    second.finish(ended(won=True))
    saved, joined = load_progress(path), preset == Preset.EASY
    assert (saved.preset, list(saved.won)) == ("easy", [1, 9] if joined else [1])
    assert ("another window plays on easy" in second.save_error) != joined


def test_a_new_campaign_forgets_only_the_wins_that_it_showed(begun):
    (first := Campaign(begun)).finish(ended(won=True))
    second = Campaign(begun)
    first.advance()
    first.finish(ended(won=True))
    second.begin(Preset.EASY)
    first.advance()
    assert list(load_progress(begun).won) == [2]


def test_a_window_left_open_does_not_undo_a_new_campaign(begun):
    old, new = Campaign(begun), Campaign(begun)
    new.begin(Preset.HARD)
    new.finish(ended(won=True, score=7))
    old.finish(ended(won=True))
    assert (load_progress(begun).preset, load_progress(begun).won) == ("hard", {1: 7})
    assert "not saved" in old.save_error


def test_a_win_that_could_not_be_saved_is_saved_later(begun):
    campaign = Campaign(begun)
    begun.write_text("{damaged")
    campaign.finish(ended(won=True))
    assert "not saved" in campaign.save_error and begun.read_text() == "{damaged"
    Progress().restarted(Preset.EASY).after_win(9, 100).save(begun)  # By another window.
    campaign.advance()
    assert not campaign.save_error and list(load_progress(begun).won) == [1, 9]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 2}', "upgrade"),
        ('{"level": 49}', "level: must be at most 48"),
        ('{"banner_device": "ancor"}', "did you mean 'anchor'"),
        ('{"won": {"0": 5}}', "won"),
        ("", "not valid JSON"),
    ],
)
def test_a_bad_file_is_refused(begun, text, message):
    begun.write_text(text)
    with pytest.raises(UserError, match=f"campaign.json: .*{message}"):
        load_progress(begun)


def test_the_preset_and_the_banner_are_asked_once(viewer, hands, path):
    playing = start(viewer, path)
    hands.press("space", "`", "f1")
    assert viewer.panel.name == "preset" and not playing.session.begun
    hands.press("down", "return")
    hands.click(viewer.panel.controls[4][1].center)
    hands.choose("anchor")
    hands.choose("Fly the teal anchor")
    assert viewer.panel is None and viewer.view.banner == BANNER

    viewer.view.banner = None
    assert start(viewer, path).session.board == playing.session.board
    assert playing.session.board == pegenv.make_level("campaign", 1, preset="hard")
    assert viewer.panel is None and viewer.view.banner == BANNER


def test_starting_in_the_sandbox_does_not_skip_the_questions(viewer, path):
    start(viewer, path).open_sandbox()
    assert viewer.panel.name == "preset"


def test_the_backtick_panel_jumps_to_a_closed_level(viewer, hands, begun):
    playing = start(viewer, begun)
    hands.press("`")
    hands.choose("41")
    assert playing.session.board == pegenv.make_level("campaign", 41, preset="easy")
    assert viewer.panel is None and load_progress(begun).level == 41


def test_a_win_is_saved_as_it_is_fired_and_leads_on(viewer, hands, begun, board, monkeypatch):
    monkeypatch.setattr(GeneratedLevel, "build", lambda level, stretch=1: board.replace(name=str(level)))
    playing = start(viewer, begun)
    hands.press("n", "space")
    assert list(load_progress(begun).won) == [1]
    hands.see_the_shot_out()
    hands.choose("Next")
    assert playing.session.board.name == "campaign:2" and viewer.panel is None


@pytest.mark.parametrize("key", ["n", "r"])
def test_a_new_game_keeps_the_warning_while_progress_is_unsaved(viewer, hands, begun, key):
    playing, saved = start(viewer, begun), begun.read_text()
    begun.write_text("{damaged")
    playing.playlist.finish(ended(won=True))
    hands.press(key)
    assert viewer.notice.startswith("Progress was not saved")
    begun.write_text(saved)
    playing.playlist.finish(ended(won=True))
    hands.press(key)
    assert viewer.notice == ""


def test_a_new_campaign_asks_again_and_keeps_the_banner(viewer, hands, begun):
    Campaign(begun).finish(ended(won=True))
    start(viewer, begun)
    hands.press("`")
    hands.choose("New campaign")
    hands.press("escape")
    assert viewer.open and load_progress(begun).won
    hands.press("`")
    hands.choose("New campaign")
    hands.choose("Knight")
    assert load_progress(begun) == Progress(preset="normal").with_banner(BANNER)


@pytest.fixture
def files(tmp_path, board):
    paths = [tmp_path / "pack" / f"{number}.toml" for number in range(1, 61)]
    for path in paths:
        board.replace(name=path.stem).save(path)
    return paths


def test_a_folder_is_played_at_once_and_a_win_leads_on(viewer, hands, path, files):
    viewer.mode = playing = CampaignMode(viewer, FolderCampaign(path, files), adviser=None)
    hands.press("n", "space")
    hands.see_the_shot_out()
    hands.choose("Next")
    assert playing.title == "2 (2 of 60)" and FolderCampaign(path, files).number == 2
    for level in ("48", "60"):
        hands.press("`")
        hands.choose(level)
    hands.press("space")
    assert not playing.playlist.has_next and list(FolderCampaign(path, files).progress.won) == [1, 60]
    hands.press("`")
    hands.choose("New campaign")
    hands.choose("Start again")
    assert playing.title == "1 (1 of 60)" and not FolderCampaign(path, files).progress.won


def test_a_win_stays_with_its_board_as_the_folder_changes_under_two_windows(path):
    a, b, c = map(Path, "abc")
    first, second = FolderCampaign(path, [b, c]), FolderCampaign(path, [a, c])
    first.finish(ended(won=True, score=2))
    second.jump(2)
    second.finish(ended(won=True, score=3))
    later = FolderCampaign(path, [a, b, c])
    assert (later.number, later.progress.won) == (3, {2: 2, 3: 3})


def test_a_board_that_does_not_load_is_not_won_on_the_one_before(viewer, hands, path, files):
    files[1].write_text("[")
    viewer.mode = playing = CampaignMode(viewer, FolderCampaign(path, files), adviser=None)
    playing.advance()
    hands.press("space")
    assert playing.session.game.won and not playing.playlist.progress.won


def test_a_folder_and_the_campaign_never_share_a_file(begun, files, tmp_path):
    assert len({default_path(), default_path(tmp_path), default_path(tmp_path / "pack")}) == 3
    assert default_path(tmp_path / "pack" / "..") == default_path(tmp_path)
    with pytest.raises(UserError, match="boards"):
        FolderCampaign(begun, files)
    FolderCampaign(own := tmp_path / "own.json", files).jump(2)
    with pytest.raises(UserError, match="boards"):
        Campaign(own)
