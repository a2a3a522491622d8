import shutil
from contextlib import closing
from pathlib import Path

import pygame
import pytest

import pegenv
from pegenv.boards.bodies import FIXTURE_DEFAULTS, PEG_HP
from pegenv.cli.commands.play import advise
from pegenv.game.replay import load_replay
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.support.errors import UserError
from pegenv.viewer import hud
from pegenv.viewer.app import Viewer
from pegenv.viewer.board_view import cell_font
from pegenv.viewer.play_mode import PlayMode
from pegenv.viewer.playlist import GeneratedLevel, Playlist
from pegenv.viewer.session import Session

HINT = (12345, -7, 54321)


def start(viewer, *levels, adviser=lambda so_far: HINT, replays=None):
    viewer.mode = PlayMode(viewer, Playlist(levels), adviser, replays)
    viewer.frame(0)
    return viewer.mode


@pytest.fixture
def file(board, tmp_path):
    board.save(tmp_path / "pair.toml")
    return tmp_path / "pair.toml"


@pytest.fixture
def playing(viewer, file):
    return start(viewer, file)


def brightness(viewer):
    return pygame.surfarray.array3d(viewer.screen.subsurface(viewer.view.area)).mean()


def test_the_mouse_lays_and_fires(playing, hands):
    hands.send(pygame.MOUSEBUTTONDOWN, pos=hands.at(600, 600), button=3)
    hands.move(hands.at(240, 600), buttons=(0, 0, 1))
    hands.move(hands.at(440, 580))
    hands.send(pygame.MOUSEWHEEL, y=-16)
    hands.click(hands.at(440, 580))
    (shot,) = playing.session.shots
    assert shot == (pytest.approx(16384, abs=200), -20, 32768, 0)


def test_a_click_on_the_rail_moves_the_cannon_and_fires_nothing(playing, hands):
    hands.click(hands.at(890, 30))
    assert playing.session.next_shot[0] == 65536 and not playing.session.shots


def test_the_keys_lay_and_fire(playing, hands):
    hands.press("left", "left", "a", "a", "a", "d", "down")
    hands.press("right", mod=pygame.KMOD_LSHIFT)
    hands.press("space")
    assert playing.session.shots == [(32768 - 1024 + 64, 2, 65536 - 2048, 0)]


def test_a_held_key_repeats_a_step_but_not_a_command(viewer, playing, hands):
    for name in ("a", "a", "p", "p"):
        hands.hold(name)
    assert playing.session.next_shot[1] == 2 and viewer.pace.paused


def test_pause_slow_motion_and_a_panel_hold_the_ball_back(playing, hands):
    def ticks_in_ten_frames(key):
        hands.press(key)
        clock = playing.scene.clock
        hands.wait(10)
        return playing.scene.clock - clock

    assert [ticks_in_ten_frames(key) for key in ("space", "p", "p", "s", "f1")] == [10, 0, 10, 2, 0]


def test_a_hint_outlasts_a_jog_of_the_mouse(playing, hands):
    hands.press("h")
    hands.move(hands.at(100, 400))
    assert playing.session.next_shot == HINT
    hands.press("h")
    hands.move(hands.at(100, 400))
    assert playing.session.next_shot != HINT


def test_a_hint_goes_with_the_position_that_it_was_for(viewer, playing, hands):
    playing.session.set_cannon(0, 0, 0)
    hands.press("space")
    hands.see_the_shot_out()
    hands.press("h", "u")
    hands.move(hands.at(330, 330))
    assert playing.session.next_shot == (0, -35, 0) and viewer.notice == ""


def test_a_failed_hint_does_not_end_the_game(viewer, hands, file):
    def adviser(so_far):
        raise UserError("NaN")

    start(viewer, file, adviser=adviser)
    hands.press("h")
    assert viewer.notice == "No hint: NaN"


def test_a_result_offers_undo_and_the_next_level(viewer, hands, file):
    playing = start(viewer, file, GeneratedLevel("classic", 1))
    hands.press("space")
    hands.see_the_shot_out()
    hands.choose("Undo")
    assert playing.session.ready and viewer.panel is None
    hands.press("n")
    assert playing.session.board == pegenv.make_level("classic", 1)


def test_the_names_along_the_bottom_can_be_clicked(viewer, playing, hands):
    hands.click((25, viewer.screen.height - 15))
    assert viewer.panel.name == "help" and not playing.session.shots


def test_the_counters_show_a_quota_only_where_there_is_one(playing, board):
    assert list(hud.counter_texts(playing.scene)) == ["score", "balls", "orange", "streak", "combo"]
    siege = board.replace(objective="quota", quota=1500, fixtures=[{"kind": "pickup", "x": 99, "y": 400}])
    shown = hud.counter_texts(Session(siege).scene)
    assert (shown["coins"], shown["pickups"], shown["balls"]) == ("0/1,500", "1", f"2 + {board.free_balls}")


def test_the_stretch_follows_the_window_until_the_first_shot(viewer, hands, tmp_path):
    playing = start(viewer, GeneratedLevel("classic", 7), replays=tmp_path)
    hands.resize((1000, 400))
    assert playing.session.stretch == 1.5
    assert viewer.screen.get_at((20, 200))[:3] != (0, 0, 0)  # a wall
    hands.resize((360, 504))
    assert playing.session.stretch == 1.25

    hands.press("space", "u", "space")
    hands.resize((360, 800))
    assert viewer.screen.get_at((180, hud.TOP + 20))[:3] == (0, 0, 0)  # a bar
    (saved,) = map(load_replay, tmp_path.iterdir())
    assert saved.stretch == 1.25 and saved.board == pegenv.make_level("classic", 7, stretch=1.25)
    assert saved.verify().hash() == playing.session.game.hash()


def test_a_designers_board_is_never_stretched(playing, hands, board):
    hands.resize((1000, 400))
    hands.press("r")
    assert playing.session.board == board


def test_a_saved_file_is_reloaded_and_a_broken_one_reported(viewer, playing, hands, board, file):
    file.write_text("widht = 500\npicture = 'o'")
    hands.wait(3)
    assert "did you mean 'width'" in viewer.notice and playing.session.board == board
    file.unlink()  # as some editors do on the way to saving
    hands.wait(3)
    board.replace(balls=7).save(file)
    hands.wait(3)
    assert playing.session.board.balls == 7 and viewer.notice == "Reloaded pair.toml"


@pytest.mark.filterwarnings("ignore::pegenv.support.errors.BoardWarning")
def test_a_map_is_reloaded_when_it_or_its_template_is_saved(viewer, hands, tmp_path):
    maps = shutil.copytree(Path(__file__).parents[1] / "data/tiled", tmp_path / "maps")
    playing = start(viewer, maps / "shapes.tmx")
    for name, old in (("shapes.tmx", '"7"/>'), ("brick.tx", '"4"/>')):
        (maps / name).write_text((maps / name).read_text().replace(old, '"12"/>'))
        hands.wait(3)
    assert (playing.session.board.balls, playing.session.board.pegs[-1].hp) == (12, 12)


def test_each_game_has_its_own_replay(viewer, hands, file, tmp_path):
    start(viewer, file, replays=tmp_path / "kept")
    hands.press("space", "u", "a", "space", "r", "d", "space")
    aims = {path.name: load_replay(path).shots[0].aim for path in (tmp_path / "kept").iterdir()}
    assert aims == {"pair-1.json": 0, "pair-2.json": 1, "pair-3.json": -1}


def test_a_replay_that_cannot_be_saved_does_not_end_the_game(viewer, hands, file):
    playing = start(viewer, file, replays=file)
    hands.press("space")
    assert "not saved" in viewer.notice and playing.session.flying


def test_the_ascii_panel_changes_the_picture(viewer, playing, hands):
    painted = brightness(viewer)
    hands.press("o", "o")
    typed = brightness(viewer)
    hands.press("o")
    slider = hands.place_of("exposure")
    hands.send(pygame.MOUSEBUTTONDOWN, pos=slider.center, button=1)
    hands.move((slider.right + 500, 0), buttons=(1, 0, 0))
    hands.press("escape")
    assert 0 < typed < painted and brightness(viewer) > typed
    assert viewer.open and not playing.session.shots


@pytest.mark.parametrize("names", ["dejavusansmono,menlo,consolas", "nosuchfont"])
def test_glyphs_keep_to_their_cells_in_any_font(names):
    tiles, ink = cell_font(14, names)
    assert len({tile.size for tile in tiles.values()}) == 1
    assert [pygame.surfarray.array_red(tiles[glyph]).any() for glyph in "i #"] == [True, False, True]
    assert ink[" "] == 0 < ink["."] < ink["@"]


def test_a_fine_aim_goes_by_degrees_and_with_shift_by_steps(viewer, hands, board, file):
    board.replace(aim_steps=10, rail_range=[0.5, 0.5], power_range=[1, 1], arc_rank=7).save(file)
    playing = start(viewer, file)
    hands.press("a", "a")
    hands.press("d", mod=pygame.KMOD_LSHIFT)
    assert playing.status == "aim 1.9"
    hands.move(hands.at(880, 50))
    hands.click(hands.at(880, 50))  # Where a rail would be.
    assert playing.session.shots == [(32768, -840, 65536, 0)]


def test_a_hint_holds_the_clock_at_its_moment(viewer, hands, board, file):
    board.replace(bucket_width=100).save(file)
    playing = start(viewer, file, adviser=lambda so_far: (*HINT, 77))
    hands.press("h")
    hands.wait(5)
    assert playing.scene.clock == 77
    hands.press("space")
    assert playing.session.shots == [(*HINT, 77)]


def test_an_agent_advises_after_a_shot_with_a_wait():
    so_far = pegenv.Replay.of(pegenv.make_level("arcade", 2), [(0, 123, 0, 99)])
    seen = []

    class Onlooker:
        def act(self, obs, envs):
            seen.append(envs.game(0).hash())
            return [[0, 0, 0]]

    assert advise(Onlooker(), so_far).aim == 0 and seen == list(so_far.hashes)


def test_each_game_is_dealt_anew_but_a_reload_keeps_the_deal(viewer, hands, board, file):
    undealt = board.replace(pegs=[{"x": 40 * n, "y": 500} for n in range(1, 21)], random_orange=5)
    undealt.save(file)
    playing = start(viewer, file)
    hands.press("r")
    assert playing.session.board == pegenv.Game(undealt, seed=1).board != pegenv.Game(undealt).board
    undealt.replace(balls=7).save(file)
    hands.wait(3)
    assert playing.session.replay().board == pegenv.Game(undealt.replace(balls=7), seed=1).board


def test_the_window_takes_each_boards_shape_until_it_is_resized():
    with closing(Viewer(AsciiSettings())) as viewer:
        playing = start(viewer, *(GeneratedLevel(family, 1) for family in ("arcade", "classic", "arcade")))
        assert viewer.view.area.width / viewer.view.area.height == pytest.approx(1048 / 848, abs=0.01)
        playing.advance()
        assert viewer.view.area.width / viewer.view.area.height == pytest.approx(948 / 1248, abs=0.01)
        assert playing.session.stretch == 1
        viewer.window.size = (500, 500)
        playing.advance()
        assert viewer.window.size == (500, 500)


def test_the_goal_and_the_legend_are_those_of_the_board(viewer, hands):
    playing = start(viewer, GeneratedLevel("campaign", 41))
    board = playing.session.board
    assert playing.goal == f"Earn {board.quota:,} coins and every pickup, or clear the orange pegs"
    hands.press("l")
    named = {row[0].text.split(":")[0].split()[0].lower() for row in viewer.panel.rows()}
    assert named & {*PEG_HP, *FIXTURE_DEFAULTS} == {body.kind for body in board.bodies}
