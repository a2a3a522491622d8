from itertools import islice

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

import pegenv
from pegenv.render.animation import shot_scenes
from pegenv.render.pictures import Camera
from pegenv.render.video import write_video
from pegenv.support.errors import UserError
from tests.render.gallery import gallery

SHOT = (5000, -10, 65536)


def a_second_of(board):
    return list(islice(shot_scenes(pegenv.Game(board), SHOT), 59))


@pytest.mark.parametrize("biome", ["meadow", "volcano"])
def test_a_gif_shows_each_frame_in_its_own_board_s_colours_at_the_speed_of_play(tmp_path, biome):
    scenes = a_second_of(gallery(biome=biome))
    write_video(tmp_path / "shot.gif", scenes, width=160)
    with Image.open(tmp_path / "shot.gif") as gif:
        frames = [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert sum(duration for _, duration in frames) == 1000
    camera = Camera(gif.size)
    for (frame, _), scene in zip(frames, scenes[::2], strict=True):
        error = abs(np.array(frame, int) - camera.frame(scene))
        assert error.mean() < 5
        assert error.max() < 64


def test_an_mp4_has_even_sides_and_ends_on_the_last_scene(tmp_path):
    write_video(tmp_path / "shot.MP4", a_second_of(gallery()), width=161, fps=10)
    reader = imageio_ffmpeg.read_frames(tmp_path / "shot.MP4")
    facts = next(reader)
    assert (facts["size"], facts["fps"], len(list(reader))) == ((162, 226), 10, 11)


def test_recording_leaves_the_game_as_it_was(tmp_path):
    game = pegenv.Game(gallery())
    before = game.hash()
    pegenv.record_video(tmp_path / "shot.gif", game, [SHOT], width=64, fps=2)
    assert game.hash() == before
    with Image.open(tmp_path / "shot.gif") as gif:
        assert gif.n_frames > game.shoot(*SHOT).ticks / 30


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("film.avi", {}, "must end in .gif or .mp4"),
        ("film.gif", {"width": 10**6}, "width must be a whole number from 64 to 4096"),
        ("film.gif", {"fps": 60}, "fps must be a whole number from 1 to 50"),
        ("film.mp4", {"fps": 0.5}, "fps must be a whole number from 1 to 60"),
    ],
)
def test_a_film_that_cannot_be_made_is_refused(tmp_path, name, options, message):
    with pytest.raises(UserError, match=message):
        pegenv.record_video(tmp_path / name, gallery(), [SHOT], **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["film.gif", "film.mp4"])
@pytest.mark.parametrize("shot", [(0, 90, 0), (0.5, 0, 0)])
def test_a_bad_shot_midway_leaves_the_old_film(tmp_path, name, shot):
    (tmp_path / name).write_text("old")
    with pytest.raises((ValueError, TypeError)):
        pegenv.record_video(tmp_path / name, gallery(), [SHOT, shot], width=64, fps=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.posix("/bin/sh")
def test_a_film_that_ffmpeg_fails_to_finish_is_an_error(tmp_path, monkeypatch):
    ffmpeg = tmp_path / "ffmpeg"
    ffmpeg.write_text('#!/bin/sh\ncase "$*" in *"-i - "*) cat >/dev/null;; esac\nexit 1\n')
    ffmpeg.chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(ffmpeg))
    with pytest.raises(OSError, match="could not finish the film"):
        pegenv.record_video(tmp_path / "film.mp4", gallery(), [], width=64)
    assert list(tmp_path.iterdir()) == [ffmpeg]
