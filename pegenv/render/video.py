"""Videos of play, as GIF or MP4."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from pegenv.boards.board import Board
from pegenv.game import Game
from pegenv.render.animation import game_scenes
from pegenv.render.banner import Banner
from pegenv.render.dither import bayer
from pegenv.render.pictures import MAX_WIDTH, MIN_WIDTH, STRIP_SHARE, Camera, board_size
from pegenv.render.scene import TICKS_A_SECOND, Ball, Scene, Shot
from pegenv.support.errors import UserError, require_extra
from pegenv.support.reading import StrPath
from pegenv.support.saving import atomic_path
from pegenv.support.tables import checked_integer, plain

MAX_FPS = {".gif": 50, ".mp4": TICKS_A_SECOND}  # Browsers slow a GIF down if it asks for more.
UNCHANGED = 255  # The transparent index; colours take the others.
GRAIN = 12  # Of 255: the dither that hides the bands in a sky of few colours.
TRAILER = b";"
KEEP_FRAME = 1  # The disposal method that leaves a frame under the next.


def record_video(
    path: StrPath, start: Board | Game, shots: Iterable[Shot], *, width: int = 480, fps: int = 30
) -> None:
    """Write a video of shots, such as `record_video("shot.gif", board, [(32768, 10, 65536)])`.

    Args:
        path: A .gif file, or an .mp4 file, which needs the `viewer` extra.
        start: A board to begin a game on (with seed 0), or a game to go on from. The game is not changed.
        shots: Each is `(rail_t, aim, power)`, perhaps with a wait.
        width: In pixels, from 64 to 4096.
        fps: Frames a second: up to 50 for a GIF and 60 for an MP4.

    Raises:
        UserError: The suffix, the width, the rate or a shot is not allowed.
        OSError: The file cannot be written.
    """
    game = start if isinstance(start, Game) else Game(start)
    write_video(path, game_scenes(game, map(plain, shots)), width, fps)


def check_video_path(path: StrPath) -> str:
    """The suffix of `path`, if such a video can be written. Call it before any long work."""
    suffix = Path(path).suffix.lower()
    if suffix not in MAX_FPS:
        raise UserError(f"{path}: a film's name must end in .gif or .mp4")
    if suffix == ".mp4":
        require_extra("imageio_ffmpeg", "viewer")
    return suffix


def write_video(
    path: StrPath, scenes: Iterable[Scene], width: int = 480, fps: int = 30, banner: Banner | None = None
) -> None:
    """Write the scenes of one game, a tick each, at the speed of play."""
    suffix = check_video_path(path)
    width = checked_integer("width", width, MIN_WIDTH, MAX_WIDTH)
    fps = checked_integer("fps", fps, 1, MAX_FPS[suffix])
    kept = _thinned(scenes, fps)
    first = next(kept)
    height = board_size(first.board, width)[1] + round(width * STRIP_SHARE)
    camera = Camera((width + width % 2, height + height % 2), banner)  # H.264 needs even sides.
    frames = map(camera.frame, chain([first], kept))
    with atomic_path(path) as draft:
        if suffix == ".gif":
            _write_gif(draft, camera, first, frames, fps)
        else:
            _write_mp4(draft, frames, fps)


def _thinned(scenes: Iterable[Scene], fps: int) -> Iterator[Scene]:
    """`fps` of each second's scenes, and always the last, which shows how things ended."""
    for tick, scene in enumerate(scenes):
        due = tick * fps % TICKS_A_SECOND < fps
        if due:
            yield scene
    if not due:
        yield scene


def _write_gif(path: Path, camera: Camera, first: Scene, frames: Iterable[Image.Image], fps: int) -> None:
    """Written as its frames come, each holding only the pixels that changed.

    Pillow's own `save_all` keeps every frame in memory, and a game has thousands.
    """
    # The palette fits the first scene, and the colours that are yet to come: marked pegs and a ball.
    lit = replace(first, hp=first.hp * 0, balls=(Ball(first.board.width / 2, first.board.height / 2, 30),))
    sample = Image.fromarray(np.vstack([np.asarray(camera.frame(each)) for each in (first, lit)]))
    colours = sample.quantize(UNCHANGED, Image.Quantize.MAXCOVERAGE, kmeans=sample.width)
    offsets = GRAIN * (bayer(*camera.size[::-1]) + 0.5)
    grain = Image.fromarray(offsets.round().astype(np.uint8)).convert("RGB")
    shown, canvas = np.asarray(UNCHANGED), Image.new("P", camera.size)
    canvas.putpalette(bytes(colours.getpalette() or ()).ljust(3 * 256, b"\0"))
    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(canvas, info={"loop": 0})[0])
        for count, frame in enumerate(frames):
            grainy = ImageChops.add(frame, grain, offset=-GRAIN // 2)
            indices = np.asarray(grainy.quantize(palette=colours, dither=Image.Dither.NONE))
            changed, shown = indices != shown, indices
            box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
            patch = Image.fromarray(np.where(changed, indices, np.uint8(UNCHANGED))).crop(box)
            # In milliseconds. A GIF counts in hundredths, so 30 frames a second last 30, 40, 30, ...
            duration = 10 * (round(100 * (count + 1) / fps) - round(100 * count / fps))
            file.writelines(
                GifImagePlugin.getdata(
                    patch, box[:2], duration=duration, transparency=UNCHANGED, disposal=KEEP_FRAME
                )
            )
        file.write(TRAILER)


def _write_mp4(path: Path, frames: Iterable[Image.Image], fps: int) -> None:
    imageio = require_extra("imageio.v2", "viewer")
    path.touch()  # An unwritable place is then a plain error, not a broken pipe to ffmpeg.
    # As a context manager the writer leaves ffmpeg running after an error, to write a stray file.
    with closing(imageio.get_writer(path, format="FFMPEG", fps=fps, quality=7, macro_block_size=2)) as writer:
        for frame in frames:
            writer.append_data(np.asarray(frame))
    try:  # The writer ignores how ffmpeg ended. A video's index is written last, so one that opens is whole.
        imageio.get_reader(path, format="FFMPEG").close()
    except OSError:
        raise OSError(errno.EIO, "ffmpeg could not finish the film; is the disk full?") from None
